/** When something that is remembered has to be read again. */
import { difference, partition, sumBy, union } from 'es-toolkit';
import type { Source } from '../../../core/model/sources';
import type { Context } from '../../../core/usage/context';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import type { Scan } from '../../aws/scan';
import type { Job } from '../source';

const MOST_LEAD = 16 * HOUR;

/**
 * Picks what is due for its daily read. Everything was first read at the same time, so the oldest items are taken
 * early, `budget` calls in each scan, and only as early as that needs. Overdue items are read whatever they cost.
 */
export function dailyRechecks<T>(
  items: T[],
  { checkedAt, calls, budget }: { checkedAt(item: T): number; calls(item: T): number; budget: number },
  { now, settings }: Pick<Scan, 'now' | 'settings'>,
): { overdue: T[]; early: T[] } {
  const period = Math.min(settings.scheduleMinutes * MINUTE, HOUR);
  const lead = Math.min(Math.floor(sumBy(items, calls) / budget) * 1.25 * period, MOST_LEAD);
  const olderThan = (age: number) =>
    items.filter((item) => now - checkedAt(item) > age).sort((a, b) => checkedAt(a) - checkedAt(b));
  const overdue = olderThan(DAY - period);
  return { overdue, early: olderThan(DAY - period - lead).slice(overdue.length) };
}

interface Schedule<T> {
  /** Asked first without a context. If that says no, it is asked again once the sources in `hintsFrom` are read. */
  isDue(resource: T, context?: Context): boolean;
  hintsFrom: Source[];
  readAt(resource: T): number;
  /** How many resources a scan may read early, to spread the daily reads over the day. */
  dailyBudget: number;
  read(due: T[]): Promise<void>;
}

/**
 * For a history that takes a call for each resource. Reads those that are due or were last read a day ago, and gives
 * the others. What is due anyway is read without waiting for the hints.
 */
export async function readWhenDue<T, Item>(resources: T[], job: Job<Item>, schedule: Schedule<T>): Promise<T[]> {
  const { isDue, hintsFrom, readAt, dailyBudget: budget, read } = schedule;
  const [due, waiting] = partition(resources, (resource) => job.only !== undefined || isDue(resource));
  await read(due);
  if (waiting.length === 0) return [];
  const context = await job.context(...hintsFrom);
  const { overdue, early } = dailyRechecks(waiting, { checkedAt: readAt, calls: () => 1, budget }, job.scan);
  const daily = [...overdue, ...early.slice(0, Math.max(budget - overdue.length, 0))];
  const hinted = waiting.filter((resource) => isDue(resource, context));
  await read(union(hinted, daily));
  return difference(waiting, [...hinted, ...daily]);
}
