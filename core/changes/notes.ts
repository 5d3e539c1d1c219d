/** What an edit does to templates that is not reported, and that a reviewer cannot read from the files. */
import { uniq } from 'es-toolkit';
import { groupBy } from '../util/collections';
import { list, sentences } from '../util/text';
import { type Change, isGroup, isTemplate, type Remark, type TemplateChange } from './change';
import { type Compare, compareEdit, fieldNames } from './comparison';

const MOST_NAMES = 10;

/** A sentence about the templates with these names. */
type Note = (names: string) => string;

function* notesOn(template: TemplateChange, compare: Compare, isExplained: boolean): Generator<Note> {
  const { action, writes, before, after, edits, traits } = template;
  if (writes !== 'no' && after?.userData?.base64 !== before?.userData?.base64) {
    if (after?.userData?.digest().searched === false)
      yield (names) => `The user data of ${names} could not be unpacked, so it was not searched for credentials.`;
  }
  if (action !== 'update' || isExplained) return;
  if (writes === 'no') {
    const reason = edits.find(({ effect }) => effect === 'never-arrives')?.reason;
    return yield (names) => sentences(`This ${traits.run} writes no version of ${names}.`, reason);
  }
  const comparison = compareEdit(template, compare);
  if (comparison?.verdict !== 'changed') return;
  const start = `This ${traits.run} ${writes === 'yes' ? 'writes' : 'may write'} a version of`;
  const fields = list(fieldNames(comparison.changes));
  yield (names) => `${start} ${names}, because of ${fields}.`;
}

/** Templates with the same outcome share a note. One whose group has a finding about the edit needs none. */
export function templateNotes(changes: readonly Change[], effects: readonly Remark[], compare: Compare): string[] {
  const groups = uniq(effects.map(({ subject }) => subject)).filter(isGroup);
  const explained = new Set(groups.flatMap(({ links }) => links.map(({ after }) => after?.template)));
  const notesAbout = (template: TemplateChange) =>
    Array.from(notesOn(template, compare, explained.has(template)), (note) => ({ note, name: template.resource.name }));
  const all = changes.filter(isTemplate).flatMap(notesAbout);
  return [...groupBy(all, ({ note }) => note('')).values()].map((alike) => {
    const names = alike.map(({ name }) => name);
    return alike[0].note(list(names, MOST_NAMES));
  });
}
