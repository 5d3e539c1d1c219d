import { eksRefusals, type Lookup, refusalRemark } from '../eks-refusals';
import type { Remark } from '../model';
import { autoscalerFight } from './autoscaler-fight';
import { blockShapes } from './block-shapes';
import { autoscalingReleases, launchSource, type Provider } from './launch-source';
import { machinePools } from './machine-pools';
import { initialSetting, type Manifest, writes } from './manifest';
import { releaseVersion } from './release-version';
import { stackVersions } from './stack-versions';
import { templateLoops } from './template-loops';
import { templateFinder } from './ties';
import { versionAlias } from './version-alias';

function launchData(template: Manifest): Lookup {
  if (template.tool === 'crossplane') return (name) => initialSetting(template, name);
  return (name) => template.settings.get(template.tool === 'ack' ? 'data' : 'LaunchTemplateData', name);
}

function refusedByEks(group: Manifest, template: Manifest | undefined): Remark[] {
  if (group.resource.type !== 'nodegroup' || !writes(group) || !initialSetting(group, 'launchTemplate').isSet)
    return [];
  const applied = template && writes(template) ? launchData(template) : undefined;
  return eksRefusals((name) => initialSetting(group, name), applied).map((refusal) =>
    refusalRemark(refusal, group, template),
  );
}

/** Judges the manifests together, since a group, its template and their provider may be in different files. */
export function judgeManifests(manifests: readonly Manifest[], providers: readonly Provider[]): Remark[] {
  const findTemplate = templateFinder(manifests);
  const releases = autoscalingReleases(providers);
  return manifests.flatMap((manifest) => {
    const template = manifest.resource.type === 'nodegroup' ? findTemplate(manifest) : undefined;
    return [
      ...versionAlias(manifest),
      ...templateLoops(manifest),
      ...blockShapes(manifest),
      ...launchSource(manifest, releases),
      ...autoscalerFight(manifest),
      ...refusedByEks(manifest, template),
      ...releaseVersion(manifest),
      ...machinePools(manifest),
      ...stackVersions(manifest, template),
    ];
  });
}
