/** What an Auto Scaling group is told to launch. A group, a refresh and a CloudTrail request all say it in this form. */
import * as z from 'zod';
import type { LaunchOption, Reference } from '../../../core/model/inventory';
import { byText, isRecord } from '../../../core/util/collections';
import { hashValue } from '../../../core/util/hash';
import { listOf, optional, text, versionName, withoutRepeats } from './values';

export const specification = optional(
  z.object({ LaunchTemplateId: optional(text), LaunchTemplateName: optional(text), Version: optional(versionName) }),
);

export const toReference = (named: z.output<typeof specification>, place: Reference['place']): Reference | undefined =>
  named?.LaunchTemplateId || named?.LaunchTemplateName
    ? { id: named.LaunchTemplateId, name: named.LaunchTemplateName, version: named.Version || '$Default', place }
    : undefined;

export const toSpecification = (reference: Reference | undefined) =>
  reference && { LaunchTemplateId: reference.id, LaunchTemplateName: reference.name, Version: reference.version };

/** A snapshot holds `PolicyHash` and `SubnetsHash` in place of what they were made from. */
export const launchChoice = z.object({
  LaunchTemplate: specification,
  MixedInstancesPolicy: optional(
    z.looseObject({
      LaunchTemplate: optional(
        z.object({
          LaunchTemplateSpecification: specification,
          Overrides: listOf(z.looseObject({ LaunchTemplateSpecification: specification, ImageId: optional(text) })),
        }),
      ),
      InstancesDistribution: optional(z.record(z.string(), z.unknown())),
      PolicyHash: optional(text),
    }),
  ),
  VPCZoneIdentifier: optional(z.string()),
  SubnetsHash: optional(text),
});
type LaunchChoice = z.output<typeof launchChoice>;

/** Lower-case names, text for values, and nothing empty: the spellings in which CloudTrail and the API differ. */
function plain(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(plain) : undefined;
  if (!isRecord(value)) return String(value ?? '') || undefined;
  const members = Object.entries(value)
    .map(([name, member]) => [name.toLowerCase(), plain(member)])
    .filter(([, member]) => member !== undefined);
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}

function policyHash({ MixedInstancesPolicy: policy }: LaunchChoice): string | undefined {
  if (!policy || policy.PolicyHash) return policy?.PolicyHash;
  const overrides = policy.LaunchTemplate?.Overrides ?? [];
  // A group is described with these filled in, and a request may leave them out.
  const defaults: Record<string, string> = {
    OnDemandAllocationStrategy: overrides.some((item) => item.InstanceRequirements) ? 'lowest-price' : 'prioritized',
    OnDemandBaseCapacity: '0',
    OnDemandPercentageAboveBaseCapacity: '100',
    SpotAllocationStrategy: 'lowest-price',
    SpotInstancePools: '2',
  };
  const chosen = Object.entries(policy.InstancesDistribution ?? {}).filter(
    ([name, value]) => String(value) !== defaults[name],
  );
  return hashValue(
    plain({
      ...policy,
      LaunchTemplate: overrides.map((override) => ({ ...override, LaunchTemplateSpecification: undefined })),
      InstancesDistribution: Object.fromEntries(chosen),
    }),
  );
}

function subnetsHash({ VPCZoneIdentifier, SubnetsHash }: LaunchChoice): string | undefined {
  const subnets = VPCZoneIdentifier?.match(/[^\s,]+/g);
  return subnets ? hashValue(subnets.sort(byText)) : SubnetsHash;
}

interface Choice {
  references: Reference[];
  launchOptions: LaunchOption[];
  policy?: string;
  subnets?: string;
}

export function readChoice(record: LaunchChoice): Choice {
  const mixed = record.MixedInstancesPolicy?.LaunchTemplate;
  const direct = toReference(record.LaunchTemplate, 'direct');
  const main = toReference(mixed?.LaunchTemplateSpecification, 'mixed policy');
  const overrides = (mixed?.Overrides ?? []).flatMap(({ LaunchTemplateSpecification, ImageId }) => {
    const reference = toReference(LaunchTemplateSpecification, 'override') ?? main;
    return reference ? [{ reference, imageId: ImageId || undefined }] : [];
  });
  const named = [direct, main].filter((reference) => reference !== undefined);
  return {
    references: withoutRepeats([...named, ...overrides.map(({ reference }) => reference)]),
    launchOptions: overrides.length > 0 ? withoutRepeats(overrides) : named.map((reference) => ({ reference })),
    policy: policyHash(record),
    subnets: subnetsHash(record),
  };
}

/** The record from which `readChoice` gives this again. */
export function writeChoice({ references = [], launchOptions, policy, subnets }: Partial<Choice>) {
  const at = (wanted: Reference['place']) => toSpecification(references.find(({ place }) => place === wanted));
  const options: LaunchOption[] = launchOptions ?? references.map((reference) => ({ reference }));
  const Overrides = options
    .filter(({ reference }) => reference.place !== 'direct')
    .map(({ reference, imageId }) => ({
      LaunchTemplateSpecification: reference.place === 'override' ? toSpecification(reference) : undefined,
      ImageId: imageId,
    }));
  const LaunchTemplate = { LaunchTemplateSpecification: at('mixed policy'), Overrides };
  return {
    LaunchTemplate: at('direct'),
    MixedInstancesPolicy: policy || Overrides.length > 0 ? { LaunchTemplate, PolicyHash: policy } : undefined,
    SubnetsHash: subnets,
  };
}
