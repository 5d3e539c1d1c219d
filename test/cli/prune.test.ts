import fc from 'fast-check';
import { split } from 'shlex';
import { parseSettings } from '../../adapters/config/file';
import { prunable } from '../../core/queries/prunable';
import { Context } from '../../core/usage/context';
import { DAY, MINUTE } from '../../core/util/time';
import { fileWith } from '../adapters/saved/folder';
import { ltaudit } from '../support/cli';
import { inventoryOf } from '../support/judge';
import {
  account,
  base64,
  computeEnvironment,
  every,
  fleet,
  group,
  instances,
  launchData,
  mixedPolicy,
  NOW,
  nodegroup,
  reference,
  spotFleet,
  template,
  templateId,
  versionUpdate,
} from '../support/records';
import { FAST, serving } from './run';

const NAME = 'workers';
const same = (count: number) => every(MINUTE, count).map((at) => ({ at }));

async function prunableIn(document, choice = {}) {
  const context = new Context(await inventoryOf(document), parseSettings({}));
  return prunable(context.template({ name: NAME }), context, choice);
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
  batch: (name, number) => computeEnvironment(name, { uses: [NAME, number] }),
  batchOverride: (name, number) => computeEnvironment(name, { uses: ['other'], overrides: [[NAME, number]] }),
  update: (name, number) =>
    nodegroup(`prod/${name}`, {
      uses: [NAME, '$Default'],
      updates: [versionUpdate(NOW, NAME, number, { status: 'InProgress' })],
    }),
};

