/** Real changes that were written to a template and have not reached a group. */

import { compareContent, differences, machineHash } from '../launch/compare';
import { isTagField } from '../launch/move';
import { RISKY_SETTINGS } from '../launch/risky-settings';
import type { ComputeEnvironment, Group, Instance } from '../model/inventory';
import { environmentResource, isBatchCopy } from '../model/resources';
import type { Version } from '../model/version';
import { groupBy } from '../util/collections';
import type { Context, TemplateVersion } from './context';
import { groupsUnder } from './groups';
import { holdsSecret } from './stored-versions';

export interface Lag {
  /** What the group or its instances have, and what they should have. */
  has: TemplateVersion;
  wants: TemplateVersion;
  fields: string[];
  /** When the oldest change that it lacks was made. */
  since: number;
  /** Set when it is running instances that lag, and not what the group launches. */
  instances?: number;
}

/** Telling which change a version lacks takes a diff, and only the newest can have been undone recently. */
const CHANGES_COMPARED = 50;

export const realDifferences = (a: Version, b: Version): string[] =>
  compareContent(a, b, false) === 'changed'
    ? differences(a, b, false).flatMap(({ field }) => (isTagField(field) ? [] : field))
    : [];

/** The version from which on all have differed from `has` in these fields. A change that was undone is not lacked. */
function oldestLacked({ template, version: has }: TemplateVersion, wants: Version, fields: string[]): Version {
  const hash = (version: Version | undefined) => version && machineHash(version, false);
  const later = template.versions.filter(({ number }) => number > has.number && number <= wants.number);
  const sinceEqual = later.slice(later.findLastIndex((version) => hash(version) === hash(has)) + 1);
  const changes = sinceEqual.filter((version, index) => hash(version) !== hash(sinceEqual[index - 1]));
  const lacksNothing = changes
    .slice(-CHANGES_COMPARED)
    .findLast((version) => !realDifferences(has, version).some((field) => fields.includes(field)));
  return changes[lacksNothing ? changes.indexOf(lacksNothing) + 1 : 0] ?? wants;
}

/** False after a step back, or a move to another template. */
export const isBehind = ({ has, wants }: Pick<Lag, 'has' | 'wants'>): boolean =>
  has.template === wants.template && has.version.number < wants.version.number;

function lagBetween(
  has: TemplateVersion,
  wants: TemplateVersion,
  user: { name: string },
  context: Context,
): Lag | undefined {
  const fields = realDifferences(has.version, wants.version);
  if (fields.length === 0) return undefined;
  if (isBehind({ has, wants })) return { has, wants, fields, since: oldestLacked(has, wants.version, fields).at };
  // The change is then the group's move, which came after both versions.
  const moved = context.succeeded(user.name, 'UpdateAutoScalingGroup').findLast(({ sets }) => sets?.references);
  return { has, wants, fields, since: Math.max(has.version.at, wants.version.at, moved?.at ?? 0) };
}

/** Where the group follows `$Default`, and the latest version differs. */
export const defaultLags = (group: Group, context: Context): Lag[] =>
  group.references
    .filter(({ version }) => version === '$Default')
    .flatMap((reference) => {
      const [has] = context.versions([reference]);
      const [wants] = context.versions([{ ...reference, version: '$Latest' }]);
      return (has && wants && lagBetween(has, wants, group, context)) || [];
    });

/** The version of each instance that is not on its way out. */
export const runningVersions = (group: Group, context: Context): (TemplateVersion & { instance: Instance })[] =>
  (group.instances ?? [])
    .filter(({ state }) => !/Terminat|Detach/.test(state))
    .flatMap((instance) =>
      context.versions(instance.reference ? [instance.reference] : []).map((has) => ({ ...has, instance })),
    );

/** For each version that instances run, where it differs from what the group launches now. */
export function instanceLags(group: Group, context: Context): Lag[] {
  const launched = context.versions(group.references);
  if (launched.length < group.references.length) return [];
  return [...groupBy(runningVersions(group, context), ({ version }) => version).values()].flatMap((alike) => {
    const [has] = alike;
    const ofItsTemplate = launched.filter(({ template }) => template === has.template);
    // Overrides can launch several versions side by side, and an instance need match only one.
    const lags = (ofItsTemplate.length > 0 ? ofItsTemplate : launched).map((wants) =>
      lagBetween(has, wants, group, context),
    );
    const [lag] = lags;
    return lag && lags.every(Boolean) ? [{ ...lag, instances: alike.length }] : [];
  });
}

/** Batch reads an alias once, into a copy of the template, and again only when the environment is updated. */
export function copyLags(environment: ComputeEnvironment, context: Context): Lag[] {
  const copies = groupsUnder(environmentResource(environment), context)
    .flatMap(({ references }) => context.templates(references))
    .filter(isBatchCopy);
  const copiedAt = Math.max(...copies.map(({ createdAt = 0, versions }) => versions.at(-1)?.at ?? createdAt));
  const aliases = environment.references.filter(({ version }) => version.startsWith('$'));
  return context.versions(aliases).flatMap((wants) => {
    const { template } = wants;
    const version = template.versions.findLast(({ at, number }) => at <= copiedAt && number <= wants.version.number);
    return (version && lagBetween({ template, version }, wants, environment, context)) ?? [];
  });
}

/** The risks that `version` has and `other` does not, such as "allows IMDSv1". */
export function risksOnlyIn(version: Version, other: Version): string[] {
  const settings = RISKY_SETTINGS.filter(({ severity, fields }) => {
    const shared = fields(other.launch.data);
    return severity === 'medium' && fields(version.launch.data).some((field) => !shared.includes(field));
  });
  const addsSecret = holdsSecret(version) && !holdsSecret(other);
  return [...settings.map(({ says }) => says), ...(addsSecret ? ['has a credential in its user data'] : [])];
}
