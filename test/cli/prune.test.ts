import fc from 'fast-check';
import { split } from 'shlex';
import { parseSettings } from '../../adapters/config/file';
import { planPrune } from '../../core/queries/prunable';
import { Context } from '../../core/usage/context';
import { DAY, MINUTE } from '../../core/util/time';
import { fileWith } from '../adapters/saved/folder';
import { ltaudit } from '../support/cli';
import { inventoryOf } from '../support/judge';
import {
  account,
  base64,
  computeEnvironment,
  event,
  every,
  fleet,
  group,
  instances,
  launchData,
  mixedPolicy,
  NOW,
  nodegroup,
  nodegroupEvent,
  reference,
  spotFleet,
  taggedInstance,
  template,
  templateId,
  versionUpdate,
} from '../support/records';
import { FAST, profiles, serving } from './run';

const NAME = 'workers';
const same = (count: number) => every(MINUTE, count).map((at) => ({ at }));

const pinned = (name: string, number, at: number, options = {}) =>
  event('UpdateAutoScalingGroup', at, {
    request: { autoScalingGroupName: name, launchTemplate: { launchTemplateName: NAME, version: String(number) } },
    ...options,
  });

async function prunableIn(document, choice = {}) {
  const context = new Context(await inventoryOf(document), parseSettings({}));
  return planPrune(context.template({ name: NAME }), context, choice).deleted;
}

/** Each way in which a version can be needed. */
const HOLDERS = {
  direct: (name, number) => group(name, { uses: [NAME, number] }),
  policy: (name, number) => group(name, { MixedInstancesPolicy: mixedPolicy(reference(NAME, number)) }),
  override: (name, number) =>
    group(name, {
      MixedInstancesPolicy: mixedPolicy(reference('other'), { LaunchTemplateSpecification: reference(NAME, number) }),
    }),
  nodegroup: (name, number) => nodegroup(`prod/${name}`, { uses: [NAME, number] }),
  refresh: (name, number) =>
    group(name, { uses: [NAME], refreshes: [{ at: NOW, status: 'InProgress', uses: [NAME, number] }] }),
  pendingRefresh: (name, number) =>
    group(name, { uses: ['other'], refreshes: [{ status: 'Pending', uses: [NAME, number] }] }),
  refreshThatJustEnded: (name, number) =>
    group(name, { uses: ['other'], refreshes: [{ at: NOW - DAY, endedAt: NOW, uses: [NAME, number] }] }),
  updateThatJustEnded: (name, number) =>
    nodegroup(`prod/${name}`, {
      uses: [NAME, '$Default'],
      status: 'UPDATING',
      updates: [versionUpdate(NOW, NAME, number)],
    }),
  instances: (name, number) => group(name, { uses: ['other'], Instances: instances(1, [NAME, number]) }),
  fleet: (name, number) => fleet(`fleet-${name}`, { uses: [NAME, number] }),
  spotFleet: (name, number) => spotFleet(`sfr-${name}`, { uses: [NAME, number] }),
  requestFleet: (name, number) => fleet(`fleet-${name}`, { uses: [NAME, number], type: 'request' }),
  requestSpotFleet: (name, number) => spotFleet(`sfr-${name}`, { uses: [NAME, number], type: 'request' }),
  loneInstance: (name, number) => taggedInstance(`i-${name}`, [NAME, number]),
  batch: (name, number) => computeEnvironment(name, { uses: [NAME, number] }),
  batchOverride: (name, number) => computeEnvironment(name, { uses: ['other'], overrides: [[NAME, number]] }),
  update: (name, number) =>
    nodegroup(`prod/${name}`, {
      uses: [NAME, '$Default'],
      updates: [versionUpdate(NOW, NAME, number, { status: 'InProgress' })],
    }),
};

