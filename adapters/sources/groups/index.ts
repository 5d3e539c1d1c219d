import { paginateDescribeAutoScalingGroups } from '@aws-sdk/client-auto-scaling';
import { chunk, difference } from 'es-toolkit';
import type { Group } from '../../../core/model/inventory';
import { newestCopy } from '../common/distinct';
import { savedList } from '../common/saved-list';
import { REFRESHES } from '../refreshes';
import { idOrName, type Job, type SourceAdapter } from '../source';
import { groupRecord, writeGroup } from './record';
import { trackSetups } from './setups';

const NAMES_IN_A_CALL = 50;

/** Reads the groups of these names, or all, and gives the names that it found. */
async function describe(AutoScalingGroupNames: string[] | undefined, job: Job<Group>): Promise<string[]> {
  const found: string[] = [];
  const input = { AutoScalingGroupNames, MaxRecords: 100 };
  for await (const page of paginateDescribeAutoScalingGroups({ client: job.scan.autoscaling }, input)) {
    const listed = job.parse(groupRecord, page.AutoScalingGroups);
    job.put(listed.map((group) => ({ ...group, setups: job.items.get(group.name)?.setups })));
    found.push(...listed.map(({ name }) => name));
  }
  return found;
}

async function read(job: Job<Group>): Promise<undefined> {
  const { scan, only, items } = job;
  for (const names of chunk(only?.map(idOrName) ?? [], NAMES_IN_A_CALL)) {
    await job.attempt(async () => {
      for (const gone of difference(names, await describe(names, job))) items.delete(gone);
    });
  }
  if (only) return;
  await job.attempt(async () => scan.memory.keepOnly(REFRESHES, await describe(undefined, job)));
  job.afterwards(async () => {
    if (!scan.memory.isKept) return;
    const setups = trackSetups(await job.context(), scan);
    job.put([...items.values()].map((group) => ({ ...group, setups: setups.get(group.name) })));
  });
}

export const groups: SourceAdapter<Group> = {
  read,
  ...savedList('groups', groupRecord, writeGroup),
  merge: newestCopy(({ createdAt = 0 }) => createdAt),
};
