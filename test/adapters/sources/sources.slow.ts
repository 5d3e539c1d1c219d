import { Memory } from '../../../adapters/aws/memory/memory';
import { Scan } from '../../../adapters/aws/scan';
import { parseSettings } from '../../../adapters/config/file';
import { toSnapshot } from '../../../adapters/saved/snapshot';
import { LiveAccount } from '../../../adapters/sources/account';
import { evaluate } from '../../../core/evaluate';
import { FILTERED, LEFT_OUT, WHOLE } from '../../../core/model/read';
import { SKIPPABLE_SOURCES, SOURCES } from '../../../core/model/sources';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { findingsOf, inventoryOf } from '../../support/judge';
import { auditOf, callsTo, mapStore, serve, TARGET } from '../../support/live';
import * as records from '../../support/records';
import { variedAccount } from '../../support/varied-account';

const { ACCOUNT, NOW, account, activity, every, group, instances, launchData, template } = records;
const PERIOD = 15 * MINUTE;
const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const made = (aws) => aws.calls.map(({ service, action }) => `${service}:${action}`);

async function reading(aws, work) {
  const [settings, memory] = [parseSettings({ maxRate: 1e6 }), await Memory.open(TARGET)];
  const scan = new Scan({ target: TARGET, settings, memory, clock: () => NOW, connection: { endpoint: aws.endpoint } });
  const live = new LiveAccount(scan);
  await work(live).finally(() => scan.close());
  return live.inventory();
}

test.each([{}, { pageSize: 1, order: 'shuffled' }])(
  'every source reads live as it does saved, with %j',
  async (how) => {
    const { inventory, findings, gaps } = await auditOf(await serve(variedAccount(), how));
    const { reads, templates, nodegroups, activities, ...saved } = await inventoryOf(variedAccount());
    expect(gaps).toEqual([]);
    expect({ ...inventory, reads, templates, nodegroups, activities }).toEqual({
      reads,
      templates,
      nodegroups,
      activities,
      ...saved,
    });
    expect(inventory.activities.at(-1)).toEqual(activities.at(-1));
    expect(findings).toEqual(await findingsOf(variedAccount()));
    const { sightings } = evaluate(await inventoryOf(toSnapshot(inventory)), parseSettings({}));
    expect(sightings.map(({ finding }) => finding)).toEqual(findings);
  },
);

describe.each(SKIPPABLE_SOURCES)('%s', (source) => {
  const { actions } = SOURCES[source];

  test('left out makes no call and no gap', async () => {
    const aws = await serve(variedAccount());
    const { inventory, gaps } = await auditOf(aws, { config: { skipSources: [source] } });
    expect([made(aws).filter((call) => actions.includes(call)), gaps]).toEqual([[], []]);
    expect((await inventoryOf(toSnapshot(inventory))).reads[source]).toEqual(LEFT_OUT);
  });

  test('denied is a gap that names the permission, and raises nothing', async () => {
    const aws = await serve(variedAccount());
    aws.intercept = ({ service, action }) => (`${service}:${action}` === actions[0] ? 'denied' : undefined);
    const { findings, gaps } = await auditOf(aws);
    expect(gaps).toMatchObject([{ source, reason: 'denied', message: expect.stringContaining(actions[0]) }]);
    const truth = (await findingsOf(variedAccount())).map(({ id }) => id);
    expect(truth).toEqual(expect.arrayContaining(findings.map(({ id }) => id)));
  });
});

