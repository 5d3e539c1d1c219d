/** What keeps Crossplane writing to a LaunchTemplate that has not changed. */
import { isRecord } from '../../util/collections';
import type { Remark } from '../model';
import { externalName, isWhole, type Manifest, remarkAt } from './manifest';

/** The blocks that the provider is known not to send when they are empty. */
export const DROPPED_WHEN_EMPTY = [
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

function* emptyBlocks(manifest: Manifest): Generator<Remark> {
  for (const name of DROPPED_WHEN_EMPTY) {
    const block = manifest.settings.get(name);
    const certainty = block.holds(isEmptyBlock);
    if (!certainty || manifest.root.get('spec', 'initProvider', name).isSet) continue;
    const title = `${name} is an empty block. It is never sent and reads back as absent, so every reconcile writes a version.`;
    const fix = `Remove the empty \`${name}\`.`;
    yield remarkAt(manifest, block, { rule: 'version-loop', severity: 'high', title, fix }, certainty);
  }
}

function* bareImport(manifest: Manifest): Generator<Remark> {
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
  yield remarkAt(manifest, settings, {
    rule: 'version-loop',
    severity: 'high',
    title: 'It imports a template and gives no launch settings, so Crossplane writes a blank version, and may loop.',
    fix: 'Import with `managementPolicies: [Observe]`, copy the launch settings from `status.atProvider` into `forProvider`, and only then allow updates.',
  });
}

function* twoDefaults(manifest: Manifest): Generator<Remark> {
  const pinned = manifest.settings.get('defaultVersion');
  const certainty = manifest.settings.get('updateDefaultVersion').holds((written) => written === true);
  if (!pinned.isSet || !certainty) return;
  const title =
    'defaultVersion holds the default still while updateDefaultVersion moves it. After the next edit, the template is updated forever.';
  const fix = 'Remove `defaultVersion`.';
  yield remarkAt(manifest, pinned, { rule: 'version-loop', severity: 'medium', title, fix }, certainty);
}

export function* templateLoops(manifest: Manifest): Generator<Remark> {
  if (manifest.tool !== 'crossplane' || manifest.resource.type !== 'launch-template' || !manifest.updates) return;
  yield* emptyBlocks(manifest);
  yield* bareImport(manifest);
  yield* twoDefaults(manifest);
}
