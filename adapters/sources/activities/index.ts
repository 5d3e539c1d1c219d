import { union } from 'es-toolkit';
import { CHURN_WINDOW, earlyEnds, leftSettledVersionAt } from '../../../core/history/churn';
import { kindOfEnd, lifetimes, PROVEN_AFTER } from '../../../core/history/lifetimes';
import { windowMs } from '../../../core/history/loops';
import { type Activity, byTime, type Group, type Inventory } from '../../../core/model/inventory';
import { FILTERED, type SourceRead, sampled, sampleIn } from '../../../core/model/read';
import { batchEnvironmentName } from '../../../core/model/resources';
import type { Context } from '../../../core/usage/context';
import { capacityInService, hasEnded, launchSuspension } from '../../../core/usage/groups';
import { groupBy } from '../../../core/util/collections';
import { formatTime } from '../../../core/util/text';
import { DAY, iso } from '../../../core/util/time';
import type { Kind } from '../../aws/memory/memory';
import { newestCopy } from '../common/distinct';
import { savedList } from '../common/saved-list';
import { idOrName, type Job, type SourceAdapter } from '../source';
import { ActivityReader, hasLaunched, PAGES } from './reader';
import { activityRecord, writeActivity } from './record';
import { ResizeLog } from './resizes';

/** Up to this many groups that are short of instances are simply asked one by one. */
const FEW_GROUPS = 4;
/** Far enough back to have the launch of every instance whose end counts as churn. */
const RECENT = CHURN_WINDOW + PROVEN_AFTER;

/** The groups whose instances were dying young at the last scan. A busy region's pages might not show them again. */
const CHURNING: Kind<string[]> = { name: 'churning', scheme: '1' };

/** The key under which the region's own read is noted. No group can have this name. */
const WHOLE_REGION = '';

/** A group that has all that it wants in service has no trouble launching, whatever its activities say. */
const mayBeShort = (group: Group): boolean =>
  (capacityInService(group) ?? 0) < (group.sizes?.desired ?? Number.POSITIVE_INFINITY);

interface RegionRead {
  byGroup: Map<string, Activity[]>;
  /** It holds every activity since this time. */
  since: number;
}

/** A group may be failing unless the region's pages show that its newest launch worked, or no attempt for a day. */
function mayBeFailing(group: Group, { byGroup, since }: RegionRead, now: number): boolean {
  const newest = byGroup
    .get(group.name)
    ?.filter(({ kind }) => kind === 'launch')
    .sort(byTime)
    .at(-1);
  return launchSuspension(group) !== undefined || (newest ? !hasLaunched(newest) : since > now - DAY);
}

/** How far back to read a group to judge the instances that health checks ended. Nothing if it need not be asked. */
function churnSince(name: string, region: RegionRead, wasChurning: boolean, context: Context): number | undefined {
  const { now, thresholds } = context;
  const ends = (region.byGroup.get(name) ?? []).filter(({ at }) => at >= now - CHURN_WINDOW).map(kindOfEnd);
  const isCut = region.since > now - RECENT;
  const isLikely = (kind: string) => ends.filter((end) => end === kind).length >= (isCut ? 1 : thresholds.loopCount);
  const movedAt =
    isLikely('unclear') || wasChurning ? leftSettledVersionAt(context.groupOrOwner(name), context) : undefined;
  if (movedAt !== undefined && now - movedAt <= windowMs(context)) return movedAt - DAY;
  return isLikely('fault') || wasChurning ? now - DAY : undefined;
}

/**
 * The region's last hours take a call or a few. Only the groups that these do not settle are asked by name: those that
 * may be failing to launch, those whose instances die young, and those that were deployed to since the last look.
 */
async function readRegion(reader: ActivityReader, job: Job<Activity>): Promise<void> {
  const { now, memory } = job.scan;
  const context = await job.context();
  const groups = context.inventory.groups.filter((group) => !group.operator && !batchEnvironmentName(group));
  if (groups.length === 0) return;
  const short = groups.filter(mayBeShort);
  const start = now - (short.length > FEW_GROUPS ? DAY : RECENT);
  const region: RegionRead = { byGroup: new Map(), since: now };
  await job.attempt(async () => {
    const Filters = [{ Name: 'StartTimeLowerBound', Values: [iso(start)] }];
    const { found, reached } = await reader.fetch({ Filters }, PAGES.region);
    region.byGroup = groupBy(found, ({ group }) => group);
    region.since = reached ?? start;
    if (region.since > now - RECENT) reader.byKey[WHOLE_REGION] = sampled(region.since);
  });

  const wasChurning = memory.get(CHURNING, '') ?? [];
  const churn = groups.flatMap(({ name }) => {
    const since = churnSince(name, region, wasChurning.includes(name), context);
    return since === undefined ? [] : [{ name, since }];
  });
  const resizes = new ResizeLog(groups, region.since, context, memory);
  const failing = short
    .filter((group) => mayBeFailing(group, region, now))
    .map(({ name }) => ({ name, since: now, isShort: true }));
  const answered = await reader.askAll([...failing, ...churn, ...resizes.questions()]);

  job.put(resizes.remembered().filter(({ id }) => !job.items.has(id)));
  const all = groupBy([...job.items.values()].sort(byTime), ({ group }) => group);
  resizes.remember(all, answered);
  const isDyingYoung = (name: string) =>
    earlyEnds(lifetimes(all.get(name) ?? []).values()).some(({ at }) => at >= now - CHURN_WINDOW);
  // A group that could not be listed or asked this time may still be churning.
  const mayExist = (name: string) => context.group(name) !== undefined || context.failedToRead('groups');
  const unchecked = wasChurning.filter((name) => !answered.has(name) && mayExist(name));
  const churning = union(churn.map(({ name }) => name).filter(isDyingYoung), unchecked);
  if (churning.length + wasChurning.length > 0) memory.set(CHURNING, '', churning);
}

async function read(job: Job<Activity>): Promise<SourceRead> {
  const reader = new ActivityReader(job);
  const since = job.scan.now - DAY;
  if (job.only) await reader.askAll(job.only.map((group) => ({ name: idOrName(group), since, isShort: true })));
  else await readRegion(reader, job);
  return { ...FILTERED, byKey: { ...reader.byKey } };
}

function notes({ reads }: Inventory): string[] {
  const sample = sampleIn(reads.activities.byKey?.[WHOLE_REGION]);
  if (!sample) return [];
  return [
    `The region has too many scaling activities to read. Those before ${formatTime(sample.exactSince)} were read only for groups that show signs of trouble.`,
  ];
}

export const activities: SourceAdapter<Activity> = {
  read,
  notes,
  ...savedList('activities', activityRecord, writeActivity),
  merge: newestCopy((activity) => Number(hasEnded(activity))),
  order: byTime,
};
