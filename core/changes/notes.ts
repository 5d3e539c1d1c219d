/** What an edit does to templates that is not reported, and that a reviewer cannot read from the files. */
import { groupBy } from '../util/collections';
import { list } from '../util/text';
import { type Change, isGroup, isTemplate, type Remark, type TemplateChange } from './change';
import { type Compare, compareEdit, fieldNames } from './comparison';

const MOST_NAMES = 10;

/** The words before and after the template's name. */
type Note = [start: string, end: string];

function* notesOn(template: TemplateChange, compare: Compare, isExplained: boolean): Generator<Note> {
  const { action, writes, before, after, edits, traits } = template;
  if (writes !== 'no' && after?.userData?.base64 !== before?.userData?.base64) {
    if (after?.userData?.digest().searched === false)
      yield ['The user data of', ' could not be unpacked, so it was not searched for credentials.'];
  }
  if (action !== 'update' || isExplained) return;
  if (writes === 'no') {
    const reason = edits.find(({ effect }) => effect === 'never-arrives')?.reason;
    return yield [`This ${traits.run} writes no version of`, reason ? `. ${reason}` : '.'];
  }
  const comparison = compareEdit(template, compare);
  if (comparison?.verdict !== 'changed') return;
  const start = `This ${traits.run} ${writes === 'yes' ? 'writes' : 'may write'} a version of`;
  yield [start, `, because of ${list(fieldNames(comparison.changes))}.`];
}

/** Templates with the same outcome share a note. One whose group has a finding about the edit needs none. */
export function templateNotes(changes: readonly Change[], effects: readonly Remark[], compare: Compare): string[] {
  const reported = new Set(effects.map(({ subject }) => subject));
  const groups = changes.filter(isGroup).filter((group) => reported.has(group));
  const explained = new Set(groups.flatMap(({ links }) => links.map(({ after }) => after?.template)));
  const all = changes.filter(isTemplate).flatMap((template) =>
    [...notesOn(template, compare, explained.has(template))].map(([start, end]) => ({
      start,
      end,
      name: template.resource.name,
    })),
  );
  return [...groupBy(all, ({ start, end }) => start + end).values()].map((alike) => {
    const names = alike.map(({ name }) => name);
    return `${alike[0].start} ${list(names, MOST_NAMES)}${alike[0].end}`;
  });
}
