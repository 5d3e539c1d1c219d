/**
 * What scans have seen each Auto Scaling group launch and run. The history is written only when a group changes. A
 * second, small entry says when a scan last found all of it still true.
 */

import { windowMs } from '../../../core/history/loops';
import type { Group, Reference, Setup } from '../../../core/model/inventory';
import type { Context } from '../../../core/usage/context';
import { hashValue } from '../../../core/util/hash';
import type { Kind } from '../../aws/memory/memory';
import type { Scan } from '../../aws/scan';
import { distinct } from '../common/distinct';

type Seen = Omit<Setup, 'firstSeenAt' | 'lastSeenAt'>;

interface SetupLog {
  /** The ARN distinguishes a group from an earlier one of the same name. */
  group: string;
  past: Setup[];
  current?: Seen & { firstSeenAt: number };
}

const SETUPS: Kind<SetupLog[]> = { name: 'setups', scheme: '1' };
const LAST_SEEN: Kind<{ at: number; logsHash: string }> = { name: 'setups-seen', scheme: '1' };

/** A group on `$Latest` of a looping template is different in every scan. */
const MOST_SETUPS = 200;

/** Undefined when an alias cannot be resolved, since its template was not read. */
function observe({ references, instances = [], policy, subnets }: Group, context: Context): Seen | undefined {
  const launches = references.flatMap((reference): Reference[] => {
    if (!reference.version.startsWith('$')) return [reference];
    const template = context.template(reference);
    const number = template && context.numberOf(template, reference.version);
    return number ? [{ ...reference, version: String(number) }] : [];
  });
  const runs = distinct(
    instances.flatMap(({ reference }) => reference ?? []),
    ({ id, name, version }) => `${id ?? name} ${version}`,
  );
  return launches.length > 0 && launches.length === references.length ? { launches, runs, policy, subnets } : undefined;
}

/** By group name, the setups of the users' own groups. This scan's is remembered, if it listed all groups. */
export function trackSetups(context: Context, { memory, now }: Scan): Map<string, Setup[]> {
  const stored = memory.get(SETUPS, '') ?? [];
  const last = memory.get(LAST_SEEN, '');
  const lastSeenAt = last?.logsHash === hashValue(stored) ? last.at : 0;
  const earlier = new Map(stored.map((log) => [log.group, log]));

  function advance(group: Group): SetupLog {
    const id = group.arn ?? group.name;
    const { past = [], current } = earlier.get(id) ?? {};
    const seen = observe(group, context);
    const isSame = current && hashValue({ ...seen, firstSeenAt: current.firstSeenAt }) === hashValue(current);
    const ended = current && !isSame ? [{ ...current, lastSeenAt: Math.max(current.firstSeenAt, lastSeenAt) }] : [];
    const recent = [...past, ...ended].filter((setup) => setup.lastSeenAt >= now - windowMs(context));
    return {
      group: id,
      past: recent.slice(-MOST_SETUPS),
      current: isSame ? current : seen && { ...seen, firstSeenAt: now },
    };
  }
  const logs = new Map(context.ownGroups.map((group) => [group.name, advance(group)]));
  if (context.read('groups').extent === 'whole' && logs.size + stored.length > 0) {
    memory.set(SETUPS, '', [...logs.values()]);
    memory.set(LAST_SEEN, '', { at: now, logsHash: hashValue([...logs.values()]) });
  }
  return new Map(
    [...logs].map(([name, { past, current }]) => [name, current ? [...past, { ...current, lastSeenAt: now }] : past]),
  );
}
