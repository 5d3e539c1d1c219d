import { cannotBeCompared, compareContent, differences, machineHash, type Verdict } from '../launch/compare';
import type { Version } from '../model/version';
import { versionNumbered } from '../usage/stored-versions';
import { commonest, pairs, type Some } from '../util/collections';
import { newestBy } from './loops';

/** A stored version with the one numbered just below it. Across a gap in the numbers there is no step. */
export interface Step {
  before: Version;
  version: Version;
  verdict: Verdict;
}

/** Naming fields takes a diff, and the newest steps name them as well as thousands would. */
const STEPS_EXPLAINED = 50;

/** An audit judges again after each fresh read. A list of versions that is still the same keeps its steps. */
const knownSteps = new WeakMap<readonly Version[], { forEks: boolean; steps: Step[] }>();

const isChange = ({ verdict }: Step): boolean => verdict === 'changed';

/** A template's stored versions, oldest first, each compared with its neighbour. */
export class History {
  /** Every step whose two sides differ. */
  readonly changes: Step[];
  /** The steps in which one edit follows another. Only these are judged: as no-ops, or else as `edits`. */
  private readonly successive: Step[];
  readonly noops: Step[];
  readonly edits: Step[];
  private readonly steps: Step[];

  /** `pickSuccessive` leaves out the neighbours that serve different groups. */
  constructor(
    readonly versions: readonly Version[],
    readonly forEks: boolean,
    pickSuccessive: (steps: Step[]) => Step[] = (steps) => steps,
  ) {
    const known = knownSteps.get(versions);
    this.steps =
      known?.forEks === forEks
        ? known.steps
        : pairs(versions)
            .filter(([before, version]) => version.number === before.number + 1 && !cannotBeCompared(before, version))
            .map(([before, version]) => this.compare(before, version));
    knownSteps.set(versions, { forEks, steps: this.steps });
    this.changes = this.steps.filter(isChange);
    this.successive = pickSuccessive(this.steps);
    this.noops = this.successive.filter((step) => !isChange(step));
    this.edits = this.successive.filter(isChange);
  }

  compare(before: Version, version: Version): Step {
    return { before, version, verdict: compareContent(before, version, this.forEks) };
  }

  differences({ before, version }: Step) {
    return differences(before, version, this.forEks);
  }

  /** The fields in which these steps differ, the most frequent first. */
  fields(steps: readonly Step[]): string[] {
    const explained = steps.filter(({ verdict }) => verdict !== 'identical').slice(-STEPS_EXPLAINED);
    const fields = explained.flatMap((step) => this.differences(step).map(({ field }) => field));
    return commonest(fields, (field) => field).map(([field]) => field);
  }

  /** The fields that differ in at least half of the newest of these steps. One that differed once explains no loop. */
  usualFields(steps: readonly Step[]): string[] {
    const newest = steps.slice(-STEPS_EXPLAINED);
    const fields = newest.flatMap((step) => this.fields([step]));
    return commonest(fields, (field) => field)
      .filter((times) => times.length >= newest.length / 2)
      .map(([field]) => field);
  }

  /** The step that made the newest version, unless the version below it is gone or serves another group. */
  get newestStep(): Step | undefined {
    const step = this.successive.at(-1);
    return step?.version === this.versions.at(-1) ? step : undefined;
  }

  /** The edits that go back to the data of an earlier version. */
  reversals(): Step[] {
    const firstWith = new Map(
      this.versions.toReversed().map((version) => [machineHash(version, this.forEks), version]),
    );
    return this.edits.filter(({ version }) => firstWith.get(machineHash(version, this.forEks)) !== version);
  }

  /** The newest reversal since that time which took back an edit by another writer, with that edit. */
  newestUndoing(since: number): { step: Step; undone: Step } | undefined {
    if ((this.edits.at(-1)?.version.at ?? 0) < since) return undefined;
    const edits = new Map(this.edits.map((step) => [step.version, step]));
    const lastNumberWith = new Map<string, number>();
    // The newest edit so far, and the newest by any writer but that one's.
    let [newest, newestByOther]: (Step | undefined)[] = [];
    let found: { step: Step; undone: Step } | undefined;
    for (const version of this.versions) {
      const hash = machineHash(version, this.forEks);
      const step = version.by ? edits.get(version) : undefined;
      if (step) {
        if (newest?.version.by !== version.by) newestByOther = newest;
        newest = step;
        const backTo = lastNumberWith.get(hash) ?? version.number;
        if (version.at >= since && newestByOther && newestByOther.version.number > backTo)
          found = { step, undone: newestByOther };
      }
      lastNumberWith.set(hash, version.number);
    }
    return found;
  }

  /** The versions in runs: each is a version and the neighbours that follow it unchanged. */
  runs(): Some<Version>[] {
    const unchanged = new Set(this.steps.filter((step) => !isChange(step)).map(({ version }) => version));
    const runs: Some<Version>[] = [];
    for (const version of this.versions) {
      if (unchanged.has(version)) runs.at(-1)?.push(version);
      else runs.push([version]);
    }
    return runs;
  }

  numbered(number: number | undefined): Version | undefined {
    return versionNumbered(this.versions, number);
  }

  /** The newest stored version at that time. */
  storedAt(time: number): Version | undefined {
    return newestBy(this.versions, time);
  }

  /** What `$Latest` meant at that time. Unknown when the next number is gone, since that version may have been older. */
  newestAt(time: number): Version | undefined {
    const version = this.storedAt(time);
    return version && (version === this.versions.at(-1) || this.numbered(version.number + 1)) ? version : undefined;
  }
}
