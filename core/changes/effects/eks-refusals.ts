/** The combinations of settings that EKS refuses, in any tool's spelling. */
import type { Lookup } from '../change';
import type { Field } from '../field';
import { scalarText } from '../model';

interface Refusal {
  /** The same for the same combination. */
  kind: string;
  on: 'group' | 'template';
  field: Field;
  title: string;
  fix: string;
}

/** The settings that a group with a template must leave to it, and where they go. */
const TEMPLATE_ONLY = {
  diskSize: "size the root volume in the template's block devices",
  remoteAccess: 'give the key pair and security groups in the template',
};

function* refusedOnGroup(group: Lookup): Generator<Refusal> {
  for (const [kind, instead] of Object.entries(TEMPLATE_ONLY)) {
    const field = group(kind);
    if (!field.isSet) continue;
    const title = `EKS refuses ${field.name} on a node group that has a launch template.`;
    yield { kind, on: 'group', field, title, fix: `Remove \`${field.name}\`, and ${instead}.` };
  }
}

function* refusedInTemplate(template: Lookup): Generator<Refusal> {
  const market = template('instanceMarketOptions');
  const isSpot = market.get('marketType').value === 'spot' || market.get('spotOptions').isSet;
  const subnets = template('networkInterfaces')
    .children()
    .flatMap((item) => ['subnetId', 'subnetIdRef', 'subnetIdSelector', 'subnetRef'].map((name) => item.get(name)));
  const forbidden: [kind: string, fields: Field[], instead: string][] = [
    ['an instance profile', [template('iamInstanceProfile')], "EKS makes one from the group's node role"],
    ['a subnet', subnets, 'the node group names its subnets'],
    ['a shutdown behaviour', [template('instanceInitiatedShutdownBehavior')], 'EKS manages how nodes end'],
    ['hibernation', [template('hibernationOptions')], 'nodes cannot hibernate'],
    ['a Spot request', isSpot ? [market] : [], "ask for Spot with the group's capacity type"],
  ];
  for (const [kind, fields, instead] of forbidden) {
    for (const field of fields.filter(({ isSet }) => isSet)) {
      const title = `EKS refuses ${kind} (${field.name}) in a node group's template.`;
      yield { kind, on: 'template', field, title, fix: `Remove \`${field.name}\`: ${instead}.` };
    }
  }
}

function* refusedTogether(group: Lookup, template: Lookup): Generator<Refusal> {
  const amiType = group('amiType');
  const picksImage = typeof amiType.value === 'string' && amiType.value !== 'CUSTOM';
  const clashes: [Field, Field][] = [
    [group('instanceTypes'), template('instanceType')],
    ...[group('version'), group('releaseVersion'), ...(picksImage ? [amiType] : [])].map((field): [Field, Field] => [
      field,
      template('imageId'),
    ]),
  ];
  for (const [field, other] of clashes) {
    if (!field.isSet || !other.isSet) continue;
    yield {
      kind: field.name,
      on: 'group',
      field,
      title: `EKS refuses ${field.name} on a node group whose template sets ${other.name}.`,
      fix: `Remove \`${field.name}\` from the group, or \`${other.name}\` from its template.`,
    };
  }
}

/** Amazon Linux (`1.30.4-20240917`) and Windows (`1.30-2024.09.10`). Other images are numbered in their own way. */
const EKS_RELEASE = /^(1\.\d+)(?:\.\d+-20\d{6}|-20\d\d\.\d\d\.\d\d)$/;

function* releaseOfAnotherVersion(group: Lookup): Generator<Refusal> {
  if (/^(BOTTLEROCKET|CUSTOM)/.test(scalarText(group('amiType').written))) return;
  const [field, version] = [group('releaseVersion'), group('version').value];
  const [, releaseMinor] = scalarText(field.value).match(EKS_RELEASE) ?? [];
  const [minor] = scalarText(version).match(/^1\.\d+/) ?? [];
  // Without quotes, YAML reads 1.30 as the number 1.3.
  const agrees = typeof version === 'number' ? Number(releaseMinor) === version : releaseMinor === minor;
  if (!releaseMinor || !minor || agrees) return;
  yield {
    kind: 'release',
    on: 'group',
    field,
    title: `${field.name} is for Kubernetes ${releaseMinor} and the group's version is ${minor}, which EKS refuses.`,
    fix: `Give a \`${field.name}\` of the same Kubernetes version, or remove it.`,
  };
}

/** `template` is undefined when the group has none, or when its launch data is not known. */
export const eksRefusals = (group: Lookup, hasTemplate: boolean, template?: Lookup): Refusal[] => [
  ...(hasTemplate ? refusedOnGroup(group) : []),
  ...(template ? [...refusedTogether(group, template), ...refusedInTemplate(template)] : []),
  ...releaseOfAnotherVersion(group),
];
