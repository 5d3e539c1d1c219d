/** The launch settings of a manifest's template. They are worked out only when something asks for them. */

import { once } from 'es-toolkit';
import type { LaunchSettings } from '../../../core/changes/change';
import { hasPlaceholder } from '../../../core/changes/placeholders';
import { LaunchPool } from '../../../core/launch/launch-pool';
import { digestUserData } from '../../../core/launch/user-data/digest';
import type { LaunchData } from '../../../core/model/version';

const BASE64 = /^[A-Za-z0-9+/=\s]*$/;

/** `launchData` gives it in EC2's names, with placeholders. Its user data may be base64 or, failing that, plain text. */
export function launchSettings(
  launchData: () => LaunchData,
  names: Pick<LaunchSettings, 'setting' | 'spell'>,
): LaunchSettings {
  const read = once(() => {
    const { UserData: written, ...data } = launchData();
    const text = typeof written === 'string' ? written : JSON.stringify(written ?? undefined);
    const base64 = text && (BASE64.test(text) ? text : Buffer.from(text).toString('base64'));
    return {
      content: { launch: new LaunchPool(true).add(data, false) },
      userData: base64 ? { base64, digest: once(() => digestUserData(base64)) } : undefined,
      hasPlaceholders: hasPlaceholder([data, base64 && Buffer.from(base64, 'base64').toString()]),
    };
  });
  return {
    ...names,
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
