import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/util/time';
import { type AwsClient, gapReason, middleware } from './client';

/** Calls that leave evenly arrive a little unevenly, and must still stay under the rate. */
const HEADROOM = 1.05;
const MOST_SLOWDOWN = 8;
const RECOVERY = 0.9;

/** The SDK sleeps between retries without looking at any signal. */
function untilStopped<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
  // Every call in flight listens.
  setMaxListeners(0, signal);
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const stop = () => reject(signal.reason);
    signal.addEventListener('abort', stop);
    call()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', stop));
  });
}

/** Spaces out one service's calls, retries included, and slows down while it is being throttled. */
export class Pacer {
  calls = 0;
  private expected = 0;
  private slowdown = 1;
  private lastAt = Number.NEGATIVE_INFINITY;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly perSecond: number,
    /** Gives the signal that stops a call which begins now. */
    private readonly currentSignal: () => AbortSignal,
  ) {}

  /** Adds calls that are known to be coming, for the estimate. */
  expect(calls: number): void {
    this.expected += calls;
  }

  get timeLeft(): number {
    return this.expected * this.gap;
  }

  pace<Client extends AwsClient>(client: Client): Client {
    // A call is known by its input, since the client shares one middleware context between calls.
    const signals = new WeakMap<object, AbortSignal>();
    const signalFor = (input: object): AbortSignal => signals.get(input) ?? this.currentSignal();
    middleware(client).add(
      (next) => (args) => {
        signals.set(args.input, this.currentSignal());
        return untilStopped(() => next(args), signalFor(args.input));
      },
      { step: 'initialize' },
    );
    // Inside the SDK's retry loop and after signing, so that every attempt waits and nothing delays it afterwards.
    middleware(client).add((next) => (args) => this.inTurn(() => next(args), signalFor(args.input)), {
      step: 'deserialize',
      priority: 'high',
    });
    return client;
  }

  private get gap(): number {
    return (SECOND / this.perSecond) * HEADROOM * this.slowdown;
  }

  private async inTurn<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const turn = this.queue.then(async () => {
      const wait = this.lastAt + this.gap - performance.now();
      if (wait > 0) await sleep(Math.ceil(wait), undefined, { signal });
      signal.throwIfAborted();
      this.lastAt = performance.now();
    });
    this.queue = turn.catch(() => undefined);
    await turn;
    this.calls += 1;
    this.expected = Math.max(this.expected - 1, 0);
    try {
      const result = await call();
      this.slowdown = Math.max(this.slowdown * RECOVERY, 1);
      return result;
    } catch (error) {
      if (gapReason(error) === 'throttled') this.slowdown = Math.min(this.slowdown * 2, MOST_SLOWDOWN);
      throw error;
    }
  }
}
