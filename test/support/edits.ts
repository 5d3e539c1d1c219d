/** Edits of manifests, and what `check` says about them. */
import { set } from 'es-toolkit/compat';
import { check, rulesIn } from './check';
import { toYaml } from './manifests';

/** A copy of the documents, which are given by name, with a value at each path. `undefined` removes it. */
export function withEdits(documents, edits) {
  const copy = JSON.parse(JSON.stringify(documents));
  for (const [path, value] of Object.entries(edits)) set(copy, path, structuredClone(value));
  return copy;
}

export const asYaml = (documents) => toYaml(...Object.values(documents).filter(Boolean));

/** The report for the step from the documents with `setUp` to the same with `edits` as well. */
export function checkEdit(documents, edits, setUp = {}, args = []) {
  const before = withEdits(documents, setUp);
  const files = { 'old.yaml': asYaml(before), 'new.yaml': asYaml(withEdits(before, edits)) };
  return check(files, ['new.yaml', '--base', 'old.yaml', ...args]);
}

export const [ROLLS, MAY_ROLL] = ['planned-roll info', 'may: planned-roll info'];
export const [NEEDLESS, NEEDLESS_LOW] = ['needless-roll high', 'needless-roll low'];
export const [REFUSED, MAY_BE_REFUSED] = ['will-fail high', 'will-fail low'];
export const [STALE, REMOVED, NOOP] = ['stale-version low', 'planned-removal info', 'noop-versions low'];

/** Each finding as "rule severity", with "may: " before a planned roll that is not sure. */
export const outcomes = (report) =>
  rulesIn(report)
    .map((one, index) => (one === ROLLS && /may replace/.test(report.findings[index].title) ? MAY_ROLL : one))
    .sort();

/** A test for each row: its name, the edits, the findings that they must give, and what to set on both sides. */
export function testEdits(documents, rows) {
  test.each(rows.map(([name, edits, expected, setUp]) => ({ name, edits, expected, setUp })))(
    '$name',
    async ({ edits, expected, setUp }) => {
      const report = await checkEdit(documents, edits, setUp);
      expect([outcomes(report), report.gaps]).toEqual([expected.toSorted(), []]);
    },
  );
}
