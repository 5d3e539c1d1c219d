import { toTable } from '../../cli/formats/table';
import { json, wrapped } from '../../cli/terminal';
import { finding, report } from '../support/findings';

const table = (...args) => toTable(report(...args), (_, text) => text);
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
