/** A Crossplane AutoscalingGroup that reaches AWS with nothing to launch from. */

import { pitfallAt } from '../../../core/changes/field';
import type { Pitfall } from '../../../core/changes/model';
import { perObject } from '../../../core/util/per-object';
import { list } from '../../../core/util/text';
import { type Manifest, mayWrite, type Side } from '../manifests/manifest';
import { externalName, initialSetting, isWhole } from './settings';

const LOSSY_API = 'autoscaling.aws.upbound.io/v1beta1';
const TEMPLATE_BLOCKS = ['launchTemplate', 'mixedInstancesPolicy'];
const SOURCES = [...TEMPLATE_BLOCKS, 'launchConfiguration', 'launchConfigurationName', 'instanceID'].flatMap((name) => [
  name,
  `${name}Ref`,
  `${name}Selector`,
]);

const compareReleases = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
const losesBlock = (release: string): boolean =>
  compareReleases(release, 'v1.7.0') >= 0 && compareReleases(release, 'v1.17.3') <= 0;

/** The releases that may serve Auto Scaling groups: of that service's own package, else of the whole family. */
const autoscalingReleases = perObject(({ providers }: Side): string[] => {
  const named = (...names: string[]) => providers.filter(({ name }) => names.includes(name));
  const own = named('provider-aws-autoscaling');
  return [
    ...new Set((own.length > 0 ? own : named('provider-aws', 'provider-family-aws')).map(({ release }) => release)),
  ];
});

function* lostInConversion(manifest: Manifest, releases: string[]): Generator<Pitfall> {
  if (manifest.apiVersion !== LOSSY_API || !mayWrite(manifest)) return;
  if (releases.length > 0 && !releases.some(losesBlock)) return;
  const isSure = releases.length > 0 && releases.every(losesBlock);
  for (const block of TEMPLATE_BLOCKS.map((name) => initialSetting(manifest, name))) {
    if (!block.isSet) continue;
    const installed = isSure ? ` The Provider here is ${list(releases)}.` : '';
    yield pitfallAt(block, {
      rule: 'will-fail',
      severity: isSure ? 'high' : 'low',
      title: `Provider releases v1.7.0 to v1.17.3 lose ${block.name} from a v1beta1 group, and creation fails.${installed}`,
      fix: `Upgrade the provider to v1.18.0 or later and reapply, or switch to \`v1beta3\` and write \`${block.name}\` as an object.`,
    });
  }
}

function* neverGiven(manifest: Manifest): Generator<Pitfall> {
  if (!manifest.creates || !isWhole(manifest) || externalName(manifest).mayBeSet) return;
  if (SOURCES.some((name) => initialSetting(manifest, name).mayBeSet)) return;
  yield pitfallAt(manifest.settings, {
    rule: 'will-fail',
    severity: 'high',
    title: 'It has no launchTemplate, mixedInstancesPolicy or launchConfiguration, so creation fails on every retry.',
    fix: 'Add `launchTemplate` under `spec.forProvider`.',
  });
}

export function* launchSource(manifest: Manifest, side: Side): Generator<Pitfall> {
  yield* lostInConversion(manifest, autoscalingReleases(side));
  yield* neverGiven(manifest);
}