test('offers exactly what is chosen and is not version 1, the default, the latest, in use, running or rolled to', async () => {
  const versions = fc.array(
    fc.record({ size: fc.constantFrom('s', 's', 's', 'm'), step: fc.constantFrom(1, 1, 1, 1, 3) }),
    {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    },
  );
  const holders = fc.array(fc.tuple(fc.constantFrom(...Object.keys(HOLDERS)), fc.nat()), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(
      versions,
      holders,
      fc.nat(),
      fc.integer({ min: 1, max: 9 }),
      async (made, held, chosen, keepLast) => {
        let number = 0;
        const writes = made.map(({ size, step }) => {
          number += step;
          return { number, at: NOW - (100 - number) * MINUTE, data: launchData({ InstanceType: size }) };
        });
        const pick = (index: number) => writes[index % writes.length].number;
        const document = account(
          template(NAME, writes, { defaultVersion: pick(chosen) }),
          held.map(([kind, index], position) => HOLDERS[kind](`group-${position}`, pick(index))),
        );
        const needed = [1, number, pick(chosen), ...held.map(([, index]) => pick(index))];
        const noops = writes.filter((_, index) => made[index].step === 1 && made[index].size === made[index - 1]?.size);
        const expected = noops.map((write) => write.number).filter((noop) => !needed.includes(noop));
        expect(await prunableIn(document)).toEqual(expected);
        const older = writes.slice(0, -keepLast).map((write) => write.number);
        expect(await prunableIn(document, { keepLast })).toEqual(older.filter((old) => !needed.includes(old)));
      },
    ),
    { numRuns: 100 },
  );
});

describe('of ten daily versions, with the latest in use', () => {
  const ago = (days: number) => NOW - days * DAY;
  const versions = template(
    NAME,
    every(DAY, 10, ago(5)).map((at) => ({ at })),
    { defaultVersion: 10 },
  );
  const web = (fields = {}) => group('web', { uses: [NAME, 10], ...fields });
  const apps = (...updates) => nodegroup('prod/apps', { uses: [NAME, 10], at: ago(12.5), updates });
  const refresh = (days: number, number) => ({ at: ago(days), endedAt: ago(days), uses: [NAME, number] });

  test.each([
    ['a group was pinned to', [web(), pinned('web', 4, ago(6)), pinned('web', 10, ago(1))], [4]],
    ['a group had when the week began', [web(), [3, 4, 10].map((n, i) => pinned('web', n, ago([9, 8, 1][i])))], [4]],
    ['a deleted group was pinned to', pinned('gone', 4, ago(2)), [4]],
    [
      'refreshes moved a group from and to',
      web({ refreshes: [refresh(9, 3), refresh(8, 4), refresh(3, 6), refresh(1, 10)] }),
      [4, 6],
    ],
    ['was the latest at a refresh', web({ uses: [NAME, '$Latest'], refreshes: [{ at: ago(6.5) }] }), [8]],
    ['a node group was updated from', apps(versionUpdate(ago(8), NAME, 5), versionUpdate(ago(1), NAME, 10)), [5]],
    ['a node group was probably created with', apps(versionUpdate(ago(1), NAME, 10)), [2]],
    [
      'a node group failed to update to, and what it had before',
      apps(
        versionUpdate(ago(9), NAME, 3),
        versionUpdate(ago(8), NAME, 4, { status: 'Failed' }),
        versionUpdate(ago(2), NAME, 7, { status: 'Failed' }),
      ),
      [3, 7],
    ],
    [
      'CloudTrail shows that a node group asked for',
      [
        apps(),
        nodegroupEvent('UpdateNodegroupVersion', 'prod/apps', ago(2), {
          request: { launchTemplate: { name: NAME, version: '6' } },
        }),
      ],
      [2, 6],
    ],
    [
      'no group used in the last 7 days: nothing more',
      [web({ refreshes: [refresh(9, 3)] }), pinned('web', 4, ago(8))],
      [],
    ],
    ['a call named only as $Latest: nothing more', [web(), pinned('web', '$Latest', ago(6.5))], []],
    [
      'only a refused call named: nothing more',
      [web(), pinned('web', 4, ago(2), { error: ['ValidationError', 'No'] })],
      [],
    ],
  ])('keeps what %s', async (_, parts, kept) => {
    const offered = await prunableIn(account(versions, parts));
    expect([2, 3, 4, 5, 6, 7, 8, 9].filter((number) => !offered.includes(number))).toEqual(kept);
  });
});

