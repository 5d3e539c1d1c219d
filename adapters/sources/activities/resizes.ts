/** The resizes of groups that are deployed to. A week of them takes too many pages to read on every scan. */

import { pick, uniqBy } from 'es-toolkit';
import { deploymentsOf } from '../../../core/attribution/deployments';
import { recent } from '../../../core/history/loops';
import type { Activity, Group } from '../../../core/model/inventory';
import type { Context } from '../../../core/usage/context';
import { hashValue } from '../../../core/util/hash';
import { MINUTE } from '../../../core/util/time';
import type { Kind, Memory } from '../../aws/memory/memory';
import type { Question } from './reader';

interface GroupLog {
  name: string;
  /** What followed every deployment before this time has been read. */
  readTo: number;
  /** One for each resize. */
  activities: Activity[];
}

const RESIZES: Kind<GroupLog[]> = { name: 'resizes', scheme: '1' };
const MOST_KEPT = 200;

/** An autoscaler has an hour to undo a deployment's cut, and its activities take a moment to appear. */
const AFTER_DEPLOYMENT = 65 * MINUTE;

export class ResizeLog {
  private readonly stored: GroupLog[];
  /** `since` is set where the group has to be asked by name, back to that time. */
  private readonly wanted: { name: string; readTo: number; since?: number }[];

  /** This scan has already read all of the region's activities from `regionSince` on. */
  constructor(
    groups: Group[],
    regionSince: number,
    private readonly context: Context,
    private readonly memory: Memory,
  ) {
    this.stored = memory.get(RESIZES, '') ?? [];
    const readUpTo = new Map(this.stored.map(({ name, readTo }) => [name, readTo]));
    this.wanted = groups.flatMap(({ name }) => {
      const deployments = deploymentsOf(context.groupOrOwner(name), context);
      const readTo = readUpTo.get(name) ?? 0;
      const unread = deployments.find(({ at }) => at >= readTo && at < regionSince);
      return deployments.length > 1 ? [{ name, readTo, since: unread?.at }] : [];
    });
  }

  questions(): Question[] {
    return this.wanted.flatMap(({ name, since }) => (since === undefined ? [] : [{ name, since }]));
  }

  remembered(): Activity[] {
    return this.stored.flatMap(({ activities }) => recent(activities, this.context));
  }

  /** `byGroup` holds all that is known now, oldest first. */
  remember(byGroup: Map<string, Activity[]>, answered: Set<string>): void {
    const logs = this.wanted.map(({ name, readTo, since }): GroupLog => {
      const resized = recent(byGroup.get(name) ?? [], this.context).filter(({ resizes }) => resizes);
      return {
        name,
        readTo: since === undefined || answered.has(name) ? this.context.now - AFTER_DEPLOYMENT : readTo,
        // These are only a part of the group's launches and terminations, so they must not be taken for any.
        activities: uniqBy(resized, ({ resizes }) => hashValue(resizes))
          .slice(-MOST_KEPT)
          .map((activity) => ({
            ...pick(activity, ['id', 'group', 'at', 'status', 'cause', 'resizes']),
            kind: 'other',
          })),
      };
    });
    if (logs.length + this.stored.length > 0) this.memory.set(RESIZES, '', logs);
  }
}
