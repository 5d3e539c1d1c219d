import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'safe-stable-stringify';
import type { LaunchData } from '../model/version';
import { byText, isRecord } from '../util/collections';
import * as fields from './fields';

const isEmpty = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  value === '' ||
  (typeof value === 'object' && Object.keys(value).length === 0);

/**
 * The one spelling of all launch data that is equivalent to this. Hashes take it one top-level member at a time, so
 * no member's spelling may depend on another member.
 */
export function canonical(data: LaunchData, forEks = false): LaunchData {
  const isSpot = isRecord(data.InstanceMarketOptions) && data.InstanceMarketOptions.MarketType === 'spot';

  function isDefault(path: string, value: unknown): boolean {
    if (forEks && fields.REFUSED_BY_EKS.has(path)) return false;
    const fixed = fields.FIXED_DEFAULTS.get(path) ?? (isSpot ? fields.SPOT_DEFAULTS.get(path) : undefined);
    return fixed !== undefined && isDeepStrictEqual(value, fixed);
  }

  function saysNothing(path: string, written: unknown, value: unknown): boolean {
    if (fields.STATUS_FIELDS.has(path) || value === null) return true;
    if (fields.MEANINGFUL_WHEN_EMPTY.has(path)) return false;
    if (fields.MEANINGFUL_WITH_DEFAULTS.has(path) && isRecord(written)) return Object.values(written).every(isEmpty);
    return isEmpty(value) || isDefault(path, value);
  }

  function members(record: LaunchData, parent: string): LaunchData {
    const kept = Object.entries(record).flatMap(([name, written]) => {
      const path = fields.join(parent, name);
      const value = visit(written, path);
      return saysNothing(path, written, value) ? [] : [[name, value]];
    });
    return Object.fromEntries(kept);
  }

  function visit(value: unknown, path: string): unknown {
    if (isRecord(value)) return members(value, path);
    if (!Array.isArray(value)) return value;
    // An element stays even when it is empty: it still asks for a device or an interface.
    const elements = value.map((element) => visit(element, `${path}[]`));
    if (fields.isSet(path)) return elements.sort((a, b) => byText(stringify(a) ?? '', stringify(b) ?? ''));
    const keyed = fields.byKey(path, elements);
    return keyed ? [...keyed.keys()].sort(byText).map((key) => keyed.get(key)) : elements;
  }

  return members(data, '');
}
