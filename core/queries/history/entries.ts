/** What happened to a group, folded into entries: each event, and each run of events that are like it. */
import { perDayOf } from '../../history/loops';
import { type Difference, diff } from '../../launch/diff';
import type { Cause } from '../../model/finding';
import type { Failure } from '../../model/inventory';
import { isSome, last, runsBy, type Some } from '../../util/collections';
import { iso } from '../../util/time';

/** An update, a refresh, a call or a launch. */
export interface GroupEvent {
  at: number;
  type: string;
  status: string;
  /** What it asked for, as far as that is known. */
  params: Record<string, string>;
  /** Equal for events that asked for exactly the same. Absent when the whole request is not known. */
  request?: string;
  isRepeat?: boolean;
  /** It may have changed anything, since its parameters were not read. */
  isUnknown?: boolean;
  isSampled?: boolean;
  failure?: Partial<Failure>;
}

export interface Entry {
  /**
   * `same`: these ask for what the entry before them asked for, and ended as it did.
   * `similar`: these ended as it did, but are not known to ask for the same.
   */
  kind: 'update' | 'same' | 'similar';
  type: string;
  status: string;
  count: number;
  /** They are known to have changed nothing. */
  noChange?: true;
  /** What they changed is not known. */
  unknown?: true;
  /** They are a sample, so there were more, and others may lie between them. */
  sampled?: true;
  firstAt: string;
  lastAt: string;
  perDay?: number;
  cause: Cause;
  /** Against the parameters of the successful events of its type before it. */
  differences?: Difference[];
  failure?: Partial<Failure>;
}

const runKey = ({ type, status, failure, request, params }: GroupEvent): string =>
  JSON.stringify([type, status, failure?.code, request ?? params]);

/** The events come oldest first. */
export function foldEvents<T extends GroupEvent>(events: T[], causeOf: (run: Some<T>) => Cause): Entry[] {
  function span(run: Some<T>) {
    const [{ type, status, at, isSampled }] = run;
    return {
      type,
      status,
      count: run.length,
      noChange: (status === 'Successful' && run.every(({ isRepeat }) => isRepeat)) || undefined,
      unknown: run.some(({ isUnknown }) => isUnknown) || undefined,
      sampled: isSampled || undefined,
      firstAt: iso(at),
      lastAt: iso(last(run).at),
      perDay: isSampled ? undefined : perDayOf(run),
      cause: causeOf(run),
    };
  }
  const inForce = new Map<string, GroupEvent['params']>();
  return runsBy(events, runKey).flatMap(([head, ...rest]): Entry[] => {
    const before = (!head.isUnknown && inForce.get(head.type)) || {};
    const asked = { ...before, ...head.params };
    if (head.status === 'Successful') inForce.set(head.type, asked);
    const differences = head.isUnknown ? undefined : diff(before, asked);
    const entry: Entry = { kind: 'update', ...span([head]), differences, failure: head.failure };
    return isSome(rest) ? [entry, { kind: head.request ? 'same' : 'similar', ...span(rest) }] : [entry];
  });
}
