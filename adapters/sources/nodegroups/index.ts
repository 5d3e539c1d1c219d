import { DescribeNodegroupCommand, paginateListClusters, paginateListNodegroups } from '@aws-sdk/client-eks';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Nodegroup } from '../../../core/model/inventory';
import { unlessGone } from '../../aws/client';
import type { Kind } from '../../aws/memory/memory';
import { newestCopy } from '../common/distinct';
import { idOrName, type Job, type SourceAdapter } from '../source';
import { UPDATES } from '../updates/listing';
import { writeHistory } from '../updates/record';
import { nodegroupRecord, writeNodegroup } from './record';

/** The node groups that scans had no time for, in the order in which they get their turn. */
const BACKLOG: Kind<string[]> = { name: 'backlog', scheme: '1' };

async function describe(names: string[], job: Job<Nodegroup>): Promise<void> {
  const { eks, pacers } = job.scan;
  async function describeOne(name: string): Promise<void> {
    const [clusterName, nodegroupName] = name.split('/');
    const answer = await eks.send(new DescribeNodegroupCommand({ clusterName, nodegroupName })).catch(unlessGone);
    if (answer) job.put(job.parse(nodegroupRecord, [answer.nodegroup]));
    else job.items.delete(name);
  }
  pacers.eks.expect(names.length);
  await pLimit(4).map(names, (name) => job.attempt(() => describeOne(name), { action: 'eks:DescribeNodegroup' }));
}

/** Every cluster's node groups, as `cluster/group`. */
async function listNames({ scan: { eks, memory }, attempt }: Job<Nodegroup>): Promise<Set<string>> {
  const clusters = new Set<string>();
  const names = new Set<string>();
  const hasClusters = await attempt(async () => {
    for await (const page of paginateListClusters({ client: eks }, { maxResults: 100 })) {
      for (const cluster of page.clusters ?? []) clusters.add(cluster);
    }
  });
  const list = async (clusterName: string) => {
    for await (const page of paginateListNodegroups({ client: eks }, { clusterName, maxResults: 100 })) {
      for (const name of page.nodegroups ?? []) names.add(`${clusterName}/${name}`);
    }
  };
  const results = await pLimit(4).map(clusters, (cluster) =>
    attempt(() => list(cluster).catch(unlessGone), { action: 'eks:ListNodegroups' }),
  );
  if (hasClusters && results.every(Boolean)) memory.keepOnly(UPDATES, [...names]);
  return names;
}

/** Those of `names` that were not described, or whose updates were cut short by the deadline. */
function unfinished(names: string[], { scan, items }: Job<Nodegroup>): string[] {
  const gaps = scan.gaps.list().filter(({ source, reason }) => source === 'updates' && reason === 'out-of-time');
  const cutShort = new Set(gaps.flatMap(({ resources = [] }) => resources));
  return names.filter((name) => !items.has(name) || cutShort.has(name));
}

/** The node groups that earlier scans had no time for come first, each with its updates. */
async function readAll(job: Job<Nodegroup>): Promise<void> {
  const { scan } = job;
  const names = await listNames(job);
  const wereListedInTime = !scan.signal.aborted;
  const backlog = new Set(scan.memory.get(BACKLOG, '')?.filter((name) => names.has(name)));
  const begun = new Set<string>();
  await pLimit(2).map(backlog, async (name) => {
    if (!scan.signal.aborted) begun.add(name);
    await describe([name], job);
    await job.read('updates', [{ name }]);
  });
  const others = [...names].filter((name) => !backlog.has(name));
  await describe(others, job);

  // One that had its turn goes to the back, so that a history too long for any scan blocks no other.
  const queue = [...[...backlog].filter((name) => !begun.has(name)), ...others, ...begun];
  job.afterwards(async () => {
    if (!scan.signal.aborted) scan.memory.keepOnly(BACKLOG, []);
    else if (wereListedInTime) scan.memory.set(BACKLOG, '', unfinished(queue, job));
  });
}

const entry = z.object({ nodegroup: nodegroupRecord }).transform(({ nodegroup }) => nodegroup);

export const nodegroups: SourceAdapter<Nodegroup> = {
  async read(job) {
    await (job.only ? describe(job.only.map(idOrName), job) : readAll(job));
  },
  load: (file) => [file.one('nodegroup', nodegroupRecord) ?? [], file.list('Nodegroups', entry)].flat(),
  save: (inventory) => ({
    Nodegroups: inventory.nodegroups.map((one) => ({ nodegroup: writeNodegroup(one), ...writeHistory(one) })),
  }),
  merge: newestCopy(({ modifiedAt = 0 }) => modifiedAt),
};
