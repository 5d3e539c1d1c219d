/** Reads scaling activities, newest first, within a budget of pages. */

import { type DescribeScalingActivitiesType, paginateDescribeScalingActivities } from '@aws-sdk/client-auto-scaling';
import type { Activity } from '../../../core/model/inventory';
import { type Read, sampled, WHOLE } from '../../../core/model/read';
import { groupBy } from '../../../core/util/collections';
import { unlessGone } from '../../aws/client';
import { OverBudget } from '../../aws/gaps';
import type { Job } from '../source';
import { activityRecord } from './record';

export const PAGES = { region: 5, group: 3, scan: 200 };
const TOO_MANY_GROUPS = `too many groups have activities that must be read. A scan reads at most ${PAGES.scan} pages of them, so that it does not cause throttling.`;

export const hasLaunched = ({ kind, status }: Activity): boolean => kind === 'launch' && status === 'Successful';

/** What a scan wants of one group: its activities back to this time and, if it is short, to a launch that worked. */
export interface Question {
  name: string;
  since: number;
  isShort?: boolean;
}

export class ActivityReader {
  private pagesLeft = PAGES.scan;
  readonly byKey: Record<string, Read> = Object.create(null);

  constructor(private readonly job: Job<Activity>) {}

  /** Newest first, until `isEnough` holds. `reached` is how far back that got, if there are more. */
  async fetch(input: DescribeScalingActivitiesType, pages: number, isEnough = (_: Activity[]) => false) {
    const { scan, parse, put } = this.job;
    const found: Activity[] = [];
    const stopAt = Math.max(this.pagesLeft - pages, 0);
    let hasMore = false;
    const config = { client: scan.autoscaling, pageSize: 100 };
    for await (const page of paginateDescribeScalingActivities(config, input)) {
      found.push(...parse(activityRecord, page.Activities));
      this.pagesLeft -= 1;
      hasMore = Boolean(page.NextToken);
      if (isEnough(found) || this.pagesLeft === stopAt) break;
    }
    put(found);
    return { found, reached: hasMore ? Math.min(scan.now, ...found.map(({ at }) => at)) : undefined };
  }

  async ask({ name, since, isShort }: Question): Promise<void> {
    if (this.pagesLeft <= 0) throw new OverBudget(TOO_MANY_GROUPS);
    const isEnough = (found: Activity[]) =>
      found.some(({ at }) => at <= since) && (!isShort || found.some(hasLaunched));
    const { reached } = await this.fetch({ AutoScalingGroupName: name }, PAGES.group, isEnough);
    this.byKey[name] = reached === undefined ? WHOLE : sampled(reached);
  }

  /** Gives the names of the groups for which it worked. */
  async askAll(questions: Question[]): Promise<Set<string>> {
    const merged = [...groupBy(questions, ({ name }) => name)].map(([name, some]) => ({
      name,
      since: Math.min(...some.map(({ since }) => since)),
      isShort: some.some(({ isShort }) => isShort),
    }));
    this.job.scan.pacers.autoscaling.expect(merged.length);
    const answered = new Set<string>();
    for (const question of merged)
      if (await this.job.attempt(() => this.ask(question).catch(unlessGone))) answered.add(question.name);
    return answered;
  }
}
