/** What the rules found in one account and region. */
import type { Finding, Target } from './finding';
import type { Reread } from './read';
import type { Report } from './report';
import type { Source } from './sources';
import type { Timeline } from './timeline';

/** A finding, with what its life cycle and the HTML report need to know. */
export interface Sighting {
  finding: Finding;
  timeline?: Timeline;
  /** The input that shows it. While part of that input is unread, a missing finding may still be there. */
  dependsOn: Source[];
  /** For something that happened once: when it leaves the window. No all-clear is sent for that. */
  agesOutAt?: number;
  /** Ids of the separate things that it reports, such as credentials. A new one alerts again. */
  parts?: string[];
}

export interface Evaluation extends Pick<Report, 'gaps' | 'skipped' | 'notes'> {
  target: Target;
  now: number;
  /** Worst first. */
  sightings: Sighting[];
  unread: string[];
  /** Those of its notes that say that a mute in the config is probably a mistake. */
  muteNotes: string[];
  /** By finding id: what must be read afresh before it alerts. */
  rereads: Map<string, Reread[]>;
  /** Whether a finding that is no longer seen might only seem to be over, because CloudTrail is behind. */
  mayBeHiddenByDelay?(finding: Finding): boolean;
}