test("refuses EKS's own copy", async () => {
  const copy = template('eks-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f', same(3), {
    tags: { 'eks:nodegroup-name': 'apps' },
  });
  const context = new Context(await inventoryOf(account(copy)), parseSettings({}));
  expect(() => planPrune(context.inventory.templates[0], context)).toThrow('belongs to EKS');
});

describe('ltaudit prune', () => {
  const updates = [versionUpdate(NOW, NAME, 30, { status: 'InProgress' })];
  const document = account(
    template(NAME, same(450), { defaultVersion: 5 }),
    HOLDERS.direct('web', 10),
    HOLDERS.refresh('api', 20),
    ['pendingRefresh', 'instances', 'fleet', 'spotFleet', 'batch', 'requestFleet', 'loneInstance'].map((kind, index) =>
      HOLDERS[kind](kind, 41 + index),
    ),
    nodegroup('prod/apps', { uses: [NAME, 5], status: 'UPDATING', updates }),
  );

  test('prints commands of 200 versions at most, warns, and only reads', async () => {
    const aws = await serving(document);
    const { code, stdout, stderr } = await aws.run(['prune', NAME, ...FAST]);
    const commands = stdout.trimEnd().split('\n').map(split);
    const start = `aws ec2 delete-launch-template-versions --launch-template-id ${templateId(NAME)} --versions`;
    const batches = commands.map((words) => words.slice(6, -2).map(Number));
    expect(code).toBe(0);
    expect(commands.map((words) => words.toSpliced(6, words.length - 8).join(' '))).toEqual(
      Array(3).fill(`${start} --region us-east-2`),
    );
    expect(batches.map((batch) => batch.length)).toEqual([200, 200, 37]);
    const all = Array.from({ length: 450 }, (_, index) => index + 1);
    expect(all.filter((number) => !batches.flat().includes(number))).toEqual([
      1, 5, 10, 20, 30, 41, 42, 43, 44, 45, 46, 47, 450,
    ]);
    expect(stderr).toMatch(/Warning: .*CloudFormation/s);
    expect(aws.calls.filter(({ action }) => !/^(Describe|List|Get|Lookup)/.test(action))).toEqual([]);
  });

  test('prints nothing after an incomplete read', async () => {
    const aws = await serving(document);
    aws.intercept = ({ action }) => (action === 'DescribeInstanceRefreshes' ? 'denied' : undefined);
    const stderr = expect.stringMatching(/Nothing can safely be deleted.*DescribeInstanceRefreshes was denied/s);
    expect(await aws.run(['prune', NAME, ...FAST])).toEqual({ code: 2, stdout: '', stderr });
  });

  test.each([
    ['ListClusters', 'nodegroups'],
    ['DescribeAutoScalingGroups', 'groups'],
    ['DescribeFleets', 'fleets'],
    ['DescribeSpotFleetRequests', 'spotFleets'],
    ['DescribeComputeEnvironments', 'computeEnvironments'],
    ['DescribeTags', 'instances'],
  ])('with %s denied, prints nothing until it is given --assume-no %s', async (denied, kind) => {
    const aws = await serving(account(template(NAME, same(4))));
    aws.intercept = ({ action }) => (action === denied ? 'denied' : undefined);
    const stderr = expect.stringMatching(new RegExp(`${denied} was denied.*--assume-no ${kind}\\n$`, 's'));
    expect(await aws.run(['prune', NAME, ...FAST])).toEqual({ code: 2, stdout: '', stderr });
    const another = kind === 'fleets' ? 'groups' : 'fleets';
    expect(await aws.run(['prune', NAME, '--assume-no', another, ...FAST])).toMatchObject({ code: 2, stdout: '' });
    expect(await aws.run(['prune', NAME, '--assume-no', kind, ...FAST])).toEqual({
      code: 0,
      stdout: expect.stringContaining('--versions 2 3 --region'),
      stderr: expect.stringContaining('Warning: Because of --assume-no'),
    });
  });

  test('prints nothing when skipSources leaves out a kind of user', async () => {
    const aws = await serving(account(template(NAME, same(4))));
    const config = ['--config', fileWith({ skipSources: ['fleets'] }), ...FAST];
    const stderr = expect.stringContaining('EC2 fleets (left out by skipSources)');
    expect(await aws.run(['prune', NAME, ...config])).toEqual({ code: 2, stdout: '', stderr });
  });

  test('prints nothing while a node group is updating to a version that could not be read', async () => {
    const aws = await serving(document);
    aws.intercept = ({ action }) => (action === 'ListUpdates' ? 'denied' : undefined);
    const stderr = expect.stringContaining('prod/apps is updating');
    expect(await aws.run(['prune', NAME, '--assume-no', 'nodegroups', ...FAST])).toEqual({
      code: 2,
      stdout: '',
      stderr,
    });
  });

  test('reads what groups used in the last 7 days, and reports a gap where it cannot', async () => {
    const now = Date.now();
    const updates = [versionUpdate(now - 30 * DAY, NAME, 2), versionUpdate(now - DAY, NAME, 6)];
    const aws = await serving(
      account(
        template(NAME, same(6)),
        nodegroup('prod/apps', { uses: [NAME, 6], updates }),
        group('web', { uses: [NAME, 6] }),
        pinned('web', 4, now - DAY),
      ),
    );
    expect(await aws.run(['prune', NAME, ...FAST])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(' 3 5 --'),
    });
    aws.intercept = ({ action }) => (action === 'LookupEvents' ? 'denied' : undefined);
    expect(await aws.run(['prune', NAME, ...FAST])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining(' 3 4 5 --'),
      stderr: expect.stringMatching(/Gap: .*LookupEvents/),
    });
  });

  test.each([
    [['--profile', 'staging'], {}, ' --profile staging', '444455556666'],
    [[], { AWS_PROFILE: 'staging' }, ' --profile staging', '444455556666'],
    [['--profile', 'staging', '--role-arn', 'arn:aws:iam::777788889999:role/a'], {}, '', '777788889999'],
  ])('with %j and %j ends its commands with "%s", and names the account', async (args, env, flags, id) => {
    const aws = await serving(account(template(NAME, same(3))));
    const AWS_CONFIG_FILE = fileWith(profiles({ staging: '444455556666' }), 'config');
    const { stdout, stderr } = await aws.run(['prune', NAME, ...args, ...FAST], { AWS_CONFIG_FILE, ...env });
    expect(stdout.split('--versions ')[1]).toBe(`2 --region us-east-2${flags}\n`);
    expect(stderr).toContain(`credentials for account ${id}`);
  });
});

