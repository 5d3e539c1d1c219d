/** The combinations of node group and launch template that EKS refuses, in any tool's spelling. */
import type { Field } from './field';
import { dotted, type Remark, type Subject } from './model';

/** Looks up a top-level setting of a node group, or of a template's launch data. */
export type Lookup = (name: string) => Field;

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

/** For a node group that has a template. Without `template`, only the group's own settings are judged. */
export const eksRefusals = (group: Lookup, template?: Lookup): Refusal[] => [
  ...refusedOnGroup(group),
  ...(template ? [...refusedTogether(group, template), ...refusedInTemplate(template)] : []),
];

export const refusalRemark = ({ on, field, title, fix }: Refusal, group: Subject, template = group): Remark => ({
  subject: on === 'group' ? group : template,
  rule: 'will-fail',
  severity: 'high',
  path: field.path,
  title,
  fix,
  evidence: { field: dotted(field.path), ...(on === 'template' && { usedBy: group.resource.name }) },
});
