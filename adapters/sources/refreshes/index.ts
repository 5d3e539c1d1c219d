/** Instance refreshes take a call for each group, so they are remembered, and read again only when that is due. */
import { paginateDescribeInstanceRefreshes } from '@aws-sdk/client-auto-scaling';
import pLimit from 'p-limit';
import { type Group, isUnderway, type Refresh } from '../../../core/model/inventory';
import { isEksGroup } from '../../../core/model/resources';
import type { Context } from '../../../core/usage/context';
import { hashValue } from '../../../core/util/hash';
import { HOUR } from '../../../core/util/time';
import { collect, unlessGone } from '../../aws/client';
import type { Kind } from '../../aws/memory/memory';
import { asHistory } from '../common/distinct';
import { readWhenDue } from '../common/schedule';
import { type GroupRefreshes, idOrName, type Job, type SourceAdapter } from '../source';
import { refreshRecord, writeRefreshes } from './record';

interface RefreshLog {
  format: 2;
  /** The group as it was then. A new group of that name, or a new version in it, calls for a new read. */
  setup: string;
  readAt: number;
  isUnderway: boolean;
  refreshes: Refresh[];
}

export const REFRESHES: Kind<RefreshLog> = {
  name: 'refreshes',
  scheme: '1',
  // Entries without `format` hashed a mixed policy in another way, and dated a refresh that never started by its end.
  migrate: (log) =>
    log.format || log.refreshes.every(({ status, desired }) => status === 'Successful' && desired && !desired.policy)
      ? log
      : undefined,
};
const RECHECK_CALLS = 12;

const setupHash = ({ arn, references }: Group): string => hashValue([arn, references]);

async function fetchLog(group: Group, earlier: RefreshLog | undefined, job: Job<GroupRefreshes>): Promise<RefreshLog> {
  const { autoscaling, memory, now } = job.scan;
  const input = { AutoScalingGroupName: group.name, MaxRecords: 100 };
  const pages = paginateDescribeInstanceRefreshes({ client: autoscaling }, input);
  const records = await collect(pages, (page) => page.InstanceRefreshes).catch(unlessGone);
  const found = job.parse(refreshRecord, records).map(({ refresh }) => refresh);
  function dated(refresh: Refresh): Refresh {
    if (refresh.at !== undefined) return refresh;
    // One that had ended before any scan saw it may be weeks old.
    const isNew = memory.isKept && isUnderway(refresh);
    const firstSeenAt = earlier?.refreshes.find(({ id }) => id === refresh.id)?.firstSeenAt;
    return { ...refresh, firstSeenAt: firstSeenAt ?? (isNew ? now : undefined) };
  }
  const refreshes = asHistory(found.map(dated));
  return { format: 2, setup: setupHash(group), readAt: now, isUnderway: found.some(isUnderway), refreshes };
}

/** It is due when it is new or has changed, has a refresh underway, or may have started one. */
function isDue(group: Group, log: RefreshLog | undefined, context?: Context): boolean {
  if (log?.setup !== setupHash(group) || log.isUnderway) return true;
  if (!context) return false;
  const started = context.succeeded(group.name, 'StartInstanceRefresh').at(-1)?.at ?? 0;
  // A refresh follows its version, so the group is watched for a while after one is written.
  const written = group.references.map((reference) => context.template(reference)?.versions.at(-1)?.at ?? 0);
  return Math.max(started, ...written.map((at) => at + HOUR / 2)) >= log.readAt;
}

async function read(job: Job<GroupRefreshes>): Promise<undefined> {
  const { memory, pacers } = job.scan;
  const only = job.only && new Set(job.only.map(idOrName));
  const groups = (await job.itemsOf('groups')).filter((group) => !isEksGroup(group) && (only?.has(group.name) ?? true));
  const logs = new Map(groups.map((group) => [group, memory.get(REFRESHES, group.name)]));
  async function readGroup(group: Group): Promise<void> {
    const log = await fetchLog(group, logs.get(group), job);
    logs.set(group, log);
    memory.set(REFRESHES, group.name, log);
  }
  await readWhenDue(groups, job, {
    isDue: (group, context) => isDue(group, logs.get(group), context),
    hintsFrom: ['versions', 'events'],
    readAt: (group) => logs.get(group)?.readAt ?? 0,
    dailyBudget: RECHECK_CALLS,
    async read(due) {
      pacers.autoscaling.expect(due.length);
      await pLimit(2).map(due, (group) => job.attempt(() => readGroup(group), { resource: group }));
    },
  });
  job.put([...logs].map(([{ name }, log]) => ({ name, refreshes: log?.refreshes ?? [] })));
}

export const refreshes: SourceAdapter<GroupRefreshes> = {
  read,
  load: (file) =>
    file.list('InstanceRefreshes', refreshRecord).map(({ group, refresh }) => ({ name: group, refreshes: [refresh] })),
  save: ({ groups }) => ({ InstanceRefreshes: groups.flatMap(writeRefreshes) }),
  merge: (copies) => ({ name: copies[0].name, refreshes: asHistory(copies.flatMap((copy) => copy.refreshes)) }),
};
