/** How much of some input was read, and why not more. Rules ask this, and never look at the gaps' messages. */
import type { Gap } from './report';
import { SOURCE_NAMES, type Source } from './sources';

/** What is not in it does not exist. */
interface Whole {
  extent: 'whole';
  /** Set when that holds only for some users, since others were saved at another time. */
  isForUser?(resourceKey: string): boolean;
}

/** Everything from `exactSince` on was read, and a part of what is older. */
export interface Sample {
  extent: 'part';
  why: 'sampled';
  exactSince: number;
  /** How many records there are in all, where that is known. The older ones that were read are then a random part. */
  total?: number;
  /** Set where some records were read and then dropped: the time before which some were never read at all. */
  skippedBefore?: number;
}

export type Read =
  | Whole
  | Sample
  /** `filtered`: it may be all there is, but nothing says so. `failed`: some of it is known to be missing. */
  | { extent: 'part'; why: 'filtered' | 'failed' }
  /** `left out`: by the `skipSources` setting. */
  | { extent: 'none'; why: 'not given' | 'left out' };

export type SourceRead = Read & {
  /** Where one part of the source was read differently: CloudTrail's events by action, or an image by its id. */
  byKey?: Record<string, Read>;
  /** For a live read of CloudTrail, which can be hours behind: the time of the newest event of any kind, or 0. */
  newestAt?: number;
};

export type Reads = Record<Source, SourceRead>;

export const WHOLE: Read = { extent: 'whole' };
export const FILTERED: Read = { extent: 'part', why: 'filtered' };
export const FAILED: Read = { extent: 'part', why: 'failed' };
export const NOT_GIVEN: Read = { extent: 'none', why: 'not given' };
export const LEFT_OUT: Read = { extent: 'none', why: 'left out' };

export const sampled = (exactSince: number, total?: number): Sample => ({
  extent: 'part',
  why: 'sampled',
  exactSince,
  total,
});

export const hasFailed = (read: Read): boolean => read.extent === 'part' && read.why === 'failed';

export const isLeftOut = (read: Read): boolean => read.extent === 'none' && read.why === 'left out';

/** Whether records are known to be missing. A filtered read may be missing none. */
export const lacksSome = (read: Read): boolean => read.extent !== 'whole' && read.why !== 'filtered';

export const sampleIn = (read: Read | undefined): Sample | undefined =>
  read?.extent === 'part' && read.why === 'sampled' ? read : undefined;

/** Each source as `meant` gives it, unless a gap concerns all of it. A gap in one resource is marked on that resource. */
export function readsDespite(gaps: readonly Gap[], meant: (source: Source) => SourceRead): Reads {
  const failed = new Set(gaps.filter(({ resources }) => !resources).map(({ source }) => source));
  return Object.fromEntries(
    SOURCE_NAMES.map((source) => {
      const read = meant(source);
      return [source, failed.has(source) ? { ...FAILED, byKey: read.byKey } : read];
    }),
  ) as Reads;
}

/** One thing to read afresh: a resource of this source, by its id or else its name. */
export interface Reread {
  source: Source;
  id?: string;
  name?: string;
}
