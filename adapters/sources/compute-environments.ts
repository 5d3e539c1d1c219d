import { paginateDescribeComputeEnvironments } from '@aws-sdk/client-batch';
import * as z from 'zod';
import type { ComputeEnvironment, Reference } from '../../core/model/inventory';
import { collect } from '../aws/client';
import { listed } from './common/reading';
import { savedList } from './common/saved-list';
import { listOf, optional, safeMessage, sizes, text, versionName, withoutRepeats } from './common/values';
import type { SourceAdapter } from './source';

const named = z.object({
  launchTemplateId: optional(text),
  launchTemplateName: optional(text),
  version: optional(versionName),
});

const toReferences = (template: z.output<typeof named>, place: Reference['place']): Reference[] => {
  const [id, name] = [template.launchTemplateId || undefined, template.launchTemplateName || undefined];
  return id || name ? [{ id, name, version: template.version || '$Default', place }] : [];
};

const record = z
  .object({
    computeEnvironmentName: text,
    computeEnvironmentArn: optional(text),
    status: optional(text),
    statusReason: optional(text),
    state: optional(text),
    tags: optional(z.record(z.string(), text)),
    computeResources: optional(
      z.object({
        launchTemplate: optional(named.extend({ overrides: listOf(named) })),
        minvCpus: optional(z.int()),
        maxvCpus: optional(z.int()),
        desiredvCpus: optional(z.int()),
        allocationStrategy: optional(text),
      }),
    ),
  })
  .transform(({ computeResources, ...environment }): ComputeEnvironment => {
    const template = computeResources?.launchTemplate;
    const overrides = template?.overrides.flatMap((override) => toReferences(override, 'override')) ?? [];
    return {
      name: environment.computeEnvironmentName,
      arn: environment.computeEnvironmentArn,
      status: environment.status,
      statusReason: environment.statusReason && safeMessage(environment.statusReason),
      state: environment.state,
      sizes: sizes(computeResources?.minvCpus, computeResources?.maxvCpus, computeResources?.desiredvCpus),
      allocationStrategy: computeResources?.allocationStrategy,
      tags: environment.tags ?? {},
      references: template ? withoutRepeats([...toReferences(template, 'direct'), ...overrides]) : [],
    };
  });

function write({ name, arn, references, sizes: vCpus, allocationStrategy, ...rest }: ComputeEnvironment) {
  const at = (wanted: Reference['place']) =>
    references
      .filter(({ place }) => place === wanted)
      .map((template) => ({
        launchTemplateId: template.id,
        launchTemplateName: template.name,
        version: template.version,
      }));
  const computeResources = {
    launchTemplate: { ...at('direct')[0], overrides: at('override') },
    minvCpus: vCpus?.min,
    maxvCpus: vCpus?.max,
    desiredvCpus: vCpus?.desired,
    allocationStrategy,
  };
  return { computeEnvironmentName: name, computeEnvironmentArn: arn, ...rest, computeResources };
}

export const computeEnvironments: SourceAdapter<ComputeEnvironment> = {
  read: listed(record, ({ batch }) => {
    const pages = paginateDescribeComputeEnvironments({ client: batch }, { maxResults: 100 });
    return collect(pages, (page) => page.computeEnvironments);
  }),
  ...savedList('computeEnvironments', record, write),
};
