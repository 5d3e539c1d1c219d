import { type FixStep, type Resource, RULE_IDS, SEVERITIES } from '../../core/model/finding';
import type { Coverage, Gap, ListedFinding, Report } from '../../core/model/report';
import type { UpdateTimeline, VersionTimeline } from '../../core/model/timeline';
import { DAY, HOUR, iso, MINUTE } from '../../core/util/time';
import { finding, report } from '../support/findings';

export const NOW = Date.parse(report().asOf);
const LOOP_START = NOW - 14 * HOUR;

export const template = (name: string): Resource => ({ type: 'launch-template', id: `lt-${name}`, name });

/** Four versions over months, then one a minute for 14 hours, with a real change among them. */
export const looping: VersionTimeline = {
  kind: 'versions',
  points: [
    ...[210, 150, 64, 20].map((days, index) => ({ at: NOW - days * DAY, stored: index + 1 })),
    ...Array.from({ length: 94 }, (_, index) => ({ at: LOOP_START + index * 9 * MINUTE, stored: 5 + index * 9 })),
  ],
  changes: [
    { at: NOW - 150 * DAY, stored: 2, version: 2, fields: ['ImageId'] },
    { at: NOW - 64 * DAY, stored: 3, version: 3, fields: ['InstanceType', 'UserData'] },
    { at: NOW - 20 * DAY, stored: 4, version: 4, fields: ['ImageId'] },
    { at: LOOP_START + 495 * MINUTE, stored: 500, version: 500, fields: ['MetadataOptions.HttpTokens'] },
  ],
  missing: { total: 0, sinceChange: 0, why: 'deleted' },
  quota: 10_000,
  fullAt: NOW + 6.36 * DAY,
};

export const updating: UpdateTimeline = {
  kind: 'updates',
  updates: Array.from({ length: 100 }, (_, index) => ({
    at: NOW - (100 - index) * 20 * MINUTE,
    type: 'VersionUpdate',
    status: index === 99 ? 'InProgress' : index % 40 === 39 ? 'Failed' : 'Successful',
    repeat: index % 60 !== 0,
  })),
  total: 1240,
  read: { updates: 300, repeats: 290, failures: 6 },
};

export const STEPS: FixStep[] = [
  {
    step: 'stop',
    text: 'Pause the resource with `crossplane.io/paused`.',
    commands: ['kubectl annotate launchtemplate.ec2.aws.upbound.io workers crossplane.io/paused=true'],
  },
  { step: 'repair', text: 'Remove empty blocks such as `iamInstanceProfile: {}`.' },
  { step: 'clean-up', text: 'Delete the no-ops.', commands: ['ltaudit prune lt-0c6b0d243a829bd82 --region us-east-2'] },
  { step: 'verify', text: 'See that it has stopped.', commands: ["ltaudit verify 'workers (old)' --region us-east-2"] },
];

export const troubled = (overrides: Partial<Report> = {}): Report =>
  report(
    [
      finding({
        since: iso(LOOP_START),
        outlook: 'Real edits drown among the copies, and the quota is reached in 6 days.',
        fix: 'Set `defaultVersion` on the imported resource, or import it with the `Observe` management policy.',
        evidence: { noopCount: 837, writers: [{ tool: 'crossplane', versions: [5, 842] }], pruned: false },
        timeline: looping,
      }),
      finding({
        rule: 'imdsv1-allowed',
        severity: 'medium',
        title: 'Version 500 allows IMDSv1, and 2 groups use it.',
        cause: { tool: 'console', principal: 'arn:aws:iam::111122223333:user/dana' },
        fix: 'Set `HttpTokens` to `required`.',
        timeline: looping,
      }),
      finding({
        rule: 'nodegroup-update-loop',
        resource: { type: 'nodegroup', id: 'prod/general', name: 'prod/general' },
        title: 'The same update was made 72 times a day.',
        fix: 'Give a number in place of `$Latest`.',
        timeline: updating,
      }),
      finding({
        rule: 'dangling-reference',
        severity: 'critical',
        region: 'eu-west-1',
        resource: { type: 'auto-scaling-group', id: 'batch', name: 'batch' },
        title: 'It names version 12 of a template that has no such version.',
        cause: { tool: 'unknown' },
        fix: 'Point the group at a version that exists.',
      }),
      finding({
        rule: 'public-ip',
        severity: 'medium',
        resource: template('bastion'),
        title: 'Version 3 asks for a public address.',
        muted: true,
        muteReason: 'The bastion is meant to be reachable',
      }),
      finding({
        rule: 'version-quota',
        severity: 'critical',
        resource: template('archive'),
        title: '9,990 versions are stored.',
        status: 'resolved',
        firstSeen: iso(NOW - 9 * DAY),
        lastSeen: iso(NOW - 2 * DAY),
        resolvedAt: iso(NOW - DAY),
      }),
    ],
    { targets: ['us-east-2', 'eu-west-1'].map((region) => ({ account: '111122223333', region })), ...overrides },
  );

