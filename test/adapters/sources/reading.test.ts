import { UNKNOWN_FIELDS } from '../../../adapters/aws/version-pages';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { demoAccount } from '../../support/demo-account';
import { brief, findingsOf } from '../../support/judge';
import { auditOf, serve } from '../../support/live';
import {
  account,
  dailyWrites,
  event,
  every,
  group,
  NOW,
  nodegroup,
  template,
  versionEvent,
  versionUpdate,
} from '../../support/records';

describe('reading over the wire', () => {
  const varied = account(
    template(
      'looping',
      every(MINUTE, 70).map((at) => ({ at })),
    ),
    template('rolled', dailyWrites({}, { Monitoring: { Enabled: false } })),
    ...['a', 'b', 'c', 'd', 'e'].map((name) =>
      template(name, dailyWrites({ MetadataOptions: { HttpTokens: 'optional' } })),
    ),
    nodegroup('one/repeats', {
      uses: ['rolled', 1],
      updates: every(HOUR, 9).map((at) => versionUpdate(at, 'rolled', 1)),
    }),
    ...['x', 'y', 'z', 'w'].map((name) => nodegroup(`${name}/idle`)),
    group('web', {
      uses: ['rolled', 2],
      refreshes: [9, 8, 7, 1].map((days) => ({ at: NOW - days * DAY, uses: ['rolled', days > 1 ? 1 : 2] })),
    }),
    ...['p', 'q', 'r'].map((name) => group(name, { uses: ['gone', 1] })),
    every(MINUTE, 20).map((at, index) => versionEvent('looping', 51 + index, at)),
  );

  test.each(['newest', 'oldest', 'shuffled'])(
    'follows every page in %s order, and finds what the saved account gives',
    async (order) => {
      const { findings, gaps } = await auditOf(await serve(varied, { order, pageSize: 3 }));
      expect(gaps).toEqual([]);
      expect(findings).toEqual(await findingsOf(varied));
      expect(new Set(findings.map(({ rule }) => rule)).size).toBe(7);
    },
  );

  test('only reads, and says who it is', async () => {
    const aws = await serve(demoAccount(NOW));
    await auditOf(aws);
    expect(aws.calls.filter(({ action }) => !/^(Describe|List|Lookup)/.test(action))).toEqual([]);
    expect(aws.calls.filter(({ userAgent }) => !userAgent.includes(' ltaudit/'))).toEqual([]);
  });

  test('its own throttled calls cause no finding, though the same calls by another do', async () => {
    const aws = await serve(account());
    await auditOf(aws);
    const error = ['Client.RequestLimitExceeded', 'Request limit exceeded.'];
    const throttled = (agent) =>
      account(every(MINUTE, 30).map((at) => event('DescribeLaunchTemplates', at, { agent, error })));
    aws.account = throttled(aws.calls[0].userAgent);
    expect((await auditOf(aws)).findings).toEqual([]);
    aws.account = throttled('aws-sdk-js/3.0.0');
    expect(brief((await auditOf(aws)).findings)).toEqual(['high throttle-risk us-east-2']);
  });

  test('reads templates of one version 200 to a call', async () => {
    const aws = await serve(account(Array.from({ length: 450 }, (_, index) => template(`single-${index}`))));
    const { inventory } = await auditOf(aws);
    expect(inventory.templates.filter(({ versions }) => versions.length === 1)).toHaveLength(450);
    expect(aws.calls.filter(({ action }) => action.includes('LaunchTemplate'))).toHaveLength(6);
  });

  test('a group may name a template that a service owns and hides', async () => {
    const hidden = template('managed', dailyWrites({}, {}));
    hidden.LaunchTemplates[0].Operator = { Managed: true, HiddenByDefault: true };
    expect((await auditOf(await serve(account(hidden, group('auto', { uses: ['managed', 2] }))))).findings).toEqual([]);
  });
});

describe('a field that the SDK does not know', () => {
  const noopsOf = async (...data) => {
    const { findings, inventory } = await auditOf(await serve(account(template('workers', dailyWrites(...data)))));
    return { count: findings.find(({ rule }) => rule === 'noop-versions')?.evidence.noopCount ?? 0, inventory };
  };
  const disks = (first, second) => ({
    BlockDeviceMappings: [first, second].map((Ebs, index) => ({
      DeviceName: `/dev/sd${'ab'[index]}`,
      Ebs: { Encrypted: true, ...Ebs },
    })),
  });

  test.each([
    ['appears', {}, { QuantumOptions: { Enabled: true } }],
    ['changes', { QuantumOptions: { Enabled: false } }, { QuantumOptions: { Enabled: true } }],
    ['moves to another disk', disks({ Shredding: 'on' }, {}), disks({}, { Shredding: 'on' })],
  ])('is a change when it %s', async (_, before, after) => {
    expect((await noopsOf(before, after)).count).toBe(0);
  });

  test('is no change when it stays', async () => {
    expect((await noopsOf({ Quantum: 'on' }, { Quantum: 'on' }, { Quantum: 'on' })).count).toBe(2);
  });

  test('is not imagined in dates, empty values or escaped text', async () => {
    const odd = {
      InstanceMarketOptions: { MarketType: 'spot', SpotOptions: { ValidUntil: '2027-01-01T00:00:00Z' } },
      Placement: { GroupName: '' },
      KeyName: '<launchTemplateData> & "é"',
    };
    const { count, inventory } = await noopsOf(odd, { ...odd, Monitoring: { Enabled: false } });
    expect(count).toBe(1);
    expect(JSON.stringify(inventory)).not.toContain(UNKNOWN_FIELDS);
  });
});

test('launch data that repeats on a page is put back on the right versions', async () => {
  const kinds = [{ InstanceType: 'a' }, { InstanceType: 'b' }, {}];
  const sequence = [0, 0, 1, 2, 2, 2, 0, 1, 1];
  const history = template(
    'workers',
    sequence.map((kind, index) => ({ at: NOW - DAY + index, data: kinds[kind] })),
  );
  const { inventory, gaps } = await auditOf(await serve(account(history)));
  expect(gaps).toEqual([]);
  expect(inventory.templates[0].versions.map(({ launch }) => launch.data)).toEqual(sequence.map((kind) => kinds[kind]));
});
