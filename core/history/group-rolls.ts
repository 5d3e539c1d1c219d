/** What an Auto Scaling group's instance refreshes moved it from and to. Most refreshes name neither. */

import { uniq } from 'es-toolkit';
import { gainFromMove } from '../launch/move';
import { byTime, type Group, type Reference } from '../model/inventory';
import type { Context, TemplateVersion, VersionFinder } from '../usage/context';
import { isSome, pairs } from '../util/collections';
import { hashValue } from '../util/hash';
import { DAY, HOUR } from '../util/time';
import { type GroupState, groupStates } from './group-states';
import { findLoop, isFast, newestBy, windowStart } from './loops';
import { type DatedRefresh, datedRefreshes, hasFailedRefresh } from './refreshes';
import { atCreation, isRolling, type Roll, versionAt } from './rolls';
import { versionHistory } from './template-history';

const REFRESHES_KEPT = 42 * DAY;
/** Two scans this close together show what a group was in between. */
const BETWEEN_SCANS = 2 * HOUR;

const sameVersions = (a: Reference[], b: Reference[]): boolean =>
  hashValue(uniq(a.map(({ version }) => version))) === hashValue(uniq(b.map(({ version }) => version)));

/** Undefined unless there are references, and the version of each is found. */
function allVersions(references: Reference[] | undefined, context: Context, find: VersionFinder) {
  const found = context.versions(references ?? [], find);
  return found.length > 0 && found.length === references?.length ? found : undefined;
}

/** The states whose policy, or subnets, differ from the last ones that were known. */
const changesOf = (part: 'policy' | 'subnets', states: GroupState[]): GroupState[] =>
  pairs(states.filter((state) => state[part])).flatMap(([before, state]) =>
    before[part] === state[part] ? [] : state,
  );

/** One group's refreshes, with what CloudTrail and earlier scans show of the group at their times. */
class RefreshHistory {
  readonly refreshes: DatedRefresh[];
  private readonly creation: GroupState | undefined;
  /** The calls and refreshes that pointed it at a version. */
  private readonly moves: GroupState[];
  private readonly withSubnets: GroupState[];
  /** The changes of its mixed policy, and those of its subnets. */
  private readonly reshapings: GroupState[][];

  constructor(
    private readonly group: Group,
    private readonly context: Context,
    counts: (refresh: DatedRefresh) => boolean,
  ) {
    this.refreshes = datedRefreshes(group, context).filter(counts);
    const states = groupStates(group, this.refreshes, context);
    this.creation = states.findLast(({ seenIn }) => seenIn === 'creation');
    this.moves = states.filter(
      ({ seenIn, references }) => seenIn === 'refresh' || (seenIn !== 'scan' && references?.length),
    );
    this.reshapings = [changesOf('policy', states), changesOf('subnets', states)];
    this.withSubnets = states.filter(({ subnets }) => subnets);
  }

  /** The versions that a refresh moved the group to. Undefined unless all are known. */
  target(refresh: DatedRefresh): TemplateVersion[] | undefined {
    const references = refresh.desired?.references ?? this.referencesAt(refresh.at);
    return this.resolved(references, refresh.at, refresh === this.refreshes.at(-1));
  }

  /** The versions that its instances ran before it. */
  origin(refresh: DatedRefresh, earlier: DatedRefresh | undefined, target: TemplateVersion[]) {
    const seen = this.group.setups?.findLast(({ firstSeenAt }) => firstSeenAt < refresh.at);
    if (seen?.runs.length && seen.lastSeenAt > (earlier?.at ?? 0))
      return { ran: this.resolved(seen.runs, refresh.at, false), inferred: false };
    return earlier
      ? { ran: this.target(earlier), inferred: false }
      : { ran: this.firstVersions(target), inferred: true };
  }

  /** Whether its instance types or subnets may have changed between these two refreshes, which is a reason to roll. */
  wasReshaped(earlier: DatedRefresh | undefined, refresh: DatedRefresh): boolean {
    const isBetween = (state: GroupState | undefined) =>
      state !== undefined && state.at > (earlier?.at ?? 0) && state.at <= refresh.at;
    // With nothing to compare them with, subnets that are sent are new, unless the caller sends them every time.
    const [first, second] = this.withSubnets;
    const isUpdate = (state: GroupState | undefined) => state?.seenIn === 'update' && isBetween(state);
    const mayBeNew = isUpdate(first) && !isUpdate(second);
    return mayBeNew || this.reshapings.some((changes) => isBetween(newestBy(changes, refresh.at)));
  }

  /** What the group named at that time: by a scan then, by CloudTrail, by the scan just after, or as `$Latest` ever since. */
  private referencesAt(time: number): Reference[] | undefined {
    const { setups = [], references } = this.group;
    const next = setups.findIndex(({ lastSeenAt }) => lastSeenAt >= time);
    const [before, after] = [setups[next - 1], setups[next]];
    if (after && after.firstSeenAt <= time) return after.launches;

    const move = newestBy(this.moves, time);
    // A refresh that names a version moves the group too. What follows it may be older than the calls that were read.
    const logged = move?.seenIn === 'refresh' ? undefined : move?.references;
    const hasMovedSince = move !== this.moves.at(-1);
    // CloudTrail runs late, so a last call that disagrees with the group is not the last.
    if (logged && (hasMovedSince || references.length === 0 || sameVersions(logged, references))) return logged;

    if (before && after && after.firstSeenAt - before.lastSeenAt <= BETWEEN_SCANS) return after.launches;
    return !hasMovedSince && references.every(({ version }) => version === '$Latest') ? references : undefined;
  }

