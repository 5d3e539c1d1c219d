/** Compares launch data as a scan does, and names the fields as the file does. */

import { uniq, uniqBy } from 'es-toolkit';
import { compareContent, differences, type Verdict } from '../launch/compare';
import type { Difference } from '../launch/diff';
import { type Gain, gainFromMove } from '../launch/move';
import type { Content } from '../model/version';
import { isRecord } from '../util/collections';
import { list } from '../util/text';
import { type GroupChange, isNodegroup, type LaunchSettings, type TemplateChange } from './change';
import { type FieldChange, withValues } from './edits';
import { dotted, type Path } from './model';

const MOST_FIELDS = 50;

export interface Comparison {
  /** With a `resolve:ssm:` image, a move is a real gain even when nothing changed. */
  gain: Gain['kind'];
  verdict: Verdict;
  /** What differs or, where the machine is the same, what is spelled differently. */
  changes: FieldChange[];
  /** The fields are all unknown until the apply, so it may be that none differs. */
  onlyUnknowns: boolean;
  /** Of the first field. */
  path?: Path;
  /** Where the machine is the same: a sentence on what is written differently, if anything is. */
  respelling?: string;
}

export type Compare = (template: TemplateChange, from: LaunchSettings, to: LaunchSettings) => Comparison;

const isInside = (field: string, parent: string): boolean =>
  field.startsWith(`${parent}.`) || field.startsWith(`${parent}[`);

export const isWithin = (field: string, parents: readonly string[] = []): boolean =>
  parents.some((parent) => field === parent || isInside(field, parent));

export const fieldNames = (changes: readonly FieldChange[]): string[] => uniq(changes.map(({ field }) => field));

function describeRespelling(spell: LaunchSettings['spell'], found: Difference[]): string | undefined {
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
const contentBeside = ({ content, userData }: LaunchSettings, other: LaunchSettings): Content =>
  userData?.base64 === other.userData?.base64 ? content : { userData: userData?.digest(), ...content };

/** A tag's key is in the field's name already. */
const withoutTagKey = (value: unknown): unknown => (isRecord(value) && 'Key' in value ? value.Value : value);

/** Fields that are or hold free text, of which an account's versions keep only a hash. */
const FREE_TEXT = /^TagSpecifications|^NetworkInterfaces(\[[^\]]*\])?(\.Description)?$/;

function compareSettings(before: LaunchSettings, after: LaunchSettings, forEks: boolean): Comparison {
  const [from, to] = [contentBeside(before, after), contentBeside(after, before)];
  const verdict = compareContent(from, to, forEks);
  const found = differences(from, to, forEks);
  // What an unknown value holds now has not been removed.
  const shown = found.filter(({ field }) => !to.unknown?.some((parent) => isInside(field, parent)));
  // The two may be of different templates, and only one may mark the field as sensitive.
  const spell = (field: string) => (before.spell(field).sensitive ? before : after).spell(field);

  function describe({ field, before: old, after: fresh }: Difference): FieldChange {
    const { name, sensitive } = spell(field);
    const isHashed = FREE_TEXT.test(field) && !(from.launch.hasText && to.launch.hasText);
    if (sensitive || isHashed || field === 'UserData' || to.unknown?.includes(field)) return { field: name };
    return withValues(name, withoutTagKey(old), withoutTagKey(fresh));
  }

  return {
    gain: gainFromMove(from, to, forEks).kind,
    verdict,
    changes: uniqBy(shown.slice(0, MOST_FIELDS).map(describe), ({ field }) => field),
    onlyUnknowns: shown.length > 0 && shown.every(({ field }) => to.unknown?.includes(field)),
    path: shown[0] && spell(shown[0].field).path,
    respelling: verdict === 'equivalent' ? describeRespelling(spell, found) : undefined,
  };
}

/** As in a scan, a template that a node group names is compared as EKS sees it. */
export function comparer(groups: readonly GroupChange[]): Compare {
  const forEks = new Set(groups.filter(isNodegroup).flatMap(({ links }) => links.map(({ after }) => after?.template)));
  const made = new Map<LaunchSettings, { from: LaunchSettings; comparison: Comparison }>();
  return (template, from, to) => {
    const known = made.get(to);
    if (known?.from === from) return known.comparison;
    const comparison = compareSettings(from, to, forEks.has(template));
    made.set(to, { from, comparison });
    return comparison;
  };
}

/** The version that the edit writes to an existing template, compared with the one before it. */
export function compareEdit(template: TemplateChange | undefined, compare: Compare): Comparison | undefined {
  if (!template?.before || !template.after || template.writes === 'no') return undefined;
  return compare(template, template.before, template.after);
}

/** Why a version is written although the machine is the same. */
export function explainSameMachine(template: TemplateChange, { respelling }: Comparison): string {
  const { action, emptyBlocks, edits, writes } = template;
  if (respelling) return respelling;
  if (action !== 'update' || writes === 'no') return 'The launch data is identical.';
  if (emptyBlocks.length > 0) return `The empty ${list(emptyBlocks.map(({ path }) => dotted(path)))} sends nothing.`;
  const written = edits.filter(({ effect }) => effect.endsWith('-version'));
  const reason = written.find((edit) => edit.reason)?.reason;
  if (reason) return reason;
  const described = written.find(({ gain }) => gain === 'nothing');
  return described ? `Only ${described.field} is edited.` : 'The launch data is identical.';
}

/** The tool may see no difference in this edit, and then writes no version. */
export const mayWriteNothing = ({ action, edits }: TemplateChange): boolean =>
  action === 'update' &&
  edits.some(({ effect }) => effect === 'may-write-version') &&
  !edits.some(({ effect }) => effect === 'writes-version');
