import { tenths } from '../history/loops';
import { isBeingPruned, storedGrowth } from '../history/pruning';
import { versionHistory } from '../history/template-history';
import { classifyUpdates, historyLength, isRepeat } from '../history/updates';
import type { History, Step } from '../history/versions';
import type { Resource } from '../model/finding';
import type { Nodegroup, Template } from '../model/inventory';
import { lacksSome } from '../model/read';
import { FIELDS_KEPT, type Timeline, type UpdateTimeline, type VersionTimeline } from '../model/timeline';
import type { Version } from '../model/version';
import type { Observation } from '../rules/rule';
import type { Context } from '../usage/context';
import { groupBy, pairs } from '../util/collections';
import { clip } from '../util/text';
import { DAY } from '../util/time';

const MOST_POINTS = 30;
const MOST_UPDATES = 90;
const MOST_CHANGES = 20;
const LONGEST_FIELD = 200;

/** Evenly spread, with the first and the last. */
const thinned = <T>(items: readonly T[], most: number): T[] =>
  items.length <= most
    ? [...items]
    : Array.from({ length: most }, (_, index) => items[Math.round((index * (items.length - 1)) / (most - 1))] as T);

const skipsNumbers = ({ before, version }: Pick<Step, 'before' | 'version'>): boolean =>
  version.number > before.number + 1;

/** Rules judge nothing across a gap in the numbers. But where its two sides differ, something did change in it. */
function newestChanges(history: History): Step[] {
  const acrossGaps = pairs(history.versions)
    .filter(([before, version]) => skipsNumbers({ before, version }))
    .map(([before, version]) => history.compare(before, version))
    .filter(({ verdict }) => verdict === 'changed');
  return [...history.changes.slice(-MOST_CHANGES), ...acrossGaps]
    .sort((a, b) => a.version.number - b.version.number)
    .slice(-MOST_CHANGES);
}

function missingVersions(template: Template, lastChange: number, context: Context): VersionTimeline['missing'] {
  const { versions, latestVersion = 0, read } = template;
  const newest = Math.max(latestVersion, versions.at(-1)?.number ?? 0);
  const missingAbove = (floor: number) => newest - floor - versions.filter(({ number }) => number > floor).length;
  const total = missingAbove(0);
  const mayExist = lacksSome(read) || (total > 0 && read.extent !== 'whole');
  const why = mayExist ? 'unread' : isBeingPruned(template, context) ? 'pruned' : 'deleted';
  return { total, sinceChange: missingAbove(lastChange), why };
}

function versionTimeline(template: Template, seen: Observation[], context: Context): VersionTimeline {
  const { versions } = template;
  const history = versionHistory(template, context);
  const stored = new Map(versions.map((version, index) => [version, index + 1]));
  const countAt = (version: Version) => ({ at: version.at, stored: stored.get(version) ?? 0 });
  const changes = newestChanges(history);
  // The versions next to a long silence keep the line from cutting across it.
  const newestRuns = history.runs().slice(-MOST_CHANGES);
  const corners = [
    ...changes.flatMap(({ before, version }) => [before, version]),
    ...newestRuns.flatMap((run) => run.slice(0, 2)),
  ];
  const shown = new Set([...thinned(versions, MOST_POINTS), ...corners]);
  const quota = context.quotas.versionsPerTemplate;
  const growth = storedGrowth(template, context);
  const perDay = (seen.find(({ loop }) => loop?.source === 'versions')?.loop ?? growth)?.perDay;
  return {
    kind: 'versions',
    points: versions.filter((version) => shown.has(version)).map(countAt),
    changes: changes.map((step) => {
      const fields = history.fields([step]);
      return {
        ...countAt(step.version),
        version: step.version.number,
        fields: fields.slice(0, FIELDS_KEPT).map((field) => clip(field, LONGEST_FIELD)),
        fieldCount: fields.length,
        ...(skipsNumbers(step) && { after: step.before.number }),
      };
    }),
    quota,
    perDay: perDay && tenths(perDay),
    fullAt: growth && context.now + ((quota - versions.length) / growth.perDay) * DAY,
    missing: missingVersions(template, changes.at(-1)?.version.number ?? 0, context),
  };
}

function updateTimeline(nodegroup: Nodegroup, context: Context): UpdateTimeline {
  const updates = classifyUpdates(nodegroup, context);
  const marked = updates.map(({ at, type, status, verdict }) => ({
    at,
    type,
    status,
    repeat: isRepeat({ verdict }),
    ...(verdict === 'unknown' && { unjudged: true as const }),
  }));
  // Each kind is thinned by itself, so that one failure among a thousand repeats is still drawn.
  const kinds = [...groupBy(marked, ({ status, repeat, unjudged }) => [status, repeat, unjudged].join()).values()];
  const most = updates.length <= MOST_UPDATES ? MOST_UPDATES : Math.floor(MOST_UPDATES / kinds.length);
  return {
    kind: 'updates',
    updates: kinds.flatMap((alike) => thinned(alike, Math.max(most, 2))).sort((a, b) => a.at - b.at),
    total: historyLength(nodegroup),
    read: {
      updates: updates.length,
      repeats: updates.filter(isRepeat).length,
      failures: updates.filter(({ status }) => status === 'Failed').length,
    },
  };
}

/** What the HTML report draws for a resource, given what the rules saw on it. */
export function buildTimeline(resource: Resource, seen: Observation[], context: Context): Timeline | undefined {
  const template = resource.type === 'launch-template' ? context.template(resource) : undefined;
  if (template?.versions.some(({ number }) => number > 1)) return versionTimeline(template, seen, context);
  const nodegroup = context.nodegroupOf(resource);
  return nodegroup?.updates.length ? updateTimeline(nodegroup, context) : undefined;
}
