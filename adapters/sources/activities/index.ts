import { type DescribeScalingActivitiesType, paginateDescribeScalingActivities } from '@aws-sdk/client-auto-scaling';
import { type Activity, byTime, type Group } from '../../../core/model/inventory';
import { FILTERED, type Read, type SourceRead, sampled, WHOLE } from '../../../core/model/read';
import { batchEnvironmentName } from '../../../core/model/resources';
import { capacityInService, launchSuspension } from '../../../core/usage/groups';
import { DAY, iso } from '../../../core/util/time';
import { unlessGone } from '../../aws/client';
import { newestCopy } from '../common/distinct';
import { savedList } from '../common/saved-list';
import { idOrName, type Job, type SourceAdapter } from '../source';
import { activityRecord, writeActivity } from './record';

const hasEnded = ({ status }: Activity): boolean => /^(Successful|Failed|Cancelled)$/.test(status);

/** A group that has all that it wants in service has no trouble launching, whatever its activities say. */
const mayBeShort = (group: Group): boolean =>
  (capacityInService(group) ?? 0) < (group.sizes?.desired ?? Number.POSITIVE_INFINITY) && !batchEnvironmentName(group);

/** Up to this many groups are simply asked one by one. */
const FEW_GROUPS = 4;
const REGION_PAGES = 5;
const GROUP_PAGES = 3;

/** Newest first, until `isEnough` holds for a page. `isCut` says that the pages ran out before that. */
async function fetchAttempts(
  { scan, parse }: Job<Activity>,
  input: DescribeScalingActivitiesType,
  pages: number,
  isEnough: (attempt: Activity) => boolean = () => false,
): Promise<{ found: Activity[]; isCut: boolean }> {
  const found: Activity[] = [];
  let left = pages;
  for await (const page of paginateDescribeScalingActivities(
    { client: scan.autoscaling },
    { ...input, MaxRecords: 100 },
  )) {
    found.push(...parse(activityRecord, page.Activities));
    if (found.some(isEnough)) break;
    left -= 1;
    if (left === 0) return { found, isCut: Boolean(page.NextToken) };
  }
  return { found, isCut: false };
}

/** The groups that may be failing to launch. Where those are many, the region's last day may clear most in one call. */
async function groupsToAsk(job: Job<Activity>): Promise<string[]> {
  let groups = (await job.itemsOf('groups')).filter(mayBeShort);
  if (groups.length > FEW_GROUPS) {
    const Filters = [{ Name: 'StartTimeLowerBound', Values: [iso(job.scan.now - DAY)] }];
    // This only saves calls, and AWS may time out on it. A lasting failure shows when the groups are asked.
    const region = await fetchAttempts(job, { Filters }, REGION_PAGES).catch(() => undefined);
    const failing = new Set(
      region?.found
        .filter(({ kind, status }) => kind === 'launch' && status !== 'Successful')
        .map(({ group }) => group),
    );
    if (region && !region.isCut) groups = groups.filter((group) => failing.has(group.name) || launchSuspension(group));
  }
  return groups.map(({ name }) => name);
}

/** Each group's attempts, back to the last one that worked. */
async function read(job: Job<Activity>): Promise<SourceRead> {
  const names = job.only?.map(idOrName) ?? (await groupsToAsk(job));
  const byKey = new Map<string, Read>();
  async function readGroup(name: string): Promise<void> {
    const hasWorked = ({ kind, status }: Activity) => kind === 'launch' && status === 'Successful';
    const { found, isCut } = await fetchAttempts(job, { AutoScalingGroupName: name }, GROUP_PAGES, hasWorked);
    job.put(found);
    byKey.set(name, isCut ? sampled(Math.min(job.scan.now, ...found.map(({ at }) => at))) : WHOLE);
  }
  job.scan.pacers.autoscaling.expect(names.length);
  for (const name of names) await job.attempt(() => readGroup(name).catch(unlessGone));
  return { ...FILTERED, byKey: Object.fromEntries(byKey) };
}

export const activities: SourceAdapter<Activity> = {
  read,
  ...savedList('activities', activityRecord, writeActivity),
  key: ({ id }) => id,
  merge: newestCopy((activity) => Number(hasEnded(activity))),
  order: byTime,
};
