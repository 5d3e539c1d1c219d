/** Crossplane's and ACK's launch templates and groups, which name most of their fields alike. */
import type { ToolTraits } from '../../../core/changes/change';
import { isAlias } from '../../../core/changes/model';
import { launchSettings } from '../manifests/launch';
import { type DeclaredLink, type Manifest, mayWrite, type Reader, type Side } from '../manifests/manifest';
import { asMembers, asNumber } from '../values';
import { autoscalerFight } from './autoscaler-fight';
import { blockShapes } from './block-shapes';
import { launchSource } from './launch-source';
import { initialSetting } from './settings';
import { emptyBlocks, templateLoops } from './template-loops';
import { templateFinder } from './ties';

const traits: ToolTraits = {
  run: 'change',
  isController: true,
  followLatest: () => "Raise the group's `launchTemplate.version` to the template's new latest version.",
};

export const readControlledTemplate: Reader = (manifest) => {
  const { tool, settings } = manifest;
  const isCrossplane = tool === 'crossplane';
  const data = isCrossplane ? settings : settings.get('data');
  return {
    kind: 'template',
    traits,
    table: { fields: {} },
    values: () => settings.written,
    launch: launchSettings(() => asMembers(data.written), {
      setting: (name) => (isCrossplane ? initialSetting(manifest, name) : data.get(name)),
      spell: (name) => ({ name, path: data.path, sensitive: false }),
    }),
    emptyBlocks: isCrossplane ? emptyBlocks(manifest) : [],
    pitfalls: isCrossplane ? [...templateLoops(manifest), ...blockShapes(manifest)] : [],
  };
};

function nodegroupLinks(group: Manifest, side: Side): DeclaredLink[] {
  const reference = initialSetting(group, 'launchTemplate');
  const version = group.settings.get('launchTemplate', 'version');
  const certainty = group.updates ? version.holds(isAlias) : undefined;
  if (!reference.isSet && !certainty) return [];
  const link: DeclaredLink = {
    path: version.path,
    template: templateFinder(side)(group),
    version: certainty && isAlias(version.written) ? version.written : asNumber(version.value),
    alias: certainty && { effect: 'loops', certainty },
    written: () => ({ template: ['id', 'name'].map((key) => reference.get(key).written), version: version.written }),
  };
  return [link];
}

export const readControlledGroup: Reader = (manifest, side) => {
  const isNodegroup = manifest.resource.type === 'nodegroup';
  return {
    kind: 'group',
    traits,
    table: { fields: {} },
    values: () => manifest.settings.written,
    links: isNodegroup ? nodegroupLinks(manifest, side) : [],
    rollout: isNodegroup ? {} : undefined,
    sizeConflict: autoscalerFight(manifest),
    eksSettings: isNodegroup && mayWrite(manifest) ? (name) => initialSetting(manifest, name) : undefined,
    pitfalls: [...blockShapes(manifest), ...(isNodegroup ? [] : launchSource(manifest, side))],
  };
};
