import { mapValues } from 'es-toolkit';
import { isRecord } from '../../../core/util/collections';
import { launchSettings } from '../manifests/launch';
import type { DeclaredTemplate, Manifest } from '../manifests/manifest';
import { asBlock } from '../values';
import { commonTo } from './resources';
import type { Stack } from './stack';
import { LAUNCH_TEMPLATE } from './tables';

/** These stay text even when they look like a number or a boolean. */
const TEXT = /^(Key|Value|Description|UserData|MaxPrice|NoDevice|SecurityGroups|\w*Name)$/;

/** CloudFormation has every scalar as text, and EC2 has numbers and booleans. */
function withTypes(value: unknown, name = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => withTypes(item, name));
  if (isRecord(value)) return mapValues(value, withTypes);
  if (typeof value !== 'string' || TEXT.test(name)) return value;
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
  return /^\d{1,9}$/.test(value) ? Number(value) : value;
}

export function readTemplate(manifest: Manifest, stack: Stack): DeclaredTemplate {
  const common = commonTo(manifest, stack, 'LaunchTemplateName');
  const data = manifest.settings.get('LaunchTemplateData');
  function launchData() {
    // A transform may give all of the properties at once.
    const { LaunchTemplateData, Properties } = common.values();
    return asBlock(withTypes(LaunchTemplateData ?? Properties), 'LaunchTemplateData');
  }
  return {
    kind: 'template',
    ...common,
    table: LAUNCH_TEMPLATE,
    place: () => [manifest.file],
    launch: launchSettings(manifest, launchData, data),
  };
}
