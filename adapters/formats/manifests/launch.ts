/** The launch settings of a manifest's template. They are worked out only when something asks for them. */

import { mapValues, once } from 'es-toolkit';
import type { LaunchSettings, Spelling } from '../../../core/changes/change';
import type { Field } from '../../../core/changes/field';
import { scalarText, stepsOf } from '../../../core/changes/model';
import { hasPlaceholder } from '../../../core/changes/placeholders';
import { LaunchPool } from '../../../core/launch/launch-pool';
import { digestUserData } from '../../../core/launch/user-data/digest';
import type { LaunchData } from '../../../core/model/version';
import { isRecord } from '../../../core/util/collections';
import type { Manifest } from './manifest';

const BASE64 = /^[A-Za-z0-9+/=\s]*$/;

/** A placeholder may stand for a whole list of blocks, or for one of them. What reads launch data expects objects there. */
const withBlocks = (data: LaunchData): LaunchData =>
  mapValues(data, (value, name) =>
    name === 'NetworkInterfaces' || name === 'BlockDeviceMappings'
      ? [value ?? []].flat().map((item) => (isRecord(item) ? item : { Value: item }))
      : value,
  );

const KEYS = ['DeviceName', 'ResourceType', 'Key', 'DeviceIndex'];

/** From a field of launch data to the file's own names and its place there. */
function spell(ec2Field: string, data: Field, { isSensitive }: Manifest, ownName: OwnName): Spelling {
  let field = data;
  const names: string[] = [];
  for (const { member, key } of stepsOf(ec2Field)) {
    field = field.get(ownName(member));
    if (isSensitive?.(field.path)) return { name: field.name, path: field.path, sensitive: true };
    names.push(key === undefined ? field.name : `${field.name}[${key}]`);
    const hasKey = (item: Field) => item.name === key || KEYS.some((one) => scalarText(item.get(one).written) === key);
    if (key !== undefined) field = field.children().find(hasKey) ?? field;
  }
  return { name: names.join('.'), path: field.path, sensitive: false };
}

/** What the tool calls a member of launch data that EC2 has this name for. */
type OwnName = (ec2Name: string) => string;

/**
 * `launchData` gives it in EC2's names, with placeholders. Its user data may be base64 or, failing that, plain text.
 * `data` is where the file has it.
 */
export function launchSettings(
  manifest: Manifest,
  launchData: () => LaunchData,
  data: Field,
  ownName: OwnName = (name) => name,
): LaunchSettings {
  const read = once(() => {
    const { UserData: written, ...rest } = withBlocks(launchData());
    const text = typeof written === 'string' ? written : JSON.stringify(written ?? undefined);
    const base64 = text && (BASE64.test(text) ? text : Buffer.from(text).toString('base64'));
    return {
      content: { launch: new LaunchPool(true).add(rest, false) },
      userData: base64 ? { base64, digest: once(() => digestUserData(base64)) } : undefined,
      hasPlaceholders: hasPlaceholder([rest, base64 && Buffer.from(base64, 'base64').toString()]),
    };
  });
  return {
    setting: (name) => data.get(name),
    spell: (field) => spell(field, data, manifest, ownName),
    get content() {
      return read().content;
    },
    get userData() {
      return read().userData;
    },
    get hasPlaceholders() {
      return read().hasPlaceholders;
    },
  };
}