describe('ltaudit prune --from', () => {
  const UserData = base64('#!/bin/sh\nexport DB_PASSWORD=Xk29fLq07zPwe\n');
  // Ten real changes, a day apart. Versions 3, 4 and 8 hold a credential, and 4 is in use.
  const writes = every(DAY, 10).map((at, index) => ({
    at,
    data: launchData({ ImageId: `ami-${index}`, ...([3, 4, 8].includes(index + 1) && { UserData }) }),
  }));
  const document = account(template(NAME, writes), HOLDERS.direct('web', 4));
  const prune = (args: string[], saved = document) =>
    ltaudit(['prune', NAME, ...args, '--from', '-'], { input: JSON.stringify(saved) });

  test.each([
    ['--keep-last 3', '2 3 5 6 7'],
    ['--older-than 4d', '2 3 5'],
    ['--older-than 2026-11-24', '2'],
    ['--with-secrets', '3 8'],
    ['--with-secrets --keep-last 3', '3'],
    ['--keep-last 7 --older-than 1d', '2 3'],
  ])('%s offers %s, and warns that real changes are lost', async (args, versions) => {
    const { code, stdout, stderr } = await prune(args.split(' '));
    expect([code, stdout.split('--versions ')[1]]).toEqual([0, `${versions} --region us-east-2\n`]);
    expect(stderr).toContain('These commands permanently delete real changes');
  });

  test('names the real changes, and the time that an age stands for', async () => {
    expect((await prune(['--older-than', '6min'])).stderr).toMatch(
      /before 2026-12-01 11:54 UTC.*in versions 2-3 and 5-9/s,
    );
  });

  test('says where a credential stays, and that deleting revokes none', async () => {
    expect((await prune(['--with-secrets'])).stderr).toMatch(/Rotate.*\n.*remains in version 4\b/);
  });

  test.each([
    [[], 'pass --keep-last'],
    [['--keep-last', '10'], 'No version of workers can be deleted'],
  ])('with %j prints nothing, and says why', async (args, message) => {
    expect(await prune(args)).toEqual({ code: 0, stdout: '', stderr: expect.stringContaining(message) });
  });

  test.each([
    ['Spot fleets (not in the saved input)', { SpotFleetRequestConfigs: undefined }],
    ['instance refreshes (not in the saved input)', { InstanceRefreshes: undefined }],
    ['lone instances (not in the saved input)', { Tags: undefined }],
    [
      'the version of instance i-1',
      { Tags: taggedInstance('i-1', [NAME, 2]).Tags.filter(({ Key }) => Key.endsWith('id')) },
    ],
    ['without CapturedAt', { CapturedAt: undefined }],
    ['has a NextToken', { NextToken: 'more' }],
  ])('refuses input that may lack a user: %s', async (message, changes) => {
    const stderr = expect.stringContaining(message);
    for (const args of [[], ['--keep-last', '3']])
      expect(await prune(args, { ...document, ...changes })).toEqual({ code: 2, stdout: '', stderr });
  });

  test('of versions alone prints nothing, until the option that its refusal gives is added', async () => {
    const { LaunchTemplateVersions } = template(NAME, same(4));
    const { code, stdout, stderr } = await prune([], { LaunchTemplateVersions });
    expect([code, stdout]).toEqual([2, '']);
    expect(await prune(stderr.match(/--assume-no .*/)[0].split(' '), { LaunchTemplateVersions })).toMatchObject({
      code: 0,
      stdout: `aws ec2 delete-launch-template-versions --launch-template-id ${templateId(NAME)} --versions 2 3\n`,
    });
  });

  test('keeps what was read of a kind that --assume-no names', async () => {
    expect((await prune(['--keep-last', '5', '--assume-no', 'groups'])).stdout).toContain('--versions 2 3 5 --');
  });

  test('says that version 1 keeps its credential', async () => {
    const first = account(template(NAME, [{ ...writes[2], at: NOW - 20 * DAY }, writes[0]], { defaultVersion: 2 }));
    expect(await prune(['--with-secrets'], first)).toEqual({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('remains in version 1, which prune always keeps'),
    });
  });

  test('keeps the newest version when a loop wrote on after the template was saved', async () => {
    const saved = { ...template(NAME, same(6)), LaunchTemplates: template(NAME, same(4)).LaunchTemplates };
    expect((await prune([], account(saved))).stdout).toMatch(/--versions 2 3 5 --region/);
  });

  test.each(['--keep-last=', '--keep-last=-1', '--keep-last=2.5', '--older-than=30', '--assume-no=fleet'])(
    'refuses %s',
    async (flag) => {
      expect(await prune([flag])).toMatchObject({ code: 2, stdout: '' });
    },
  );
});
