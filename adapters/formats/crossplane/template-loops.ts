/** What keeps Crossplane writing to a LaunchTemplate that has not changed. */

import type { TemplateChange } from '../../../core/changes/change';
import { pitfallAt } from '../../../core/changes/field';
import type { Pitfall } from '../../../core/changes/model';
import { isRecord } from '../../../core/util/collections';
import type { Manifest } from '../manifests/manifest';
import { externalName, isWhole } from './settings';

/** The blocks that the provider is known not to send when they are empty. */
const DROPPED_WHEN_EMPTY = [
  'capacityReservationSpecification',
  'cpuOptions',
  'enclaveOptions',
  'hibernationOptions',
  'iamInstanceProfile',
  'instanceMarketOptions',
  'instanceRequirements',
  'monitoring',
  'placement',
  'privateDnsNameOptions',
];

const NOT_LAUNCH_SETTINGS = new Set(['region', 'name', 'namePrefix', 'tags', 'defaultVersion', 'updateDefaultVersion']);

/** The API server drops null members, so a block of them is empty too. */
function isEmptyBlock(written: unknown): boolean {
  const block = Array.isArray(written) ? written[0] : written;
  return isRecord(block) && Object.values(block).every((member) => member === null);
}

export const emptyBlocks = ({ settings, root, updates }: Manifest): TemplateChange['emptyBlocks'] =>
  (updates ? DROPPED_WHEN_EMPTY : []).flatMap((name) => {
    const block = settings.get(name);
    const certainty = block.holds(isEmptyBlock);
    return certainty && !root.get('spec', 'initProvider', name).isSet ? { path: block.path, certainty } : [];
  });

function* bareImport(manifest: Manifest): Generator<Pitfall> {
  const { settings, root } = manifest;
  if (!externalName(manifest).isSet || !isWhole(manifest)) return;
  const hasLaunchSettings = [settings, root.get('spec', 'initProvider')].some(
    (side) =>
      side.replacements.length > 0 ||
      [...side.children().flatMap(({ name, mayBeSet }) => (mayBeSet ? name : [])), ...side.patchedKeys].some(
        (name) => !NOT_LAUNCH_SETTINGS.has(name),
      ),
  );
  if (hasLaunchSettings) return;
  yield pitfallAt(settings, {
    rule: 'version-loop',
    severity: 'high',
    title: 'It imports a template and gives no launch settings, so Crossplane writes a blank version, and may loop.',
    fix: 'Import with `managementPolicies: [Observe]`, copy the launch settings from `status.atProvider` into `forProvider`, and only then allow updates.',
  });
}

function* twoDefaults(manifest: Manifest): Generator<Pitfall> {
  const pinned = manifest.settings.get('defaultVersion');
  const certainty = manifest.settings.get('updateDefaultVersion').holds((written) => written === true);
  if (!pinned.isSet || !certainty) return;
  const title =
    'defaultVersion holds the default still while updateDefaultVersion moves it. After the next edit, the template is updated forever.';
  const fix = 'Remove `defaultVersion`.';
  yield pitfallAt(pinned, { rule: 'version-loop', severity: 'medium', title, fix }, certainty);
}

export function* templateLoops(manifest: Manifest): Generator<Pitfall> {
  if (!manifest.updates) return;
  yield* bareImport(manifest);
  yield* twoDefaults(manifest);
}
