import { paginateDescribeInstanceRefreshes } from '@aws-sdk/client-auto-scaling';
import pLimit from 'p-limit';
import { byTime, type Group, isUnderway, type Refresh } from '../../core/model/inventory';
import { isEksGroup } from '../../core/model/resources';
import type { Context } from '../../core/usage/context';
import { hashValue } from '../../core/util/hash';
import { HOUR } from '../../core/util/time';
import { refreshRecord } from '../records/groups';
import { unlessGone } from './client';
import type { Kind } from './memory/memory';
import { dailyRechecks } from './rechecks';
import type { Scan } from './scan';

interface RefreshLog {
  format?: 2;
  /** The group as it was then. A new group of that name, or a new version in it, calls for a new read. */
  setup: string;
  readAt: number;
  isUnderway: boolean;
  refreshes: Refresh[];
}

export const REFRESHES: Kind<RefreshLog> = { name: 'refreshes', scheme: '1' };
const RECHECK_CALLS = 12;

const setupHash = ({ arn, references }: Group): string => hashValue([arn, references]);

/** Entries without `format` hashed a mixed policy in another way, and dated a refresh that never started by its end. */
const isUpToDate = ({ format, refreshes }: RefreshLog): boolean =>
  format === 2 || refreshes.every(({ status, desired }) => status === 'Successful' && desired && !desired.policy);

async function fetchRefreshes(group: Group, earlier: RefreshLog | undefined, scan: Scan): Promise<RefreshLog> {
  const found: Refresh[] = [];
  try {
    const input = { AutoScalingGroupName: group.name, MaxRecords: 100 };
    for await (const page of paginateDescribeInstanceRefreshes({ client: scan.autoscaling }, input)) {
      found.push(...(page.InstanceRefreshes ?? []).map((record) => refreshRecord.parse(record).refresh));
    }
  } catch (error) {
    unlessGone(error);
  }
  function dated(refresh: Refresh): Refresh {
    if (refresh.at !== undefined) return refresh;
    // One that had ended before any scan saw it may be weeks old.
    const isNew = scan.memory.isKept && isUnderway(refresh);
    const firstSeenAt = earlier?.refreshes.find(({ id }) => id === refresh.id)?.firstSeenAt;
    return { ...refresh, firstSeenAt: firstSeenAt ?? (isNew ? scan.now : undefined) };
  }
  const refreshes = [...new Map(found.map((refresh) => [refresh.id, dated(refresh)])).values()].sort(byTime);
  return { format: 2, setup: setupHash(group), readAt: scan.now, isUnderway: found.some(isUnderway), refreshes };
}

/** When a refresh of each group may last have started: CloudTrail shows the call, or its template gained a version. */
export const mayHaveRefreshedAt =
  (context: Context) =>
  ({ name, references }: Group): number => {
    const started = context.succeeded(name, 'StartInstanceRefresh').at(-1)?.at ?? 0;
    // A refresh follows its version, so the group is watched for a while.
    const versions = references.map((reference) => (context.template(reference)?.versions.at(-1)?.at ?? 0) + HOUR / 2);
    return Math.max(started, ...versions);
  };

/**
 * Adds the groups' instance refreshes. That takes a call for each group, so a group is read only when it is new or has
 * changed, has a refresh underway, may have started one, or was last read a day ago.
 *
 * `hints` is what `mayHaveRefreshedAt` gives. It is a promise because CloudTrail and the templates are still being
 * read; the groups that are due anyway are read meanwhile. Without it, every group is read.
 */
export async function readRefreshes(
  groups: Group[],
  scan: Scan,
  hints?: Promise<(group: Group) => number>,
): Promise<Group[]> {
  if (scan.skips('refreshes')) return groups;
  const own = groups.filter((group) => !isEksGroup(group));
  const remembered = (group: Group) => [scan.memory.get(REFRESHES, group.name)].find((log) => log && isUpToDate(log));
  const logs = new Map(own.map((group) => [group, remembered(group)]));
  const readAt = (group: Group) => logs.get(group)?.readAt ?? 0;

  async function read(due: Group[]): Promise<void> {
    scan.pacers.autoscaling.expect(due.length);
    await pLimit(2).map(due, (group) => {
      const resource = { id: group.name, name: group.name };
      return scan.gaps.attempt(
        { source: 'refreshes', action: 'autoscaling:DescribeInstanceRefreshes', resource },
        async () => {
          const log = await fetchRefreshes(group, logs.get(group), scan);
          logs.set(group, log);
          scan.memory.set(REFRESHES, group.name, log);
        },
      );
    });
  }

  const isSettled = (group: Group) => logs.get(group)?.setup === setupHash(group) && !logs.get(group)?.isUnderway;
  const settled = own.filter(isSettled);
  await read(own.filter((group) => !isSettled(group)));
  const { overdue, early } = dailyRechecks(settled, { checkedAt: readAt, calls: () => 1, budget: RECHECK_CALLS }, scan);
  const hintedAt = await hints;
  const hinted = settled.filter((group) => !hintedAt || hintedAt(group) >= readAt(group));
  await read([...new Set([...hinted, ...overdue, ...early.slice(0, Math.max(RECHECK_CALLS - overdue.length, 0))])]);
  return groups.map((group) => ({ ...group, refreshes: logs.get(group)?.refreshes ?? [] }));
}
