import { successorsAmong } from '../../../core/tracking/successors';
import { HOUR, MINUTE } from '../../../core/util/time';
import { findingsOf } from '../../support/judge';
import { account, activity, every, group, template } from '../../support/records';
import { image } from './builders';

const muting = (rule: string, more = {}) => ({ mute: [{ rule, reason: 'known', ...more }] });
const unmuted = async (parts, config) =>
  (await findingsOf(account(parts), config))
    .filter(({ muted, severity }) => !muted && severity !== 'info')
    .map(({ rule }) => rule);

const message = 'The specified launch template, with template ID lt-1, does not exist.';
const dangling = group('web', { uses: ['gone', 1], sizes: [1, 9, 6], Instances: [] });
const down = [dangling, every(10 * MINUTE, 7).map((at) => activity('web', at, { message }))];

test.each([
  [{}, ['dangling-reference']],
  [muting('dangling-reference'), ['cannot-launch']],
  [muting('dangling-*', { resource: 'w*' }), ['cannot-launch']],
  [{ disabledRules: ['dangling-reference'] }, ['cannot-launch']],
  [muting('dangling-reference', { resource: 'api' }), ['dangling-reference']],
  [muting('dangling-reference', { until: '2026-01-01' }), ['dangling-reference']],
  [muting('*', { resource: 'web' }), []],
])('a group that is down for a deleted template, with %j, reports %j', async (config, rules) => {
  expect(await unmuted(down, config)).toEqual(rules);
});

test('a muted dangling reference does not swallow the all-clear for the launches', async () => {
  const config = muting('dangling-reference');
  const failing = (await findingsOf(account(down), { disabledRules: ['dangling-reference'] }))[0];
  expect(successorsAmong(await findingsOf(account(dangling), config))(failing)).toBeUndefined();
  expect(successorsAmong(await findingsOf(account(down)))(failing)).toMatchObject({ rule: 'dangling-reference' });
});

test.each([
  [
    'version-flapping',
    template(
      'web',
      every(30 * MINUTE, 60).map((at, index) => ({ at, data: image(index % 2) })),
    ),
  ],
  ['failing-loop', group('web', { refreshes: every(HOUR, 6).map((at) => ({ at, status: 'Failed' })) })],
])('muting %s does not bring the same loop back under another rule', async (rule, parts) => {
  expect(await unmuted(parts, {})).toEqual([rule]);
  expect(await unmuted(parts, muting(rule))).toEqual([]);
});
