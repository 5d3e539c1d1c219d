/** A NodePool's and an EC2NodeClass's settings as Karpenter's hash sees them, with the defaults that the API server fills in. */
import { mapValues, sumBy } from 'es-toolkit';
import { stringify } from 'safe-stable-stringify';
import { scalarText } from '../../../core/changes/model';
import { byText, groupBy, isRecord } from '../../../core/util/collections';
import { asList, asMembers, at, type Members } from '../values';
import { describeRequirements } from './requirements';

/** The hash tells an empty list or map from a missing one, so those are kept as text. */
export const EMPTY: unknown[] = ['', '[]', '{}'];

/** These are no pointers in Go, so their zero value is the same as none. */
const ZERO_VALUES = new Map<string, unknown>([
  ['rootVolume', false],
  ['value', ''],
  ['role', ''],
  ['deviceIndex', 0],
  ['networkCardIndex', 0],
]);
const USERS_MAPS = ['tags', 'labels', 'annotations'];

/** The order of a list does not count. */
function hashed(value: unknown, name = ''): unknown {
  if (typeof value !== 'object' || !value) return value;
  if (Object.keys(value).length === 0) return JSON.stringify(value);
  if (Array.isArray(value))
    return value.map((item) => hashed(item)).sort((a, b) => byText(stringify(a) ?? '', stringify(b) ?? ''));
  if (USERS_MAPS.includes(name)) return value;
  const given = Object.entries(value).filter(([key, member]) => member !== null && member !== ZERO_VALUES.get(key));
  return Object.fromEntries(given.map(([key, member]) => [key, hashed(member, key)]));
}

/** By key, so that an edit names the one item that changed. */
const byKey = (list: unknown, key: string) =>
  Object.fromEntries(groupBy(asList(list), (item) => scalarText(at(item, key))));

const METADATA_DEFAULTS = {
  httpEndpoint: 'enabled',
  httpProtocolIPv6: 'disabled',
  httpPutResponseHopLimit: 1,
  httpTokens: 'required',
};

export function classValues(spec: Members): Members {
  const values = asMembers(hashed(spec));
  const { amiFamily, amiSelectorTerms, metadataOptions = {}, blockDeviceMappings: devices } = values;
  const alias = asList(amiSelectorTerms)
    .map((term) => scalarText(at(term, 'alias')))
    .find(Boolean);
  const isWritten = isRecord(metadataOptions) || metadataOptions === '{}';
  return {
    ...values,
    amiFamily: scalarText(amiFamily ?? alias?.split('@')[0] ?? 'Custom').toLowerCase(),
    metadataOptions: isWritten ? { ...METADATA_DEFAULTS, ...asMembers(metadataOptions) } : metadataOptions,
    blockDeviceMappings: Array.isArray(devices) ? byKey(devices, 'deviceName') : devices,
  };
}

const SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1 };

/** `720h`, `720h0m0s` and `43200m` are one duration. */
function duration(value: unknown): unknown {
  if (typeof value !== 'string' || !/^(\d+[hms])+$/.test(value)) return value;
  const seconds = sumBy(
    [...value.matchAll(/(\d+)(.)/g)],
    ([, amount, unit = '']) => Number(amount) * (SECONDS[unit] ?? 0),
  );
  const [unit, length] = Object.entries(SECONDS).find(([, one]) => seconds % one === 0) ?? ['s', 1];
  return `${seconds / length}${unit}`;
}

export function poolValues(spec: Members): Members {
  if (!isRecord(spec.template) || !isRecord(spec.template.spec)) return spec;
  const { requirements, expireAfter, terminationGracePeriod, ...rest } = asMembers(hashed(spec.template.spec));
  return {
    ...spec,
    template: {
      ...spec.template,
      metadata: isRecord(spec.template.metadata) ? mapValues(spec.template.metadata, hashed) : spec.template.metadata,
      spec: {
        ...rest,
        requirements:
          typeof requirements === 'string' && requirements !== '[]'
            ? { '*': requirements }
            : mapValues(byKey(requirements, 'key'), describeRequirements),
        expireAfter: duration(expireAfter ?? '720h'),
        terminationGracePeriod: duration(terminationGracePeriod),
      },
    },
  };
}
