/** Groups that a plan deletes at one address and creates at another, which Terraform takes for two unrelated ones. */
import { findRenames } from '../renames';
import { asList, asText } from '../values';
import { contains, type PlanEntry, UNKNOWN } from './entries';
import type { Linker } from './references';

const existingSide = ({ action, before, after }: PlanEntry) => (action === 'delete' ? before : after);

function placeOf(group: PlanEntry): string | undefined {
  const { cluster_name, region, subnet_ids, vpc_zone_identifier } = existingSide(group);
  const subnets = asList(subnet_ids ?? vpc_zone_identifier);
  if (subnets.length === 0 || contains([cluster_name, subnets], UNKNOWN)) return undefined;
  return JSON.stringify([group.type, cluster_name, asText(region), subnets.toSorted()]);
}

/** In one module instance and with one template, the two are a swap. Otherwise they become one replaced group. */
export function matchNewAddresses(groups: PlanEntry[], linker: Linker): PlanEntry[] {
  const having = (wanted: PlanEntry['action']) => groups.filter(({ action }) => action === wanted);
  const [deleted, created] = [having('delete'), having('create')];

  function swapKey(group: PlanEntry): string | undefined {
    const [link] = linker.links(group);
    const choice = link?.after ?? link?.before;
    const template = choice?.template?.resource.id ?? choice?.inAccount?.id ?? choice?.inAccount?.name;
    return template && JSON.stringify([group.type, group.module, template]);
  }

  const withPlace = (group: PlanEntry) => swapKey(group) && `${swapKey(group)} ${placeOf(group)}`;
  const oldOf = findRenames(deleted, created, [swapKey, withPlace, placeOf]);
  const isSwap = (old: PlanEntry, fresh: PlanEntry) => swapKey(old) !== undefined && swapKey(old) === swapKey(fresh);
  const newOf = new Map([...oldOf].map(([fresh, old]) => [old, fresh]));
  return groups.flatMap((group): PlanEntry[] => {
    const [old, fresh] = [oldOf.get(group), newOf.get(group)];
    if (fresh) return isSwap(group, fresh) ? [{ ...group, swappedFor: fresh.address }] : [];
    if (!old || isSwap(old, group)) return [group];
    const isSensitive: PlanEntry['isSensitive'] = (...path) => old.isSensitive(...path) || group.isSensitive(...path);
    return [{ ...group, action: 'replace', before: old.before, renamedFrom: old.address, isSensitive }];
  });
}