describe('what launches need', () => {
  const users = (count: number) =>
    range(count).map((index) => [
      template(`t${index}`, [{ at: NOW - 90 * DAY, data: launchData({ ImageId: `ami-${index}` }) }]),
      group(`g${index}`, { uses: [`t${index}`, 1], sizes: [0, 1, 0] }),
    ]);
  const asked = (aws, action) => callsTo(aws, action).map(({ params }) => params.Filters[0].Values);

  test('is asked about in batches, and only for versions in use', async () => {
    const aws = await serve(account(users(201), template('unused')));
    const { images } = (await auditOf(aws, { config: { skipSources: ['refreshes'] } })).inventory.reads;
    expect(asked(aws, 'DescribeImages').map((ids) => ids.length)).toEqual([199, 2]);
    expect(images).toMatchObject({ ...FILTERED, byKey: { 'ami-200': WHOLE } });
    expect(Object.keys(images.byKey)).toHaveLength(201);
  });

  test('is asked about hourly, but on every scan while it is new or missing', async () => {
    const [aws, store] = [await serve(account(users(2), records.image('ami-0'))), mapStore()];
    const askedAt = async (now) => {
      aws.calls.length = 0;
      await auditOf(aws, { now, store });
      return asked(aws, 'DescribeImages').flat();
    };
    await askedAt(NOW);
    expect(await askedAt(NOW + PERIOD)).toEqual(['ami-1']);
    aws.account = account(users(3));
    expect(await askedAt(NOW + 2 * PERIOD)).toEqual(['ami-1', 'ami-2']);
    expect(await askedAt(NOW + 3 * PERIOD)).toEqual([]);
    expect(await askedAt(NOW + HOUR)).toEqual(['ami-0', 'ami-1', 'ami-2']);
  });

  test('keeps the owner of a security group that has gone, until it is back', async () => {
    const [aws, store] = [await serve(account(users(1))), mapStore()];
    await auditOf(aws, { store });
    const secondAt = async (now, ...ids) => {
      aws.account = account(
        users(1),
        ids.map((id) => records.securityGroup(id)),
      );
      return (await auditOf(aws, { now, store })).inventory.securityGroups[1];
    };
    const second = { id: 'sg-02', name: 'name-of-sg-02', owner: ACCOUNT };
    expect(await secondAt(NOW + HOUR, 'sg-01')).toEqual({ ...second, isGone: true });
    expect(await secondAt(NOW + 3 * HOUR, 'sg-01')).toEqual({ ...second, isGone: true });
    expect(await secondAt(NOW + 3 * HOUR + PERIOD, 'sg-01', 'sg-02')).toEqual(second);
  });

  test.each(['DescribeLaunchTemplates', 'DescribeAutoScalingGroups'])(
    'still knows that owner after a scan that was denied %s',
    async (denied) => {
      const [aws, store] = [await serve(account(users(1))), mapStore()];
      await auditOf(aws, { store });
      aws.account = account(users(1), records.securityGroup('sg-01'));
      aws.intercept = ({ action }) => (action === denied ? 'denied' : undefined);
      await auditOf(aws, { now: NOW + HOUR, store });
      aws.intercept = undefined;
      const { inventory } = await auditOf(aws, { now: NOW + HOUR + PERIOD, store });
      expect(inventory.securityGroups.map(({ id, owner, isGone }) => [id, owner, isGone])).toEqual([
        ['sg-01', ACCOUNT, undefined],
        ['sg-02', ACCOUNT, true],
      ]);
    },
  );

  test('may have a name with wildcards, and one too long to ask about is not judged', async () => {
    const data = launchData({ KeyName: 'ops*?', SecurityGroups: ['x'.repeat(256)] });
    const aws = await serve(account(template('web', [{ at: NOW - DAY, data }]), group('web', { uses: ['web', 1] })));
    const { inventory, gaps } = await auditOf(aws);
    expect([asked(aws, 'DescribeKeyPairs'), gaps]).toEqual([[['ops\\*\\?']], []]);
    expect(Object.keys(inventory.reads.securityGroups.byKey)).toEqual(['sg-01', 'sg-02']);
  });

  test('is read afresh in one call for many, as their groups are', async () => {
    const aws = await serve(account(users(3), { Images: [] }));
    const { images, groups } = await reading(aws, async (live) => {
      await live.readAll();
      aws.calls.length = 0;
      aws.account = account(users(2));
      for (const [source, prefix] of [
        ['groups', 'g'],
        ['images', 'ami-'],
      ]) {
        const wanted = range(3).map((index) => ({ source, id: prefix + index }));
        expect(await live.reread(source, wanted)).toEqual(wanted);
      }
    });
    expect([images.length, groups.length, aws.calls.length]).toEqual([3, 2, 2]);
  });
});

describe('launch attempts', () => {
  const failures = (name, count) => every(MINUTE, count).map((at) => activity(name, at, { message: 'No.' }));
  const short = (name) => group(name, { sizes: [0, 2, 2], Instances: instances(1) });
  const askedOf = async (...parts) => {
    const aws = await serve(account(parts));
    const { inventory } = await auditOf(aws);
    const names = callsTo(aws, 'DescribeScalingActivities').map(({ params }) => params.AutoScalingGroupName ?? 'all');
    return { names, read: inventory.reads.activities };
  };

  test('are read for the region, and by name only for a group that lacks instances', async () => {
    const full = group('full', { sizes: [0, 2, 2], Instances: instances(2) });
    expect((await askedOf(full, group('off', { sizes: [0, 2, 0] }), short('short'))).names).toEqual(['all', 'short']);
  });

  test('are read for the whole region first where many do, unless the region is too busy to tell', async () => {
    const groups = ['a', 'b', 'c', 'd', 'e'].map(short);
    expect((await askedOf(groups, failures('c', 3))).names).toEqual(['all', 'c']);
    expect((await askedOf(groups, failures('c', 600))).names).toEqual([...Array(5).fill('all'), ...'abcccde']);
  });

  test('are read back to the last that worked, or marked as a part', async () => {
    const { names, read } = await askedOf(
      short('a'),
      failures('a', 400),
      activity('a', NOW - 90.5 * MINUTE),
      short('b'),
      failures('b', 400),
    );
    expect(names.filter((name) => name !== 'all')).toEqual([...'abbb']);
    expect(read.byKey).toMatchObject({ b: { why: 'sampled', exactSince: NOW - 299 * MINUTE } });
    expect(read.byKey.a.exactSince).toBeLessThan(NOW - 90 * MINUTE);
  });

  test('take a limited number of pages, and what is left unread is a gap', async () => {
    const many = Array.from({ length: 250 }, (_, index) => short(`group-${index}`));
    const aws = await serve(account(many, failures('group-0', 600)));
    const { gaps } = await auditOf(aws);
    expect(callsTo(aws, 'DescribeScalingActivities')).toHaveLength(200);
    expect(gaps).toMatchObject([{ source: 'activities', reason: 'truncated' }]);
  });

  test('stay within that number where the last group has more pages than are left', async () => {
    const many = Array.from({ length: 194 }, (_, index) => short(`group-${index}`));
    const { names, read } = await askedOf(many, short('last'), failures('last', 600));
    expect([names.length, names.at(-1), read.byKey.last.why]).toEqual([200, 'last', 'sampled']);
  });
});

