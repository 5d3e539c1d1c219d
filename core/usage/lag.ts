/** Real changes that were written to a template and have not reached a group. */

import { compareContent, differences, machineHash } from '../launch/compare';
import { isTagField } from '../launch/move';
import { RISKY_SETTINGS } from '../launch/risky-settings';
import type { ComputeEnvironment, Group, Instance, Reference, Template } from '../model/inventory';
import { environmentResource, isBatchCopy } from '../model/resources';
import type { Version } from '../model/version';
import { groupBy } from '../util/collections';
import type { Context } from './context';
import { groupsUnder } from './groups';
import { holdsSecret } from './stored-versions';

interface Stored {
  template: Template;
  version: Version;
}

export interface Lag {
  /** What the group or its instances have, and what they should have. */
  has: Stored;
  wants: Stored;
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
function oldestLacked({ template, version: has }: Stored, wants: Version, fields: string[]): Version {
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

function lagBetween(has: Stored, wants: Stored, group: Group, context: Context): Lag | undefined {
  const fields = realDifferences(has.version, wants.version);
  if (fields.length === 0) return undefined;
  if (isBehind({ has, wants })) return { has, wants, fields, since: oldestLacked(has, wants.version, fields).at };
  // The change is then the group's move, which came after both versions.
  const moved = context.succeeded(group.name, 'UpdateAutoScalingGroup').findLast(({ sets }) => sets?.references);
  return { has, wants, fields, since: Math.max(has.version.at, wants.version.at, moved?.at ?? 0) };
}

function stored(reference: Reference, context: Context): Stored[] {
  const template = context.template(reference);
  const version = template && context.resolve(template, reference.version);
  return template && version ? [{ template, version }] : [];
}

/** Where the group follows `$Default`, and the latest version differs. */
export const defaultLags = (group: Group, context: Context): Lag[] =>
  group.references
    .filter(({ version }) => version === '$Default')
    .flatMap((reference) => {
      const [[has], [wants]] = [stored(reference, context), stored({ ...reference, version: '$Latest' }, context)];
      return (has && wants && lagBetween(has, wants, group, context)) || [];
    });

/** The version of each instance that is not on its way out. */
export const runningVersions = (group: Group, context: Context): (Stored & { instance: Instance })[] =>
  (group.instances ?? [])
    .filter(({ state }) => !/Terminat|Detach/.test(state))
    .flatMap((instance) =>
      (instance.reference ? stored(instance.reference, context) : []).map((has) => ({ ...has, instance })),
    );

/** For each version that instances run, where it differs from what the group launches now. */
export function instanceLags(group: Group, context: Context): Lag[] {
  const launched = group.references.flatMap((reference) => stored(reference, context));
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
    .flatMap(({ references }) => references.flatMap((reference) => context.template(reference) ?? []))
    .filter(isBatchCopy);
  const copiedAt = Math.max(...copies.map(({ createdAt = 0, versions }) => versions.at(-1)?.at ?? createdAt));
  return environment.references
    .filter(({ version }) => version.startsWith('$'))
    .flatMap((reference) => stored(reference, context))
    .flatMap((wants) => {
      const version = wants.template.versions.findLast(
        ({ at, number }) => at <= copiedAt && number <= wants.version.number,
      );
      const fields = version ? realDifferences(version, wants.version) : [];
      if (!version || fields.length === 0) return [];
      const has = { ...wants, version };
      return [{ has, wants, fields, since: oldestLacked(has, wants.version, fields).at }];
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
