import fc from 'fast-check';
import { globMatcher, muter } from '../../../core/model/mutes';
import { suspectMutes } from '../../../core/tracking/mutes';
import { finding } from '../../support/findings';
import { brief, findingsOf } from '../../support/judge';
import { account, launchData, NOW, template } from '../../support/records';

describe('a pattern', () => {
  test.each([
    ['sandbox-*', 'sandbox-eu/workers', true],
    ['sandbox-*', 'my-sandbox-eu', false],
    ['*/batch', 'staging/batch', true],
    ['*', '', true],
    ['*', '..', true],
    ['', 'a', false],
    ['web-?', 'web-1', true],
    ['web-?', 'web-12', false],
    ['web.v1*', 'web-v1', false],
    ['web (old)*', 'web (old) 2', true],
    ['web[12]*', 'web[12]-a', true],
    ['web[12]', 'web1', false],
    ['!web', 'api', false],
    ['./web*', 'web', false],
    ['Web', 'web', false],
    ['*a', '*ba', true],
  ])('%j on %j is %s', (pattern, text, expected) => {
    expect(globMatcher(pattern)(text)).toBe(expected);
  });

  test('agrees with the regular expression that it stands for', () => {
    const spelled = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 7 });
    fc.assert(
      fc.property(spelled('ab/*?'), spelled('ab/'), (pattern, text) => {
        const expression = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`);
        return globMatcher(pattern)(text) === expression.test(text);
      }),
      { numRuns: 3000 },
    );
  });

  test('with many stars comes to an end', () => {
    const matches = globMatcher(`${'*a'.repeat(149)}*b`);
    expect(matches('a'.repeat(255))).toBe(false);
    expect(matches(`${'a'.repeat(254)}b`)).toBe(true);
  });
});

describe('a mute', () => {
  const TAGS = { env: 'dev-eu', team: '' };
  const isMuted = (mute, now = NOW) => muter([{ reason: 'known', ...mute }], now)(finding(), TAGS) === 'known';

  test.each([
    [{ rule: 'version-*' }, true],
    [{ rule: 'public-ip' }, false],
    [{ resource: 'work*' }, true],
    [{ resource: 'lt-0c6b*' }, true],
    [{ rule: 'version-*', resource: 'sandbox-*' }, false],
    [{ account: '1111*', region: 'us-*' }, true],
    [{ account: '4444*' }, false],
    [{ region: 'eu-*' }, false],
    [{ tag: { env: 'dev-*', team: '' } }, true],
    [{ tag: { env: 'dev-*', team: 'data' } }, false],
    [{ tag: { constructor: '*' } }, false],
  ])('of %j applies: %s', (mute, expected) => {
    expect(isMuted(mute)).toBe(expected);
  });

  test.each([
    ['2027-03-01', '2027-03-01T00:00:00Z'],
    ['2027-03-01T09:00:00+02:00', '2027-03-01T07:00:00Z'],
  ])('until %s ends at %s', (until, end) => {
    expect(isMuted({ rule: '*', until }, Date.parse(end) - 1)).toBe(true);
    expect(isMuted({ rule: '*', until }, Date.parse(end))).toBe(false);
  });

  test("among 500 marks a finding by its resource's tags, and leaves it listed", async () => {
    const writes = [{ at: NOW, data: launchData({ MetadataOptions: { HttpTokens: 'optional' } }) }];
    const others = Array.from({ length: 499 }, (_, index) => ({ resource: `other-${index}-*`, reason: 'other' }));
    const mute = [...others, { tag: { env: 'dev' }, reason: 'ticket 123' }];
    const findings = await findingsOf(
      account(template('dev', writes, { tags: { env: 'dev' } }), template('prod', writes)),
      {
        mute,
      },
    );
    expect(brief(findings).sort()).toEqual(['medium imdsv1-allowed dev', 'medium imdsv1-allowed prod']);
    expect(findings.filter(({ muted }) => muted)).toMatchObject([
      { resource: { name: 'dev' }, muteReason: 'ticket 123' },
    ]);
  });
});

test.each([
  [{}, 'selects every finding'],
  [{ rule: '*-*', resource: '?*', account: '**', tag: {} }, 'selects every finding'],
  [{ resource: 'Workers ' }, 'ends with a space'],
  [{ resource: 'arn:aws:ec2:us-east-2:111122223333:launch-template/lt-1' }, 'is an ARN'],
  [{ account: 'prod' }, 'not a 12-digit id'],
  [{ account: '11112222333' }, 'not a 12-digit id'],
  [{ region: 'US-EAST-*' }, 'not a code'],
])('the mute %j is suspect by its text alone', (mute, words) => {
  const mutes = [{ rule: 'public-ip' }, mute].map((selector) => ({ ...selector, reason: 'x' }));
  expect(suspectMutes(mutes)).toEqual([expect.stringMatching(new RegExp(`^mute\\[1\\] .*${words}`))]);
});

test('a mute that is narrowed in any one way is not suspect', () => {
  const narrowed = [
    { rule: 'version-*' },
    { resource: '?' },
    { account: '1111*' },
    { region: 'eu-*' },
    { tag: { a: '*' } },
  ];
  expect(suspectMutes(narrowed.map((selector) => ({ ...selector, reason: 'x' })))).toEqual([]);
});

test('of the mutes that match by name, by id or by pattern, the first gives the reason', () => {
  const { name, id } = finding().resource;
  const resources = fc.array(fc.constantFrom(name, id, `${name[0]}*`, 'other', 'other-*', undefined), { maxLength: 5 });
  fc.assert(
    fc.property(resources, (patterns) => {
      const mutes = patterns.map((resource, index) => ({ resource, reason: `reason ${index}` }));
      const first = mutes.find(({ resource }) => !resource?.startsWith('other'));
      expect(muter(mutes, NOW)(finding(), {})).toBe(first?.reason);
    }),
  );
});
