import { toTable } from '../../../output/formats/table';
import { json, wrapped } from '../../../output/text';
import { finding, view } from '../../support/findings';

const table = (...args) => toTable(view(...args), (_, text) => text);
const HOSTILE = 'a\x1b[2J\x1b]0;title\x07\x9b31m\u202e\r\nGap: forged';

test('puts the worst resource first, and says a shared fix once', () => {
  const resource = { type: 'nodegroup', id: 'prod/apps', name: 'prod/apps' };
  const findings = [
    finding({ rule: 'noop-versions', severity: 'low', title: 'Some.' }),
    finding({ title: 'Many.' }),
    finding({ rule: 'dangling-reference', severity: 'critical', resource, title: 'Gone.', fix: 'Name another.' }),
  ];
  expect(table(findings)).toBe(`node group prod/apps
  CRITICAL  dangling-reference: Gone.
  Who       Crossplane, as role/crossplane
  Fix       Name another.

launch template workers (lt-0c6b0d243a829bd82)
  HIGH      version-loop: Many.
  LOW       noop-versions: Some.
  Who       Crossplane, as role/crossplane
  Fix       Set \`defaultVersion\` on the imported resource.

3 findings (1 critical, 1 high, 1 low) in 111122223333 us-east-2, as of
2026-12-01 12:00 UTC.`);
});

test('does not call an incomplete read clean', () => {
  const gaps = [{ source: 'events', reason: 'denied', message: 'No trail.' }];
  expect(table([], { gaps })).toMatch(/^Gap: No trail.\n\nNo findings .* was\sincomplete/s);
});

test('keeps any name within 80 columns, and from steering the terminal', () => {
  const name = HOSTILE + 'x'.repeat(255);
  const resource = { type: 'auto-scaling-group', id: name, name };
  const text = table([finding({ resource, title: name, fix: name, muteReason: name })], { notes: [name] });
  expect(text.split('\n').filter((line) => line.length > 80 || /^Gap|[\p{Cc}\u202e]/u.test(line))).toEqual([]);
});

test('JSON keeps such a name whole, in escapes', () => {
  expect(json(HOSTILE)).toMatch(/^[ -~]+$/);
  expect(JSON.parse(json(HOSTILE))).toBe(HOSTILE);
});

test('a command in backticks is not broken across lines', () => {
  expect(wrapped(`${'word '.repeat(13)}\`ltaudit prune lt-01\` helps.`).split('\n')[1]).toBe(
    '`ltaudit prune lt-01` helps.',
  );
});

test('gives the owner, the age, and the steps with each command whole on its own line', () => {
  const long = `aws autoscaling suspend-processes --auto-scaling-group-name ${'w'.repeat(40)} --region us-east-2`;
  const verify = { step: 'verify', text: 'See whether it has stopped:', commands: ['ltaudit verify workers'] };
  const findings = [
    finding({
      title: 'Many.',
      owner: 'payments',
      firstSeen: '2026-11-28T12:00:00Z',
      steps: [{ step: 'stop', text: 'Pause it:', commands: [long] }, { step: 'repair', text: 'Fix it.' }, verify],
    }),
    finding({ rule: 'version-quota', title: 'Full.', steps: [{ step: 'clean-up', text: 'Prune it.' }, verify] }),
    finding({
      rule: 'public-ip',
      title: 'Open.',
      status: 'resolved',
      firstSeen: '2026-11-30T07:00:00Z',
      resolvedAt: '2026-11-30T12:00:00Z',
    }),
  ];
  expect(table(findings).split('\n\n')[0]).toBe(`launch template workers (lt-0c6b0d243a829bd82)
  HIGH      version-loop: Many. First seen 3 days ago.
  HIGH      version-quota: Full.
  HIGH      public-ip: Open. Resolved 2026-11-30 12:00 UTC, after 5 hours.
  Owner     payments
  Who       Crossplane, as role/crossplane
  Stop it   For version-loop: Pause it:
            ${long}
  Repair    For version-loop: Fix it.
  Clean up  For version-quota: Prune it.
  Verify    See whether it has stopped:
            ltaudit verify workers`);
});

test('an empty list says what narrowed it, and what was not read', () => {
  expect(table([], { filters: ['--severity high'], unread: ['images', 'key pairs'] })).toMatch(
    /^Not read: images, key pairs\.\n\nNo findings .*Only what\smatches `--severity high` is listed\.$/s,
  );
});

describe('coverage', () => {
  const covered = (index: number, state = 'scanned', more = {}) => ({
    account: String(100_000_000_000 + index),
    region: 'us-east-2',
    state,
    ...(state === 'scanned' && { scannedAt: `2026-12-01T11:${50 + (index % 5)}:00Z` }),
    ...more,
  });

  test('of one account takes one line', () => {
    expect(table([], { coverage: [covered(0)] })).toMatch(
      /^Coverage: 100000000000 us-east-2, last scanned 10 minutes ago\.\n\n/,
    );
  });

  test('of 200 accounts opens the table with each one that is not audited, and says a shared gap once', () => {
    const denied = Array.from({ length: 10 }, (_, index) => covered(190 + index, 'denied'));
    const coverage = [
      ...Array.from({ length: 189 }, (_, index) => covered(index)),
      covered(0, 'stale', { region: 'eu-west-1', accountName: 'prod', scannedAt: '2026-11-29T12:00:00Z' }),
      covered(189, 'not-deployed', { accountName: 'sandbox' }),
      ...denied,
    ];
    const gaps = denied.map(({ account, region }) => ({ account, region, message: `No entry to ${account}.` }));
    const targets = coverage
      .filter(({ state }) => state === 'scanned')
      .map((target, index) => ({ ...target, notes: index > 0 ? ['Fleets are left out.'] : [] }));
    expect(table([], { coverage, gaps, targets })).toBe(`Coverage: 188 of 200 accounts scanned.
  stale         100000000000 (prod) eu-west-1, last scanned 2 days ago
  denied        10 accounts in us-east-2:
                100000000190 100000000191 100000000192 100000000193 100000000194
                100000000195 100000000196 100000000197 100000000198 100000000199
  not deployed  100000000189 (sandbox) us-east-2
  scanned       189 accounts in us-east-2, the oldest scan 10 minutes ago

Gap: 100000000190 us-east-2: No entry to 100000000190.
Gap: The same kind of gap is in 100000000191 us-east-2, 100000000192 us-east-2,
     100000000193 us-east-2, 100000000194 us-east-2, 100000000195 us-east-2 and
     4 more. \`--format json\` lists each one.
Note: 100000000001 us-east-2, 100000000002 us-east-2, 100000000003 us-east-2 and
      185 more: Fleets are left out.

No findings in 189 accounts, as of 2026-12-01 12:00 UTC. The read was
incomplete, so there may be more.`);
  });
});
