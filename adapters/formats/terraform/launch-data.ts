/** From the attributes of an `aws_launch_template` to the launch data that the provider sends, and back. */

import type { Spelling } from '../../../core/changes/change';
import { dotted, type Path, scalarText, stepsOf } from '../../../core/changes/model';
import { join } from '../../../core/launch/fields';
import type { LaunchData } from '../../../core/model/version';
import { isRecord } from '../../../core/util/collections';
import { hashValue } from '../../../core/util/hash';
import { asList, asMembers, at, type Members } from '../values';
import {
  ALWAYS_SENT,
  EC2_NAMES,
  isBlock,
  LISTS,
  NOT_VERSIONED,
  providerName,
  TEXT_BOOLEANS,
  WRAPPED,
} from './attributes';
import { contains, isUnset, type PlanEntry, UNKNOWN } from './entries';

interface Converted {
  data: LaunchData;
  /** The fields whose value is not known yet. */
  unknown: string[];
  /** Blocks that are there and send nothing. */
  emptyBlocks: Path[];
}

/** Where a block is, in the provider's names and in EC2's. */
interface Place {
  path: Path;
  field: string;
}

/** An attribute of a newer provider keeps its own name, so that it can never pass for a default or a status field. */
const ec2Name = (name: string): string => EC2_NAMES.get(name) ?? name;

/** How `differences` names an element of a list. */
function elementKey(block: unknown): string {
  const key = at(block, 'device_name') ?? at(block, 'resource_type') ?? at(block, 'device_index') ?? 0;
  const card = at(block, 'network_card_index');
  return typeof card === 'number' && card > 0 ? `${card}:${scalarText(key)}` : scalarText(key);
}

function plainValue(name: string, value: unknown, block: Members): unknown {
  if (TEXT_BOOLEANS.has(name) && (value === 'true' || value === 'false')) return value === 'true';
  if (name === 'tags') return Object.entries(asMembers(value)).map(([Key, Value]) => ({ Key, Value }));
  const member = WRAPPED.get(name);
  // No other attribute is an object, so one that is counts as it stands.
  if (!member) return [value].flat().some(isRecord) ? hashValue(value) : value;
  const primary = (address: unknown) => name === 'ipv4_addresses' && { Primary: address === block.private_ip_address };
  return asList(value).map((address) => ({ ...primary(address), [member]: address }));
}

/** `false` is a value, and so is a `max` of 0. An interface is sent with its index even when that is zero. */
const isEmptyBlock = (name: string, block: Members): boolean =>
  !name.endsWith('_interfaces') &&
  block.max !== 0 &&
  Object.values(block).every((member) => member !== false && isUnset(member));

/** What the provider sends for an attribute that reads as not set, in a block that is not empty. */
function sentWhenUnset(name: string, block: Members, { path }: Place): unknown {
  if (name === 'max' && isUnset(block.min)) return 0;
  return name === 'delete_on_termination' && path[0] === 'secondary_interfaces' ? false : ALWAYS_SENT.get(name);
}

/** In an update both sides come from state, so there `false` and `0` in an attribute of a newer provider are values. */
export function toLaunchData(attributes: Members, isUpdate = false): Converted {
  const unknown: string[] = [];
  const emptyBlocks: Path[] = [];

  function blocks(name: string, value: unknown[], { path, field }: Place): unknown {
    const sent = value.map(asMembers).flatMap((block, index) => {
      const place = { path: [...path, index], field: LISTS.has(name) ? `${field}[${elementKey(block)}]` : field };
      if (!isEmptyBlock(name, block)) return [members(block, Object.keys(block), place)];
      emptyBlocks.push(place.path);
      return [];
    });
    return LISTS.has(name) && sent.length > 0 ? sent : sent[0];
  }

  function attribute(name: string, block: Members, parent: Place): unknown {
    const value = block[name];
    if (isUnset(value)) {
      if (EC2_NAMES.has(name)) return sentWhenUnset(name, block, parent);
      return isUpdate && (value === false || value === 0) ? hashValue(value) : undefined;
    }
    const field = join(parent.field, ec2Name(name));
    if (isBlock(name) && Array.isArray(value) && !value.includes(UNKNOWN))
      return blocks(name, value, { path: [...parent.path, name], field });
    if (contains(value, UNKNOWN)) return void unknown.push(field);
    return EC2_NAMES.has(name) ? plainValue(name, value, block) : hashValue(value);
  }

  function members(block: Members, names: string[], place: Place): LaunchData {
    const entries = names.map((name) => [ec2Name(name), attribute(name, block, place)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  const type = attributes.instance_type;
  const mayBurst = type === UNKNOWN || /^t\d/.test(scalarText(type));
  const isSent = (name: string) =>
    !NOT_VERSIONED.has(name) && name !== 'description' && (name !== 'credit_specification' || mayBurst);
  const data = members(attributes, Object.keys(attributes).filter(isSent), { path: [], field: '' });
  return { data, unknown, emptyBlocks };
}

/** From a field of launch data back to the provider's names. */
export function spell(field: string, entry: Pick<PlanEntry, 'after' | 'isSensitive'>): Spelling {
  const names: string[] = [];
  const path: Path = [];
  for (const { member, key } of stepsOf(field)) {
    const name = providerName(member);
    names.push(key === undefined ? name : `${name}[${key}]`);
    path.push(name);
    if (name === 'tags') break;
    const blocks = at(entry.after, ...path);
    if (!Array.isArray(blocks) || !isRecord(blocks[0])) continue;
    const position = blocks.findIndex((block) => elementKey(block) === key);
    path.push(Math.max(position, 0));
  }
  const sensitive = entry.isSensitive(...path.slice(0, 1));
  const withoutKeys = () => dotted(path.filter((step, depth) => depth === 0 || EC2_NAMES.has(String(step))));
  return { name: sensitive ? withoutKeys() : names.join('.'), path, sensitive };
}