/** Two findings and a timeline to a template. */
export const many = (total: number): ListedFinding[] =>
  Array.from({ length: total }, (_, index) =>
    finding({
      resource: template(`pool-${Math.floor(index / 2)}`),
      rule: RULE_IDS[index % RULE_IDS.length],
      severity: SEVERITIES[index % SEVERITIES.length],
      timeline: looping,
    }),
  );

const REGIONS = ['us-east-1', 'us-east-2', 'eu-west-1'];
export const accountId = (index: number) => String(100_000_000_000 + index);

/** Accounts 150 to 179 are denied, 190 and 191 lack a stack, 195 has a stale region, and 199 may not read CloudTrail. */
export function organization(): Report {
  const stateAt = (index: number, region: string): Coverage['state'] => {
    if (index >= 150 && index < 180) return 'denied';
    if (index === 190 || index === 191) return 'not-deployed';
    if (index === 199 && region === 'us-east-1') return 'partial';
    return index === 195 && region === 'eu-west-1' ? 'stale' : 'scanned';
  };
  const coverage = Array.from({ length: 200 }).flatMap((_, index) =>
    REGIONS.map((region): Coverage => {
      const state = stateAt(index, region);
      const scannedAt = { scanned: iso(NOW - 9 * MINUTE), partial: iso(NOW - 9 * MINUTE), stale: iso(NOW - 2 * DAY) }[
        state
      ];
      return { account: accountId(index), accountName: `team-${index}-production`, region, state, scannedAt };
    }),
  );
  const gaps: Gap[] = coverage.flatMap(({ account, region, state }) =>
    state === 'scanned' || state === 'partial'
      ? []
      : { source: 'account', reason: state, account, region, message: `${account} ${region} is ${state}.` },
  );
  const action = 'cloudtrail:LookupEvents';
  const message = `CloudTrail could not be read. Allow \`${action}\`.`;
  gaps.push({ source: 'events', reason: 'denied', action, account: accountId(199), region: 'us-east-1', message });
  const findings = Array.from({ length: 120 }, (_, index) =>
    finding({
      account: accountId(index % 40),
      region: REGIONS[index % 3],
      severity: SEVERITIES[index % 5],
      resource: template(`pool-${index}`),
      owner: ['payments', 'search', 'platform', undefined][index % 4],
      firstSeen: iso(NOW - index * DAY),
      lastSeen: iso(NOW),
      steps: STEPS,
      timeline: looping,
    }),
  );
  const targets = coverage.filter(({ scannedAt }) => scannedAt).map(({ account, region }) => ({ account, region }));
  const notes = targets.map(({ account, region }) => `${account} ${region}: A history was sampled.`);
  return report(findings, { targets, coverage, gaps, notes });
}

/** A group that cannot launch, and findings on the kinds of resource that have no history to draw. */
export const launching = (): Report =>
  report([
    finding({
      rule: 'cannot-launch',
      severity: 'critical',
      resource: { type: 'fleet', id: 'sfr-0a1b', name: 'sfr-0a1b' },
      title: 'Its launches have failed for 3 hours.',
      evidence: {
        errorMessage: 'The key pair does not exist',
        lastFailedAt: iso(NOW - HOUR),
        staleInstances: 4,
        foreseen: false,
        risks: [],
        missing: [{ kind: 'key pair', tags: { 'aws:cloudformation:stack-name': 'web' } }],
        writers: [{ tool: 'image-builder' }],
      },
      cause: { tool: 'image-builder' },
      owner: 'Payments',
      firstSeen: iso(NOW - 3 * DAY),
      lastSeen: iso(NOW - HOUR),
      steps: STEPS,
    }),
    finding({
      rule: 'dangling-reference',
      resource: { type: 'compute-environment', id: 'render', name: 'render' },
      title: 'It names a version that does not exist.',
    }),
  ]);
