import { parseSettings } from '../../../adapters/config/file';
import { evaluate } from '../../../core/evaluate';
import { asOf } from '../../../core/model/as-of';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import { account, every, group, NOW, template } from '../../support/records';

const writes = every(MINUTE, 120).map((at) => ({ at }));
const looping = account(template('workers', writes), group('web', { uses: ['workers', 120] }));

async function judgedAt(time: number) {
  const { sightings, notes } = evaluate(asOf(await inventoryOf(looping), time), parseSettings({}));
  return { notes, byRule: Object.fromEntries(sightings.map(({ finding }) => [finding.rule, finding])) };
}

test('an earlier time leaves out later versions, which do not look deleted', async () => {
  const { byRule, notes } = await judgedAt(NOW - HOUR);
  expect(byRule['noop-versions'].evidence.noopCount).toBe(59);
  expect(byRule).toHaveProperty('version-loop');
  expect(byRule).not.toHaveProperty('dangling-reference');
  expect(notes).toEqual([expect.stringContaining('after 2026-12-01 11:00 UTC was left out')]);
});

test('at a later time the loop has stopped', async () => {
  const { byRule, notes } = await judgedAt(NOW + DAY);
  expect(Object.keys(byRule)).toEqual(['noop-versions']);
  expect(notes).toEqual([]);
});

test.each([
  ['with the list of templates', looping],
  ['as versions alone', { LaunchTemplateVersions: looping.LaunchTemplateVersions }],
])('a template that was made later is left out, saved %s, and does not look deleted', async (_, saved) => {
  const earlier = asOf(await inventoryOf(saved), NOW - DAY);
  expect(earlier.templates).toEqual([]);
  expect(evaluate(earlier, parseSettings({})).sightings).toEqual([]);
});