describe('from earlier scans, a group', () => {
  const world = (latest, runs, refreshes = []) =>
    account(
      template(
        'web',
        every(DAY, latest, NOW - 30 * DAY).map((at) => ({ at })),
      ),
      group('web', { uses: ['web', '$Latest'], Instances: instances(2, ['web', runs]), refreshes }),
    );

  test('has its setups, which are written only when they change', async () => {
    const [aws, store] = [await serve(account()), mapStore()];
    const stored = [];
    let setups;
    for (const [index, next] of [world(1, 1), world(1, 1), world(2, 1), world(2, 2), world(2, 2)].entries()) {
      aws.account = next;
      [{ setups }] = (await auditOf(aws, { now: NOW + index * PERIOD, store })).inventory.groups;
      stored.push([...store.entries].find(([slot]) => slot.startsWith('setups.'))[1]);
    }
    const scans = ({ firstSeenAt, lastSeenAt }) => [firstSeenAt, lastSeenAt].map((at) => (at - NOW) / PERIOD);
    expect(
      setups.map((seen) => `${scans(seen)}: ${seen.launches[0].version} ${seen.runs.map(({ version }) => version)}`),
    ).toEqual(['0,1: 1 1', '2,2: 2 1', '3,4: 2 2']);
    expect(new Set(stored).size).toBe(3);
  });

  test('is not taken to have had its new subnets before the first of them', async () => {
    const launchTemplate = { launchTemplateId: records.templateId('web'), version: '2' };
    const request = { autoScalingGroupName: 'web', launchTemplate, vPCZoneIdentifier: 'subnet-new' };
    const moved = account(
      template('web', [{ at: NOW - 40 * DAY }, { at: NOW - 2 * DAY }]),
      group('web', { uses: ['web', 2], VPCZoneIdentifier: 'subnet-new', refreshes: [{ at: NOW - DAY }] }),
      records.event('UpdateAutoScalingGroup', NOW - DAY - MINUTE, { request }),
    );
    const { findings } = await auditOf(await serve(moved), { store: mapStore() });
    expect(findings.map(({ rule }) => rule)).toEqual(['noop-versions']);
  });

  test('knows since when a refresh has been waiting to start', async () => {
    const waiting = world(1, 1, [
      { id: 'new', status: 'Pending' },
      { id: 'old', status: 'Failed' },
    ]);
    const [aws, store] = [await serve(waiting), mapStore()];
    await auditOf(aws, { store });
    const [{ refreshes }] = (await auditOf(aws, { now: NOW + HOUR, store })).inventory.groups;
    expect(refreshes.map(({ firstSeenAt }) => firstSeenAt)).toEqual([NOW, undefined]);
  });
});

describe('reading a part', () => {
  test('the users are of every kind, and come without their histories', async () => {
    const { reads, fleets, spotFleets, computeEnvironments } = await reading(await serve(variedAccount()), (live) =>
      live.readUsers(),
    );
    expect([fleets.length, spotFleets.length, computeEnvironments.length]).toEqual([1, 2, 1]);
    expect(reads).toMatchObject({ groups: WHOLE, nodegroups: WHOLE, fleets: WHOLE, refreshes: { extent: 'none' } });
  });

  test('one group comes with its refreshes, attempts, template and needs', async () => {
    const aws = await serve(account(variedAccount(), group('other'), template('other')));
    expect(await reading(aws, (live) => live.readGroup('web'))).toMatchObject({
      groups: [{ name: 'web', refreshes: { length: 2 } }],
      templates: [{ name: 'web' }],
      activities: { length: 3 },
      keyPairs: [{ name: 'ops' }],
      nodegroups: [],
    });
  });

  test("one node group comes with its updates, and its own group's attempts", async () => {
    const world = variedAccount();
    const [{ name }] = world.Nodegroups[0].nodegroup.resources.autoScalingGroups;
    const aws = await serve(account(world, group(name), activity(name, NOW)));
    expect(await reading(aws, (live) => live.readNodegroup('prod/web'))).toMatchObject({
      nodegroups: [{ updates: { length: 1 } }],
      groups: [{ name }],
      activities: [{ group: name }],
      images: { length: 1 },
    });
  });
});
