import { setImmediate } from 'node:timers/promises';
import { type LaunchTemplateVersion, paginateDescribeLaunchTemplateVersions } from '@aws-sdk/client-ec2';
import type { Template } from '../../../core/model/inventory';
import { FAILED, type Read, WHOLE } from '../../../core/model/read';
import type { Version } from '../../../core/model/version';
import { thrown } from '../../../core/util/errors';
import { BadAnswer } from '../../aws/answers';
import { errorName, gapReason } from '../../aws/client';
import type { Scan } from '../../aws/scan';
import type { Job, TemplateVersions } from '../source';
import { type Pass, VersionLog } from './log';
import { versionRecord } from './record';

export const PAGE_SIZE = 200;

/** How long a page is worked on before timers, and so the deadline, get their turn. */
const LONGEST_BUSY_MS = 50;

/** Calls that a pass may still make. */
export interface Budget {
  calls: number;
}

/** Keeps one template's versions up to date with as few calls as it can. */
export class VersionReader implements TemplateVersions {
  readonly log: VersionLog;
  private readonly scan: Scan;
  isGone = false;

  constructor(
    public template: Template,
    public job: Job<TemplateVersions>,
  ) {
    this.scan = job.scan;
    this.log = new VersionLog(template.id, job.scan.memory);
  }

  /** How many numbers have not been read: below zero when the latest was deleted, and one when it is not known. */
  get unread(): number {
    return (this.template.latestVersion ?? this.log.readTo + 1) - this.log.readTo;
  }

  get isBehind(): boolean {
    return this.unread !== 0;
  }

  get wasReadAfresh(): boolean {
    return this.log.checkedAt >= this.scan.now;
  }

  get id(): string {
    return this.template.id;
  }

  get versions(): Version[] {
    return this.log.sorted();
  }

  get read(): Read {
    return this.template.latestVersion !== undefined && this.unread > 0 ? FAILED : WHOLE;
  }

  /** Takes the latest version from the account-wide call, when that is the only one missing. */
  takeLatest(record: LaunchTemplateVersion): void {
    const after = this.log.readTo;
    if (record.VersionNumber !== after + 1) return;
    this.add(record);
    this.log.finish({ after, upTo: after + 1, startedAt: this.scan.now, seen: [after + 1] });
    this.log.remember();
  }

  /** Reads the versions that are new. */
  catchUp(): Promise<boolean> {
    return this.attempt(async () => {
      const next = () => this.pass(this.unread < 0 && !this.log.passes.new ? 'all' : 'new');
      // A pass that an earlier scan began reaches only the versions that there were then.
      if (this.log.passes.new || this.log.passes.all) await next();
      if (this.isBehind) await next();
    });
  }

  /** Reads all versions again, to notice deletions. With a budget it may stop early, and the next scan continues it. */
  recheck(budget?: Budget): Promise<boolean> {
    return this.attempt(() => this.pass('all', budget));
  }

  private attempt(work: () => Promise<unknown>): Promise<boolean> {
    const guarded = async () => {
      try {
        await work();
      } catch (error) {
        if (!/^InvalidLaunchTemplate(Id|Name)\.NotFound/.test(errorName(error))) throw error;
        this.isGone = true;
      } finally {
        this.log.remember();
      }
    };
    return this.job.attempt(guarded, { resource: this.template });
  }

  private async pass(kind: 'new' | 'all', budget?: Budget): Promise<void> {
    const { log, scan, template } = this;
    const after = kind === 'new' ? log.readTo : 0;
    const pass: Pass = log.passes[kind] ?? { after, upTo: template.latestVersion ?? 0, startedAt: scan.now, seen: [] };
    const isNarrowed = pass.token !== undefined || pass.after > 1;
    // AWS does not say whether MinVersion is inclusive. One lower brings the newest known version either way.
    const input = {
      LaunchTemplateId: template.id,
      MaxResults: PAGE_SIZE,
      MinVersion: pass.after > 1 ? String(pass.after - 1) : undefined,
      NextToken: pass.token,
    };
    try {
      for await (const page of paginateDescribeLaunchTemplateVersions({ client: scan.ec2 }, input)) {
        pass.seen.push(...(await this.addPage(page.LaunchTemplateVersions ?? [])));
        pass.token = page.NextToken || undefined;
        log.passes[kind] = pass.token ? pass : undefined;
        if (budget && --budget.calls <= 0 && pass.token) return;
        if (pass.token && scan.memory.isSaveDue) log.remember();
      }
    } catch (error) {
      // A saved token may have expired, and the version that MinVersion names may be gone.
      const wasRefused = gapReason(error) === 'failed' && thrown(error).$fault === 'client';
      if (!wasRefused || !isNarrowed) throw error;
      log.passes = {};
      return this.pass('all', budget);
    }
    const isEmpty = pass.seen.length === 0;
    // Every template has a version, since its default cannot be deleted.
    if (isEmpty && pass.after === 0) throw new BadAnswer('the answer held no versions');
    // The newest known version is gone, so a controller deletes as it writes, and the rest is stale too.
    if (isEmpty || (log.numbered(pass.after) && !pass.seen.includes(pass.after))) return this.pass('all', budget);
    log.finish(pass);
  }

  /** Gives the versions' numbers. If the scan is stopped halfway, those that are done need no work next time. */
  private async addPage(records: LaunchTemplateVersion[]): Promise<number[]> {
    const numbers: number[] = [];
    let busySince = performance.now();
    for (const record of records) {
      if (performance.now() - busySince > LONGEST_BUSY_MS) {
        if (this.scan.memory.isSaveDue) this.log.remember();
        await setImmediate();
        this.scan.signal.throwIfAborted();
        busySince = performance.now();
      }
      numbers.push(this.add(record));
    }
    return numbers;
  }

  private add(record: LaunchTemplateVersion): number {
    const known = this.log.numbered(record.VersionNumber ?? 0);
    if (known && known.at === record.CreateTime?.getTime()) return known.number;
    const version = this.scan.digester.digest(versionRecord.parse({ LaunchTemplateData: {}, ...record }));
    this.log.add(version);
    return version.number;
  }
}
