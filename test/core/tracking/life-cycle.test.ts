import { parseSettings } from '../../../adapters/config/file';
import { advance, delivered } from '../../../core/tracking/life-cycle';
import { DAY, HOUR } from '../../../core/util/time';
import { pendingNews } from '../../../output/alerts/news';
import { finding } from '../../support/findings';
import { NOW } from '../../support/records';

const settings = parseSettings({});

/** Each scan is `[hour, severity or nothing, gaps, parts]`. Gives what was pending after each, and the last state. */
function follow(scans, { isDelivered = () => true } = {}) {
  let known = [];
  const pending = scans.map(([hour, severity, gaps = [], parts], index) => {
    const now = NOW + hour * HOUR;
    const sightings = severity ? [{ finding: finding({ severity }), dependsOn: ['versions', 'events'], parts }] : [];
    known = advance(known, { now, sightings, gaps }, settings);
    const change = known[0].alert.pending ?? '';
    if (isDelivered(index)) known = known.map((tracked) => delivered(tracked, now));
    return change;
  });
  return { pending, state: known[0] };
}

test('a severity that hovers alerts once, and again only after a milder day', () => {
  const day = DAY / HOUR;
  const { pending } = follow([
    [0, 'medium'],
    [1, 'high'],
    [2, 'medium'],
    [3, 'high'],
    [4, 'medium'],
    [4 + day, 'medium'],
    [5 + day, 'high'],
  ]);
  expect(pending).toEqual(['opened', 'worse', '', '', '', '', 'worse']);
});

describe('a finding with parts, such as credentials', () => {
  const pending = (...scans) => follow(scans.map(([hour, parts]) => [hour, 'high', [], parts && [...parts]])).pending;

  test('alerts for a new part, and not for one that goes or comes back', () => {
    expect(pending([0, 'a'], [1, 'a'], [2, 'ab'], [3, 'b'], [4, 'ab'])).toEqual(['opened', '', 'worse', '', '']);
  });

  test('does not repeat an alert that was sent before its parts were known', () => {
    expect(pending([0], [1, 'ab'], [2, 'ab'], [3, 'abc'])).toEqual(['opened', '', '', 'worse']);
  });

  test('alerts daily when every scan has a new one', () => {
    const scans = [0, 1, 2, 3, 4, 5, 27, 28].map((hour, index) => [hour, 'abcdefgh'.slice(0, index + 1)]);
    expect(pending(...scans)).toEqual(['opened', 'worse', 'worse', 'worse', '', '', 'worse', '']);
  });
});

test('what came and went while SNS was down is still told', () => {
  expect(follow([[0, 'high'], [1], [2], [3], [4], [5]], { isDelivered: (scan) => scan > 3 }).pending).toEqual([
    'opened',
    'opened',
    'opened',
    'over',
    'over',
    '',
  ]);
});

test('an end that was never told is dropped when the finding is back', () => {
  expect(follow([[0, 'high'], [1], [2], [3], [4, 'high']], { isDelivered: (scan) => scan === 0 }).pending).toEqual([
    'opened',
    '',
    '',
    'over',
    '',
  ]);
});

test.each([
  ['its own history', { source: 'versions', resources: [finding().resource.id] }, 'open'],
  ['all of an input that it rests on', { source: 'events' }, 'open'],
  ['its rule', { source: 'rule', rule: 'version-loop' }, 'open'],
  ["another template's history", { source: 'versions', resources: ['lt-other'] }, 'resolved'],
  ['an input that it does not rest on', { source: 'updates' }, 'resolved'],
  ['another rule', { source: 'rule', rule: 'public-ip' }, 'resolved'],
])('with a gap in %s, an unseen finding resolves only if that cannot be why', (_, gap, status) => {
  expect(follow([[0, 'high'], ...[1, 2, 3].map((hour) => [hour, undefined, [gap]])]).state.status).toBe(status);
});

test('a gap does not make a finding milder', () => {
  expect(
    follow([
      [0, 'high'],
      [1, 'low', [{ source: 'events' }]],
    ]).state.finding.severity,
  ).toBe('high');
});

describe('a finding that another takes over', () => {
  const group = (name: string) => ({ type: 'nodegroup', id: name, name });
  const failing = (resource, errorCode = 'ValidationError') =>
    finding({ rule: 'failing-loop', resource, evidence: { errorCode } });
  const merged = failing({ type: 'region', id: 'us-east-2', name: 'us-east-2' });
  const onAws = {
    ...merged,
    cause: { tool: 'unknown' },
    evidence: { ...merged.evidence, caller: merged.cause.principal },
  };

  /** Gives the news of each scan, and the state of the first finding at the end. */
  function replace(first, ...later) {
    let known = [];
    const news = [first, ...later].map((present, index) => {
      const now = NOW + index * HOUR;
      const sightings = present ? [{ finding: present, dependsOn: [] }] : [];
      const advanced = advance(known, { now, sightings, gaps: [] }, settings);
      known = advanced.map((tracked) => delivered(tracked, now));
      return pendingNews(advanced, 'alert', [])
        .map(({ change, stillOpen }) => (stillOpen ? 'milder' : change))
        .join();
    });
    return { news, state: known.find((tracked) => tracked.finding.id === first.id) };
  }

  test.each([
    ['merged into the region', failing(group('a/b')), merged],
    ['merged and blamed on AWS', failing(group('a/b')), onAws],
    ['split from the region', merged, failing(group('a/b'))],
    ['silent for another rule', finding({ rule: 'nodegroup-stuck', resource: group('a/b') }), failing(group('a/b'))],
  ])('%s closes with no "over", and says where it went', (_, first, heir) => {
    expect(replace(first, heir, heir, heir, heir)).toMatchObject({
      news: ['opened', 'opened', '', '', ''],
      state: { status: 'resolved', resolution: `it is now reported as failing-loop on ${heir.resource.name}` },
    });
  });

  test.each([
    [['a/b'], ['opened', '', '', '', '', '', 'over']],
    [
      ['a/b', 'a/new'],
      ['opened', 'opened', '', '', '', '', 'over'],
    ],
  ])('a merged finding on %j is news only if a name is, and its end is told', (names, news) => {
    const heir = { ...merged, evidence: { ...merged.evidence, names } };
    expect(replace(failing(group('a/b')), heir, heir, heir, undefined, undefined, undefined).news).toEqual(news);
  });

  test('does not alert again while it hovers between the two', () => {
    const one = failing(group('a/b'));
    expect(replace(one, merged, one, merged, one).news).toEqual(['opened', 'opened', '', '', '']);
  });

  test('is over when the other is about another error', () => {
    expect(replace(failing(group('a/b'), 'Other'), merged, merged, merged).news.at(-1)).toBe('over');
  });

  test('is milder, not over, when it is only ranked lower', () => {
    const low = finding({ severity: 'low' });
    expect(replace(finding(), low, low, low).news).toEqual(['opened', '', '', 'milder']);
  });
});

test.each([
  ['needless-roll', undefined],
  ['nodegroup-stuck', 'over'],
])('when a %s vanishes before it ages out, what is pending is %s', (rule, pending) => {
  const sightings = [{ finding: finding({ rule }), dependsOn: [], agesOutAt: NOW + 7 * DAY }];
  let known = advance([], { now: NOW, sightings, gaps: [] }, settings).map((tracked) => delivered(tracked, NOW));
  for (const hour of [1, 2, 3]) known = advance(known, { now: NOW + hour * HOUR, sightings: [], gaps: [] }, settings);
  expect([known[0].status, known[0].alert.pending]).toEqual(['resolved', pending]);
});