  private resolved(references: Reference[] | undefined, at: number, isNewest: boolean): TemplateVersion[] | undefined {
    return allVersions(references, this.context, (template, name) =>
      versionAt(template, name, at, isNewest ? name : undefined, this.context),
    );
  }

  /** What the group was created with: as CloudTrail logged it, else the newest version of that time. */
  private firstVersions(target: TemplateVersion[]): TemplateVersion[] | undefined {
    const { group, context, creation } = this;
    const first = creation?.references?.length
      ? this.resolved(creation.references, creation.at, false)
      : target.flatMap(({ template }) => {
          const version = atCreation(template, group.createdAt, context);
          return version ? [{ template, version }] : [];
        });
    if (context.now - (group.createdAt ?? 0) <= REFRESHES_KEPT) return first;
    // Refreshes that AWS has forgotten may have moved the group to any version in between.
    const hasChangeBetween = ({ template, version: from }: TemplateVersion) => {
      const to = target.find((other) => other.template === template)?.version.number ?? 0;
      return versionHistory(template, context).changes.some(
        ({ version }) => version.number > from.number && version.number < to,
      );
    };
    return first?.some(hasChangeBetween) ? undefined : first;
  }
}

/** Each version that ran, with the one that took its place. Undefined when a template came or went. */
function pairUp(ran: TemplateVersion[] | undefined, target: TemplateVersion[]): Roll['moves'][number][] | undefined {
  if (!ran || !target.every(({ template }) => ran.some((other) => other.template === template))) return undefined;
  const moves = ran.flatMap(({ template, version: from }, index) => {
    const candidates = target.filter((other) => other.template === template);
    // Where overrides name one template twice, their order shows which is which.
    const to = candidates.length === 1 ? candidates[0] : ran.length === target.length ? target[index] : undefined;
    return to?.template === template ? [{ template, from, to: to.version }] : [];
  });
  return moves.length === ran.length ? moves : undefined;
}

/** The refreshes that are known to have done nothing but move the group between versions. */
export function* groupRolls(group: Group, context: Context): Generator<Roll> {
  const history = new RefreshHistory(group, context, isRolling);
  for (const [index, refresh] of history.refreshes.entries()) {
    const earlier = history.refreshes[index - 1];
    const target = refresh.at >= windowStart(context) && history.target(refresh);
    if (!target) continue;
    const { id, at, status, instancesLeft } = refresh;
    const { ran, inferred } = history.origin(refresh, earlier, target);
    const moves = pairUp(ran, target)?.filter(({ from, to }) => from !== to) ?? [];
    if (isSome(moves) && !history.wasReshaped(earlier, refresh))
      yield { id, at, moves, inferred, isRunning: status === 'InProgress', instancesLeft };
  }
}

export interface ClassifiedRefresh extends DatedRefresh {
  /** The versions that it moved the group to, where all are known. */
  target?: TemplateVersion[];
  /**
   * `repeat`: it set out to replace every instance, though nothing had really changed since the refresh before.
   * `unknown`: it failed, or what it or the refresh before it launched was not read.
   */
  verdict: 'change' | 'repeat' | 'unknown';
}

/** A group's refreshes from this time on, oldest first, each classified against the last one before it that did not fail. */
export function classifyRefreshes(group: Group, context: Context, since = 0): ClassifiedRefresh[] {
  // Terraform's provider cancels a running refresh to start the next, so in a fast loop none ends.
  const history = new RefreshHistory(group, context, (refresh) => !hasFailedRefresh(refresh));
  // Where nothing shows what the group named, it is enough that its templates did not change.
  const newestAt = ({ at }: DatedRefresh) =>
    allVersions(group.references, context, (template) => versionHistory(template, context).newestAt(at));
  function verdictOf(refresh: DatedRefresh, earlier: DatedRefresh | undefined): ClassifiedRefresh['verdict'] {
    if (!earlier) return 'unknown';
    const [from, to] = [history.target(earlier), history.target(refresh)];
    const moves = from && to ? pairUp(from, to) : pairUp(newestAt(earlier), newestAt(refresh) ?? []);
    if (!moves) return from && to ? 'change' : 'unknown';
    const isIdle = moves.every((move) => gainFromMove(move.from, move.to, false).kind === 'nothing');
    return isIdle && !refresh.skipsMatching && !history.wasReshaped(earlier, refresh) ? 'repeat' : 'change';
  }
  const isWanted = ({ at }: DatedRefresh) => at >= since;
  const judged = history.refreshes.filter(isWanted);
  const earlier = new Map(pairs(judged).map(([before, refresh]) => [refresh, before]));
  return [...judged, ...datedRefreshes(group, context).filter(hasFailedRefresh).filter(isWanted)]
    .map((refresh) => ({
      ...refresh,
      target: history.target(refresh),
      verdict: verdictOf(refresh, earlier.get(refresh)),
    }))
    .sort(byTime);
}

/** The fast loop that a group's refreshes with this verdict make, if any. Failed ones are a loop of their own kind. */
export function refreshLoop(group: Group, verdict: ClassifiedRefresh['verdict'], context: Context) {
  const refreshes = classifyRefreshes(group, context, windowStart(context));
  const alike = refreshes.filter((refresh) => refresh.verdict === verdict && !hasFailedRefresh(refresh));
  const loop = findLoop('refreshes', alike, context, refreshes);
  return loop && isFast(loop.perDay, context) ? loop : undefined;
}
