/** A scan's comparison of launch data, told in the provider's names. */
import { uniq } from 'es-toolkit';
import { compareContent, differences, type Verdict } from '../../launch/compare';
import type { Difference } from '../../launch/diff';
import { type Gain, gainFromMove } from '../../launch/move';
import type { Content } from '../../launch/version';
import { list } from '../../util/text';
import { dotted, type Path } from '../model';
import { isNodegroup, type Plan, type PlannedTemplate, type Settings } from './plan';

const MOST_FIELDS = 50;

export interface Comparison extends Gain {
  /** With a `resolve:ssm:` image, a move is a real gain even when nothing changed. */
  verdict: Verdict;
  /** The fields are all unknown until the apply, so none need differ. */
  onlyUnknowns: boolean;
  /** Of the first field. */
  path?: Path;
  /** Where the machine is the same: a sentence on what is written differently, if anything is. */
  respelling?: string;
}

export type Compare = (template: PlannedTemplate, from: Settings, to: Settings) => Comparison;

const isInside = (field: string, parent: string): boolean =>
  field.startsWith(`${parent}.`) || field.startsWith(`${parent}[`);

export const isWithin = (field: string, parents: readonly string[] = []): boolean =>
  parents.some((parent) => field === parent || isInside(field, parent));

function describeRespelling(spell: Settings['spell'], found: Difference[]): string | undefined {
  const [first] = found;
  if (!first) return undefined;
  const { name, sensitive } = spell(first.field);
  const isDefault = first.before === undefined && first.after !== undefined && typeof first.after !== 'object';
  if (found.length === 1 && isDefault && first.after !== '' && !sensitive)
    return `Only ${name} = ${JSON.stringify(first.after)} is new, and that is the default.`;
  const names = list(uniq(found.slice(0, MOST_FIELDS).map(({ field }) => spell(field).name)));
  const isOrder = found.every(({ before, after }) => Array.isArray(before) && Array.isArray(after));
  return `Only the ${isOrder ? 'order' : 'spelling'} of ${names} differs.`;
}

/** User data that is the same text on both sides is left out. */
const contentBeside = ({ content, userData }: Settings, other: Settings): Content =>
  userData?.base64 === other.userData?.base64 ? content : { userData: userData?.digest(), ...content };

function compareSettings(before: Settings, after: Settings, forEks: boolean): Comparison {
  const [from, to] = [contentBeside(before, after), contentBeside(after, before)];
  const { kind, fields } = gainFromMove(from, to, forEks);
  const verdict = compareContent(from, to, forEks);
  // What an unknown value holds now has not been removed.
  const shown = fields.filter((field) => !to.unknown?.some((parent) => isInside(field, parent)));
  // The two may be of different templates, and only one may mark the field as sensitive.
  const spell = (field: string) => (before.spell(field).sensitive ? before : after).spell(field);
  const spelled = shown.slice(0, MOST_FIELDS).map(spell);
  return {
    kind,
    verdict,
    fields: uniq(spelled.map(({ name }) => name)),
    onlyUnknowns: shown.length > 0 && shown.every((field) => to.unknown?.includes(field)),
    path: spelled[0]?.path,
    respelling: verdict === 'equivalent' ? describeRespelling(spell, differences(from, to, forEks)) : undefined,
  };
}

/** As in a scan, a template that a node group names is compared as EKS sees it. */
export function comparer({ groups }: Plan): Compare {
  const forEks = new Set(
    groups.filter(isNodegroup).flatMap(({ references }) => references.map(({ after }) => after?.template)),
  );
  const made = new Map<Settings, { from: Settings; comparison: Comparison }>();
  return (template, from, to) => {
    const known = made.get(to);
    if (known?.from === from) return known.comparison;
    const comparison = compareSettings(from, to, forEks.has(template));
    made.set(to, { from, comparison });
    return comparison;
  };
}

/** Why the apply writes a version although the machine is the same. */
export function explainSameMachine(template: PlannedTemplate, { respelling }: Comparison): string {
  const { action, emptyBlocks, edited, writes } = template;
  if (respelling) return respelling;
  if (action !== 'update' || writes === 'no') return 'The launch data is identical.';
  if (emptyBlocks.length > 0) return `The empty ${list(emptyBlocks.map(dotted))} sends nothing.`;
  if (edited.includes('credit_specification'))
    return 'credit_specification is not sent without a burstable instance type.';
  return edited.includes('description') ? 'Only description is edited.' : 'The launch data is identical.';
}
