import { versionRecord } from '../../../adapters/sources/versions/record';
import { compareContent, differences } from '../../../core/launch/compare';
import { Digester } from '../../../core/launch/digester';
import { NOW, version } from '../../support/records';

/** Launch data, taken the way that a scan takes it. */
export const digest = (data, digester = new Digester()) =>
  digester.digest(versionRecord.parse(version('web', { number: 1, at: NOW, data })));

export function compare(before, after, forEks = false) {
  const [old, fresh] = [digest(before), digest(after)];
  const found = differences(old, fresh, forEks);
  return { verdict: compareContent(old, fresh, forEks), differences: found, fields: found.map(({ field }) => field) };
}

/** Fails unless the verdict is the same in both directions. */
export function verdict(a, b, forEks = false) {
  const there = compare(a, b, forEks).verdict;
  expect(compare(b, a, forEks).verdict).toBe(there);
  return there;
}

const IDENTITY = { BlockDeviceMappings: { DeviceName: '/dev/xvda' }, NetworkInterfaces: { DeviceIndex: 0 } };

/** Launch data with one value at a path such as `NetworkInterfaces[].Groups`. With no value, only its list element. */
export function dataWith(path: string, value?) {
  const [, list, rest] = path.match(/^(?:(\w+)\[\]\.)?(.*)$/);
  const nested = value === undefined ? {} : rest.split('.').reduceRight((inner, name) => ({ [name]: inner }), value);
  return list ? { [list]: [{ ...IDENTITY[list], ...nested }] } : nested;
}
