import { AutoScalingClient } from '@aws-sdk/client-auto-scaling';
import { BatchClient } from '@aws-sdk/client-batch';
import { CloudTrailClient } from '@aws-sdk/client-cloudtrail';
import { EC2Client } from '@aws-sdk/client-ec2';
import { EKSClient } from '@aws-sdk/client-eks';
import { mapValues, sumBy } from 'es-toolkit';
import { Digester } from '../../core/launch/digester';
import type { Target } from '../../core/model/finding';
import type { TrailEvent } from '../../core/model/inventory';
import type { Settings } from '../../core/model/settings';
import { isSkipped, type Source } from '../../core/model/sources';
import { MINUTE } from '../../core/util/time';
import { type AwsClient, type ClientClass, type Connection, connect } from './client';
import { AwsClock } from './clock';
import { Gaps } from './gaps';
import type { Memory } from './memory/memory';
import { Pacer } from './pacer';
import { withVersionPages } from './version-pages';

/** Lets a command that is about one resource stop reading sooner. What is then left unread counts as sampled. */
export interface Focus {
  /** Whether these, the newest CloudTrail events of one action, are all that is needed of it. */
  hasEnough(events: readonly TrailEvent[]): boolean;
  /** A node group's history that is longer is sampled at this size. */
  mostUpdates?: number;
}

export interface ScanOptions {
  target: Target;
  settings: Settings;
  memory: Memory;
  clock(): number;
  connection?: Connection;
  /** Stops the reading. What was read by then is judged and remembered, and the rest is a gap. */
  signal?: AbortSignal;
  /** In how long `signal` will stop it, where that is known. The last of that time is kept for confirming findings. */
  time?: number;
  keepText?: boolean;
  focus?: Focus;
}

/** Each service's rate as a share of EC2's. At 5 a second, EC2 and CloudTrail get a quarter of what they allow. */
const SHARES = { ec2: 1, eks: 1, autoscaling: 0.4, cloudtrail: 0.1, batch: 0.2 };

/** The time kept for confirming findings. At the default rate, 90 seconds can reread eight full templates. */
const reserve = (time: number): number => Math.min(time / 5, 1.5 * MINUTE);

/** One reading of one target: its paced clients, what it remembers, and what it fails to read. */
export class Scan {
  readonly target: Target;
  readonly settings: Settings;
  readonly memory: Memory;
  readonly focus?: Focus;
  readonly clock: AwsClock;
  readonly gaps = new Gaps();
  readonly digester: Digester;
  readonly pacers: Record<keyof typeof SHARES, Pacer>;
  readonly ec2: EC2Client;
  readonly eks: EKSClient;
  readonly autoscaling: AutoScalingClient;
  readonly cloudtrail: CloudTrailClient;
  readonly batch: BatchClient;
  private readonly stopper = new AbortController();
  /** Stops ordinary reading, before `stopper` stops all. */
  private readonly earlyStopper = new AbortController();
  private readonly earlyTimer?: NodeJS.Timeout;
  private isInReserve = false;

  constructor({ target, settings, memory, clock, connection, signal, time, keepText, focus }: ScanOptions) {
    this.target = target;
    this.settings = settings;
    this.memory = memory;
    this.focus = focus;
    this.clock = new AwsClock(clock);
    this.digester = new Digester(keepText);
    this.stopper.signal.addEventListener('abort', () => this.earlyStopper.abort());
    if (time !== undefined)
      this.earlyTimer = setTimeout(() => this.earlyStopper.abort(), Math.max(time - reserve(time), 0));
    if (signal?.aborted) this.stopper.abort();
    signal?.addEventListener('abort', () => this.stopper.abort(), { signal: this.stopper.signal });

    this.pacers = mapValues(SHARES, (share) => new Pacer(settings.maxRate * share, () => this.signal));
    const open = <Client extends AwsClient>(Kind: ClientClass<Client>, pacer: Pacer) =>
      this.clock.setBy(pacer.pace(connect(Kind, { ...connection, region: target.region, cacheMiddleware: true })));
    this.ec2 = withVersionPages(open(EC2Client, this.pacers.ec2));
    this.eks = open(EKSClient, this.pacers.eks);
    this.autoscaling = open(AutoScalingClient, this.pacers.autoscaling);
    this.cloudtrail = open(CloudTrailClient, this.pacers.cloudtrail);
    this.batch = open(BatchClient, this.pacers.batch);
  }

  /** Whether the `skipSources` setting leaves it out. */
  skips(source: Source): boolean {
    return isSkipped(source, this.settings.skipSources);
  }

  /** Aborted once the reading has to stop. Calls obey it by themselves; long work between calls must check it. */
  get signal(): AbortSignal {
    return (this.isInReserve ? this.stopper : this.earlyStopper).signal;
  }

  /** When it began, by AWS's clock. */
  get now(): number {
    return this.clock.startedAt;
  }

  /** Runs reads that may use the time that is kept back. Nothing else may be reading meanwhile. */
  async inReserve<T>(work: () => Promise<T>): Promise<T> {
    this.isInReserve = true;
    return work().finally(() => {
      this.isInReserve = false;
    });
  }

  get calls(): number {
    return sumBy(Object.values(this.pacers), ({ calls }) => calls);
  }

  /** Services are read side by side, so the slowest decides. It grows as lists reveal more to read. */
  get timeLeft(): number {
    return Math.max(...Object.values(this.pacers).map(({ timeLeft }) => timeLeft));
  }

  close(): void {
    clearTimeout(this.earlyTimer);
    this.stopper.abort();
    for (const client of [this.ec2, this.eks, this.autoscaling, this.cloudtrail, this.batch]) client.destroy();
  }
}
