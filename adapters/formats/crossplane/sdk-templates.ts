/** The launch templates of ACK and of Crossplane's classic provider. Both are generated from EC2's API, with Go's spelling. */
import { lowerFirst, mapKeys, mapValues, upperFirst } from 'es-toolkit';
import type { FieldTable } from '../../../core/changes/edits';
import { isRecord } from '../../../core/util/collections';
import { launchSettings } from '../manifests/launch';
import type { DeclaredTemplate, Manifest } from '../manifests/manifest';
import { EC2_NAMES } from '../terraform/attributes';
import { asBlock, asNumber, asText } from '../values';
import { isRetained } from './settings';

/** `imageID` is `ImageId`, and `httpProtocolIPv6` is `HttpProtocolIpv6`. */
const BY_LOWER_CASE = new Map([...EC2_NAMES.values()].map((name) => [name.toLowerCase(), name]));

function withEc2Names(value: unknown): unknown {
  if (!isRecord(value)) return Array.isArray(value) ? value.map(withEc2Names) : value;
  return mapKeys(mapValues(value, withEc2Names), (_, key) => BY_LOWER_CASE.get(key.toLowerCase()) ?? upperFirst(key));
}

/** `keys` are the settings that hold the template's name and its launch data. */
export function readSdkTemplate(
  manifest: Manifest,
  table: FieldTable,
  keys: { name: string; data: string },
): DeclaredTemplate {
  const { settings, applied } = manifest;
  const launchData = () => asBlock(withEc2Names(applied()[keys.data]), keys.data);
  return {
    kind: 'template',
    table,
    values: applied,
    launch: launchSettings(manifest, launchData, settings.get(keys.data), lowerFirst),
    defaultVersion: asNumber(settings.get('defaultVersion').value),
    isRetained: isRetained(manifest),
    inAccount: { name: asText(settings.get(keys.name).value) },
  };
}
