import { formatTime } from '../util/text';
import type { Inventory } from './inventory';
import { FILTERED, type Read, type Reads } from './read';

/** What was cut out of a read must not look deleted to something that names it. */
const cutShort = <R extends Read>(read: R): R | Read => (read.extent === 'whole' ? FILTERED : read);

/** The inventory judged at another time. What is dated later is left out; settings and deletions cannot be undone. */
export function asOf(inventory: Inventory, now: number): Inventory {
  let isCut = false;
  function until<T extends { at?: number; createdAt?: number }>(items: T[]): T[] {
    const kept = items.filter(({ at, createdAt }) => (at ?? createdAt ?? now) <= now);
    isCut ||= kept.length < items.length;
    return kept;
  }
  const templates = until(inventory.templates).flatMap((template) => {
    const versions = until(template.versions);
    if (versions.length === template.versions.length) return [template];
    // Versions that were saved alone give the template's age only through its first.
    if (versions.length === 0 && template.versions[0]?.number === 1) return [];
    return [{ ...template, versions, latestVersion: versions.at(-1)?.number, read: cutShort(template.read) }];
  });
  const reads: Reads =
    templates.length < inventory.templates.length
      ? { ...inventory.reads, templates: cutShort(inventory.reads.templates) }
      : inventory.reads;
  const earlier = {
    templates,
    nodegroups: until(inventory.nodegroups).map((nodegroup) => ({ ...nodegroup, updates: until(nodegroup.updates) })),
    groups: until(inventory.groups).map((group) => ({
      ...group,
      refreshes: until(group.refreshes),
      setups: group.setups?.filter(({ firstSeenAt }) => firstSeenAt <= now),
    })),
    fleets: until(inventory.fleets),
    spotFleets: until(inventory.spotFleets),
    activities: until(inventory.activities),
    events: until(inventory.events),
  };
  if (!isCut) return { ...inventory, now };
  const notes = [...inventory.notes, `What was made or happened after ${formatTime(now)} was left out.`];
  return { ...inventory, ...earlier, now, reads, notes };
}
