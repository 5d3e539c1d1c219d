import type { Fix } from '../advice/steps';
import type { Loop } from '../history/loops';
import type { Sighting } from '../model/evaluation';
import type { Evidence, Finding } from '../model/finding';
import type { Reread } from '../model/read';
import type { RuleText } from '../model/rule-text';
import type { Source } from '../model/sources';
import type { Context } from '../usage/context';

/** What a rule saw on one resource. */
export interface Observation<E extends Evidence = Evidence>
  extends Pick<Finding, 'resource' | 'severity' | 'title' | 'cause' | 'outlook'>,
    Omit<Sighting, 'finding' | 'timeline'> {
  /** Unless it has a `verify` step, or sets that to `false`, the last step is to watch the loop or else to scan again. */
  fix: Fix;
  evidence: E;
  since?: number;
  /** Set for something that keeps happening. It gives the evidence its count and pace, and `verify` something to watch. */
  loop?: Loop;
  /** Where one finding reports several loops: each of them, so that `verify` can judge them one by one. */
  loops?: ObservedLoop[];
  /** What must be read afresh, in this order, before it alerts: what was remembered may since have changed. */
  rereads?: Reread[];
}

export type Observations<E extends Evidence> = Iterable<Observation<E>>;

export type ObservedLoop = Required<Pick<Observation, 'resource' | 'title' | 'loop'>>;

export interface Rule<E extends Evidence = Evidence> extends RuleText {
  /** The rule runs when, of each inner list, at least one input was given. */
  needs: Source[][];
  /** It reports what is missing from this input, so that must not have been filtered. */
  needsWhole?: Source;
  /** Where it sees several things on one resource, the most severe is reported, and of those the first. */
  check(context: Context): Observations<E>;
}
