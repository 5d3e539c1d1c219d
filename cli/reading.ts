/** Reading for a person: with progress on a terminal, and a Ctrl-C that keeps what has been read. */

import { setMaxListeners } from 'node:events';
import { sumBy } from 'es-toolkit';
import type { Login } from '../adapters/aws/login';
import { folderStore } from '../adapters/aws/memory/folder-store';
import { Memory, type MemoryStore } from '../adapters/aws/memory/memory';
import { type Focus, Scan } from '../adapters/aws/scan';
import { savedFiles } from '../adapters/files/saved';
import { readSaved } from '../adapters/saved';
import type { Inventory } from '../core/model/inventory';
import type { Settings } from '../core/model/settings';
import { errorMessage, UserError } from '../core/util/errors';
import { count, duration } from '../core/util/text';
import { showProgress } from './progress';
import { say } from './terminal';

export interface Reading {
  login: Login;
  settings: Settings;
  cache?: string;
  /** Where to remember what was read, in place of a cache folder. */
  store?: MemoryStore;
  keepText?: boolean;
  focus?: Focus;
}

/** The scans of one command, which share a line of progress and stop together. */
export class LiveReading {
  private readonly stopper = new AbortController();
  private readonly running = new Set<Scan>();
  private finishedCalls = 0;
  readonly signal = this.stopper.signal;

  /** Runs `work` with progress shown, and with Ctrl-C stopping the scans in place of the process. */
  static async during<T>(what: string, work: (live: LiveReading) => Promise<T>, done?: () => string): Promise<T> {
    const live = new LiveReading();
    // Every scan listens to the signal.
    setMaxListeners(0, live.signal);
    const stop = () => live.stopper.abort();
    process.once('SIGINT', stop).once('SIGTERM', stop);
    const endProgress = showProgress(what, () => live.progress(done?.()));
    try {
      return await work(live);
    } finally {
      endProgress();
      process.off('SIGINT', stop).off('SIGTERM', stop);
    }
  }

  private progress(done: string | undefined): string {
    const scans = [...this.running];
    const runningCalls = sumBy(scans, (scan) => scan.calls);
    const calls = count(this.finishedCalls + runningCalls, 'call');
    if (done) return `${done}, ${calls}`;
    const left = Math.max(0, ...scans.map(({ timeLeft }) => timeLeft));
    return left > 0 ? `${calls}, about ${duration(left)} left` : calls;
  }

  /** Runs `work` on a scan of the login's account and region. */
  async read<T>({ login, cache, store, ...options }: Reading, work: (scan: Scan) => Promise<T>): Promise<T> {
    const { account, region, connection } = login;
    const target = { account, region };
    const memory = await Memory.open(target, cache ? folderStore(cache, target) : store);
    const scan = new Scan({ ...options, target, memory, clock: Date.now, connection, signal: this.signal });
    this.running.add(scan);
    try {
      return await work(scan);
    } finally {
      scan.close();
      this.running.delete(scan);
      this.finishedCalls += scan.calls;
      await memory.save().catch((error: unknown) => say(`The cache could not be saved: ${errorMessage(error)}`));
    }
  }
}

/** Reads the login's one region. */
export const readRegion = <T>(reading: Reading, work: (scan: Scan) => Promise<T>): Promise<T> =>
  LiveReading.during(`${reading.login.account} ${reading.login.region}`, (live) => live.read(reading, work));

export async function readFrom(paths: string[], options: { region?: string; keepText?: boolean }): Promise<Inventory> {
  const inventory = await readSaved(await savedFiles(paths, process.stdin), { ...options, clock: Date.now() });
  const { region } = inventory.target;
  if (options.region && options.region !== region)
    throw new UserError(`The saved input is from ${region}, not ${options.region}. Leave out --region.`);
  return inventory;
}
