import { toDocument } from '../../../output/formats/json';
import { jointSteps } from '../../../output/view/steps';
import { finding, view } from '../../support/findings';

const on = (name: string, rule, rest = {}) =>
  finding({ rule, resource: { type: 'launch-template', id: name, name }, ...rest });

test('findings of one severity are listed by how soon they hurt, and so are their resources', () => {
  const findings = [
    on('resolved', 'failing-loop', { status: 'resolved' }),
    on('wasteful', 'version-loop'),
    on('full-in-20-days', 'version-quota', { evidence: { daysToQuota: 20 } }),
    on('full-in-4-days', 'version-quota', { evidence: { daysToQuota: 4 } }),
    on('next-launch', 'cannot-launch', { evidence: { foreseen: true } }),
    on('failing-now', 'failing-loop'),
    on('milder', 'cannot-launch', { severity: 'medium' }),
  ];
  const order = ['failing-now', 'next-launch', 'full-in-4-days', 'full-in-20-days', 'wasteful', 'resolved', 'milder'];
  const shown = view(findings);
  expect(toDocument(shown).findings.map(({ resource }) => resource.name)).toEqual(order);
  expect(shown.groups.map(({ findings: [first] }) => first.resource.name)).toEqual(order);
});

test('a remark that is true of every region is said once, and any other names its regions', () => {
  const scanned = (region, notes, rest = {}) => ({ account: '111122223333', region, notes, ...rest });
  const targets = [
    scanned('us-east-1', ['Shared.', 'Local.'], { unread: ['images'] }),
    scanned('us-east-2', ['Shared.'], { skipped: [{ rule: 'public-ip', reason: 'turned off' }] }),
  ];
  const shown = view([], { targets, notes: ['About the report.'] });
  expect(shown.verdict.limits).toEqual(['unread-input', 'skipped-rules']);
  expect(JSON.parse(JSON.stringify(toDocument(shown)))).toEqual({
    schemaVersion: 1,
    asOf: '2026-12-01T12:00:00Z',
    targets: ['us-east-1', 'us-east-2'].map((region) => ({ account: '111122223333', region })),
    complete: true,
    gaps: [],
    notes: ['Shared.', 'us-east-1: Local.', 'About the report.'],
    skipped: [{ rule: 'public-ip', reason: 'turned off, in us-east-2' }],
    unread: ['images in us-east-1'],
    findings: [],
  });
});

describe('the steps of two findings on one resource', () => {
  const repair = (text: string, ...commands: string[]) => ({ step: 'repair', text, commands });
  const joint = (first, second) =>
    jointSteps([on('a', 'public-ip', { steps: first }), on('a', 'imdsv1-allowed', { steps: second })]).map(
      ({ only = ['both'], text, commands }) => [...only, text, ...commands],
    );

  test('stay apart, each with its rule and its own commands', () => {
    expect(joint([repair('Wait.'), repair('Run:', 'a')], [repair('Think.'), repair('Run:', 'b')])).toEqual([
      ['public-ip', 'Wait.'],
      ['public-ip', 'Run:', 'a'],
      ['imdsv1-allowed', 'Think.'],
      ['imdsv1-allowed', 'Run:', 'b'],
    ]);
  });

  test('are listed once where they are the same, after what each finding puts before them', () => {
    const shared = repair('Then roll it out:', 'roll');
    expect(joint([repair('Edit a.'), shared], [repair('Edit b.'), shared])).toEqual([
      ['public-ip', 'Edit a.'],
      ['imdsv1-allowed', 'Edit b.'],
      ['both', 'Then roll it out:', 'roll'],
    ]);
  });
});