test('offers exactly what is chosen and is not the default, the latest, in use, running or rolled to', async () => {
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
        const needed = [number, pick(chosen), ...held.map(([, index]) => pick(index))];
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

test("refuses EKS's own copy", async () => {
  const copy = template('eks-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f', same(3), {
    tags: { 'eks:nodegroup-name': 'apps' },
  });
  const context = new Context(await inventoryOf(account(copy)), parseSettings({}));
  expect(() => prunable(context.inventory.templates[0], context)).toThrow('belongs to EKS');
});

describe('ltaudit prune', () => {
  const updates = [versionUpdate(NOW, NAME, 30, { status: 'InProgress' })];
  const document = account(
    template(NAME, same(450), { defaultVersion: 5 }),
    HOLDERS.direct('web', 10),
    HOLDERS.refresh('api', 20),
    ['pendingRefresh', 'instances', 'fleet', 'spotFleet', 'batch'].map((kind, index) =>
      HOLDERS[kind](kind, 41 + index),
    ),
    nodegroup('prod/apps', { uses: [NAME, 5], status: 'UPDATING', updates }),
  );

  test('prints commands of 200 versions at most, warns, and only reads', async () => {
    const aws = await serving(document);
    const { code, stdout, stderr } = await aws.run(['prune', NAME, ...FAST]);
    const commands = stdout.trimEnd().split('\n').map(split);
    const start = `aws ec2 delete-launch-template-versions --region us-east-2 --launch-template-id ${templateId(NAME)} --versions`;
    const batches = commands.map((words) => words.slice(8).map(Number));
    expect(code).toBe(0);
    expect(commands.map((words) => words.slice(0, 8).join(' '))).toEqual([start, start, start]);
    expect(batches.map((batch) => batch.length)).toEqual([200, 200, 39]);
    const all = Array.from({ length: 450 }, (_, index) => index + 1);
    expect(all.filter((number) => !batches.flat().includes(number))).toEqual([
      1, 5, 10, 20, 30, 41, 42, 43, 44, 45, 450,
    ]);
    expect(stderr).toMatch(/Warning: .*CloudFormation/s);
    expect(aws.calls.filter(({ action }) => !/^(Describe|List|Get)/.test(action))).toEqual([]);
  });

  test('prints nothing after an incomplete read', async () => {
    const aws = await serving(document);
    aws.intercept = ({ action }) => (action === 'DescribeInstanceRefreshes' ? 'denied' : undefined);
    const stderr = expect.stringMatching(/Nothing can safely be deleted.*DescribeInstanceRefreshes was denied/s);
    expect(await aws.run(['prune', NAME, ...FAST])).toEqual({ code: 2, stdout: '', stderr });
  });

  test.each(['DescribeFleets', 'DescribeSpotFleetRequests', 'DescribeComputeEnvironments'])(
    'with %s denied, offers no-ops with a warning, and no real change',
    async (denied) => {
      const aws = await serving(account(template(NAME, same(4))));
      aws.intercept = ({ action }) => (action === denied ? 'denied' : undefined);
      expect(await aws.run(['prune', NAME, ...FAST])).toEqual({
        code: 3,
        stdout: expect.stringMatching(/--versions 2 3\n$/),
        stderr: expect.stringMatching(/^Warning: .* \(could not be read\)/m),
      });
      const stderr = expect.stringContaining(`${denied} was denied`);
      expect(await aws.run(['prune', NAME, '--keep-last', '1', ...FAST])).toEqual({ code: 2, stdout: '', stderr });
    },
  );

  test('offers no real change when a kind of user is left out', async () => {
    const aws = await serving(account(template(NAME, same(4))));
    const config = ['--config', fileWith({ skipSources: ['fleets'] }), ...FAST];
    const stderr = expect.stringContaining('EC2 fleets (left out by skipSources)');
    expect(await aws.run(['prune', NAME, ...config])).toMatchObject({ code: 0, stderr });
    expect(await aws.run(['prune', NAME, '--with-secrets', ...config])).toEqual({ code: 2, stdout: '', stderr });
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
  ])('%s offers %s, and says that real history would go', async (args, versions) => {
    const { code, stdout, stderr } = await prune(args.split(' '));
    expect([code, stdout.split('--versions ')[1]]).toEqual([0, `${versions}\n`]);
    expect(stderr).toContain('Real history would go');
  });

  test('names the real changes, and the time that an age stands for', async () => {
    expect((await prune(['--older-than', '6min'])).stderr).toMatch(
      /before 2026-12-01 11:54 UTC.*of versions 2-3 and 5-9/s,
    );
  });

  test('says where a credential stays, and that deleting revokes none', async () => {
    expect((await prune(['--with-secrets'])).stderr).toMatch(/Rotate.*\n.*stays in version 4\./);
  });

  test.each([
    [[], 'pass --keep-last'],
    [['--keep-last', '10'], 'No version of workers can go'],
  ])('with %j prints nothing, and says why', async (args, message) => {
    expect(await prune(args)).toEqual({ code: 0, stdout: '', stderr: expect.stringContaining(message) });
  });

  test.each([
    ['Spot fleets (not in the saved input)', { SpotFleetRequestConfigs: undefined }],
    ['instance refreshes (not in the saved input)', { InstanceRefreshes: undefined }],
    ['without CapturedAt', { CapturedAt: undefined }],
    ['has a NextToken', { NextToken: 'more' }],
  ])('refuses input that may lack a user: %s', async (message, changes) => {
    const stderr = expect.stringContaining(message);
    expect(await prune(['--keep-last', '3'], { ...document, ...changes })).toEqual({ code: 2, stdout: '', stderr });
  });

  test('of versions alone offers no-ops, with no region that it does not know, and warns of every user', async () => {
    const { LaunchTemplateVersions } = template(NAME, same(4));
    expect(await prune([], { LaunchTemplateVersions })).toEqual({
      code: 0,
      stdout: `aws ec2 delete-launch-template-versions --launch-template-id ${templateId(NAME)} --versions 2 3\n`,
      stderr: expect.stringMatching(/node groups, Auto Scaling groups, .* \(not in the saved input\)/),
    });
  });

  test('keeps the newest version when a loop wrote on after the template was saved', async () => {
    const saved = { ...template(NAME, same(6)), LaunchTemplates: template(NAME, same(4)).LaunchTemplates };
    expect((await prune([], saved)).stdout).toMatch(/--versions 2 3 5\n$/);
  });

  test.each(['--keep-last=', '--keep-last=-1', '--keep-last=2.5', '--older-than=30'])('refuses %s', async (flag) => {
    expect(await prune([flag])).toMatchObject({ code: 2, stdout: '' });
  });
});
