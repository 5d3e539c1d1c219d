/** The expected answers are model-labelled, from the source of upjet, Terraform's AWS provider and the classic provider. */
import {
  checkEdit,
  MAY_BE_REFUSED,
  MAY_ROLL,
  NEEDLESS,
  NEEDLESS_LOW,
  NOOP,
  REFUSED,
  REMOVED,
  ROLLS,
  STALE,
  testEdits,
} from '../../support/edits';
import { AutoscalingGroup, LaunchTemplate, NodeGroup, pipeline } from '../../support/manifests';
import { base64 } from '../../support/plans';

const [T, G] = ['template.spec.forProvider', 'group.spec.forProvider'];
const template = LaunchTemplate({
  name: 'workers',
  imageId: 'ami-1',
  vpcSecurityGroupIds: ['sg-1', 'sg-2'],
  metadataOptions: { httpTokens: 'required' },
});
const settings = {
  clusterName: 'prod',
  instanceTypes: ['m6i.large', 'm7i.large'],
  scalingConfig: { minSize: 1, desiredSize: 5, maxSize: 9 },
  launchTemplate: { name: 'workers', version: '3' },
};
const group = NodeGroup({ ...settings, subnetIds: ['subnet-1', 'subnet-2'] });
const [NEW_IMAGE, RAISED] = [{ [`${T}.imageId`]: 'ami-2' }, { [`${G}.launchTemplate.version`]: '4' }];
const instanceTags = (tags) => [{ resourceType: 'instance', tags }];

describe('a NodeGroup', () => {
  testEdits({ template, group }, [
    ['rolls for a new image with a new number', { ...NEW_IMAGE, ...RAISED }, [ROLLS]],
    ['is left behind without the new number', NEW_IMAGE, [STALE]],
    [
      'rolls for nothing after a new description',
      { [`${T}.description`]: 'b', ...RAISED },
      [NEEDLESS, NOOP],
      { [`${T}.description`]: 'a' },
    ],
    ['rolls for instance tags', { [`${T}.tagSpecifications`]: instanceTags({ a: 'b' }), ...RAISED }, [NEEDLESS_LOW]],
    [
      "ignores the template's own tags, and the order of its security groups",
      { [`${T}.tags`]: { a: 'b' }, [`${T}.vpcSecurityGroupIds`]: ['sg-2', 'sg-1'] },
      [],
    ],
    ['may keep a setting that is deleted', { [`${T}.vpcSecurityGroupIds`]: undefined, ...RAISED }, [MAY_ROLL]],
    ['refuses another order of instance types', { [`${G}.instanceTypes`]: ['m7i.large', 'm6i.large'] }, [REFUSED]],
    [
      'ignores the order of subnets, labels and sizes',
      { [`${G}.subnetIds`]: ['subnet-2', 'subnet-1'], [`${G}.labels`]: { a: 'b' }, [`${G}.scalingConfig.maxSize`]: 20 },
      [],
    ],
    [
      'does not roll while another field is refused',
      { ...NEW_IMAGE, ...RAISED, [`${G}.subnetIds`]: ['subnet-3'] },
      [REFUSED],
    ],
    ['may refuse a field that only one side gives', { [`${G}.capacityType`]: 'ON_DEMAND' }, [MAY_BE_REFUSED]],
    ['refuses a template that is declared elsewhere', { [`${G}.launchTemplate.name`]: 'other' }, [REFUSED]],
    ["refuses a template's new name", { [`${T}.name`]: 'other' }, [REFUSED], { group: undefined }],
    [
      'rolls for a Kubernetes version',
      { [`${G}.version`]: '1.33' },
      [ROLLS],
      { [`${G}.version`]: '1.32', template: undefined },
    ],
    ['is replaced for a new name', { 'group.metadata.name': 'pool' }, [NEEDLESS]],
    ['is removed with its manifest', { group: undefined }, [REMOVED]],
    ['stays when it is orphaned', { group: undefined }, [], { 'group.spec.deletionPolicy': 'Orphan' }],
    ['is removed by a size of zero', { [`${G}.scalingConfig`]: { minSize: 0, desiredSize: 0, maxSize: 9 } }, [REMOVED]],
    ['may roll for a field that the table lacks', { [`${G}.newField`]: 1 }, [MAY_ROLL]],
    [
      'gets nothing while it is only observed',
      { [`${G}.instanceTypes`]: ['c7i.large'] },
      [],
      { 'group.spec.managementPolicies': ['Observe'] },
    ],
    ['gets each new version through $Latest', NEW_IMAGE, [ROLLS], { [`${G}.launchTemplate.version`]: '$Latest' }],
    [
      'is unchanged by a move to another API version',
      {
        'group.apiVersion': 'eks.aws.upbound.io/v1beta1',
        [`${G}.launchTemplate`]: [settings.launchTemplate],
        [`${G}.scalingConfig`]: [settings.scalingConfig],
      },
      [],
    ],
  ]);

  test("names the field as the file does, and hides the template's user data", async () => {
    const disks = (volumeSize) => [{ deviceName: '/dev/xvda', ebs: { volumeSize } }];
    const edits = {
      [`${T}.blockDeviceMappings`]: disks(100),
      [`${T}.userData`]: base64('DB_PASSWORD=r8Lw3Zq6TnY2vHx5'),
      ...RAISED,
    };
    const { findings } = await checkEdit({ template, group }, edits, { [`${T}.blockDeviceMappings`]: disks(50) });
    expect(findings).toMatchObject([
      { rule: 'user-data-secret' },
      {
        evidence: {
          nodes: 5,
          changes: [
            { field: 'blockDeviceMappings[/dev/xvda].ebs.volumeSize', before: '50', after: '100' },
            { field: 'userData' },
          ],
        },
      },
    ]);
    expect(JSON.stringify(findings)).not.toMatch(/r8Lw3|REJfUEFT/);
  });
});

test('a roll that may not happen is not counted as sure', async () => {
  const { totals } = await checkEdit({ template, group }, { [`${T}.disableApiStop`]: false, ...RAISED });
  expect(totals).toMatchObject({ replaced: { nodes: 0 }, mayBeReplaced: { nodes: 5 } });
});

describe('an AutoscalingGroup', () => {
  const scaling = AutoscalingGroup({
    desiredCapacity: 4,
    launchTemplate: { idRef: { name: 'workers' }, version: '3' },
    instanceRefresh: { strategy: 'Rolling' },
  });
  const hook = (name) => ({ [`${G}.initialLifecycleHook`]: [{ name }] });
  const tag = { [`${G}.tag`]: [{ key: 'a', value: 'b' }] };
  const selected = {
    'template.metadata.labels': { pool: 'a' },
    [`${G}.launchTemplate`]: { idSelector: { matchLabels: { pool: 'a' } }, version: '3' },
  };
  const mixed = {
    [`${G}.launchTemplate`]: undefined,
    [`${G}.mixedInstancesPolicy.launchTemplate.launchTemplateSpecification`]: {
      launchTemplateIdRef: { name: 'workers' },
      version: '3',
    },
  };
  testEdits({ template, group: scaling }, [
    ['refreshes for a new number', { ...NEW_IMAGE, ...RAISED }, [ROLLS]],
    [
      'keeps its instances without a refresh',
      { ...NEW_IMAGE, ...RAISED },
      [STALE],
      { [`${G}.instanceRefresh`]: undefined },
    ],
    ['starts no refresh under $Latest', NEW_IMAGE, [STALE], { [`${G}.launchTemplate.version`]: '$Latest' }],
    ['finds its template by labels', NEW_IMAGE, [STALE], selected],
    ['finds its template in a mixed policy', NEW_IMAGE, [STALE], mixed],
    ['refuses another lifecycle hook', hook('b'), [REFUSED], hook('a')],
    ['ignores a tag', tag, []],
    ['refreshes for a trigger', tag, [ROLLS], { [`${G}.instanceRefresh.triggers`]: ['tag'] }],
  ]);
});

describe('a Composition', () => {
  const publish = (attribute) => [
    { type: 'ToCompositeFieldPath', fromFieldPath: `status.atProvider.${attribute}`, toFieldPath: 'status.version' },
  ];
  const follow = { fromFieldPath: 'status.version', toFieldPath: 'spec.forProvider.launchTemplate.version' };
  const composition = pipeline({
    resources: [
      { name: 'template', base: template, patches: publish('latestVersion') },
      { name: 'nodes', base: NodeGroup({ ...settings, launchTemplate: {} }), patches: [follow] },
    ],
  });
  const [TEMPLATE, NODES] = [0, 1].map((index) => `composition.spec.pipeline.0.input.resources.${index}`);
  const image = { [`${TEMPLATE}.base.spec.forProvider.imageId`]: 'ami-2' };
  const mapped = (ami, more = {}) => ({
    [`${TEMPLATE}.patches.1`]: {
      fromFieldPath: 'spec.os',
      toFieldPath: 'spec.forProvider.imageId',
      transforms: [{ type: 'map', map: { linux: ami } }],
      ...more,
    },
  });
  const required = mapped('ami-1', { policy: { fromFieldPath: 'Required' } });
  const tagPatch = (fromFieldPath) => ({
    [`${TEMPLATE}.patches.1`]: { fromFieldPath, toFieldPath: 'spec.forProvider.tagSpecifications[0].tags' },
  });
  testEdits({ composition }, [
    ['rolls the group that follows the latest version', image, [ROLLS]],
    [
      'may write no version for a default',
      { [`${TEMPLATE}.base.spec.forProvider.metadataOptions.httpProtocolIpv6`]: 'disabled' },
      [NEEDLESS_LOW, NOOP],
    ],
    [
      'leaves behind the group that follows a default which stays',
      image,
      [STALE],
      { [`${TEMPLATE}.patches`]: publish('defaultVersion') },
    ],
    [
      'rolls it when the default moves',
      image,
      [ROLLS],
      {
        [`${TEMPLATE}.patches`]: publish('defaultVersion'),
        [`${TEMPLATE}.base.spec.forProvider.updateDefaultVersion`]: true,
      },
    ],
    ['may roll for an edited patch', mapped('ami-2'), [MAY_ROLL], mapped('ami-1')],
    ['may roll for the base under an optional patch', image, [MAY_ROLL], mapped('ami-1')],
    ['ignores the base under a required patch', image, [], required],
    ['may roll for tags from another field', tagPatch('spec.b'), [NEEDLESS_LOW], tagPatch('spec.a')],
    [
      'may be refused for a new patch onto instance types',
      { [`${NODES}.patches.1`]: { fromFieldPath: 'spec.type', toFieldPath: 'spec.forProvider.instanceTypes[0]' } },
      [MAY_BE_REFUSED],
    ],
    ['replaces the group of an entry that is renamed', { [`${NODES}.name`]: 'pool' }, [NEEDLESS]],
  ]);
});

describe("the classic provider's NodeGroup", () => {
  const classic = NodeGroup(
    { ...settings, nodeRole: 'a', subnets: ['subnet-1', 'subnet-2'], version: '1.32' },
    { apiVersion: 'eks.aws.crossplane.io/v1alpha1' },
  );
  const its = LaunchTemplate(
    { launchTemplateName: 'workers', launchTemplateData: { keyName: 'a' } },
    { apiVersion: 'ec2.aws.crossplane.io/v1alpha1' },
  );
  testEdits({ template: its, group: classic }, [
    ['rolls for a template version', RAISED, [ROLLS]],
    ['rolls for a Kubernetes version', { [`${G}.version`]: '1.33' }, [ROLLS]],
    ['does not get one with a custom image', { [`${G}.version`]: '1.33' }, [STALE], { [`${G}.amiType`]: 'CUSTOM' }],
    ['drops new instance types', { [`${G}.instanceTypes`]: ['c7i.large'] }, [STALE]],
    ['drops a new role', { [`${G}.nodeRole`]: 'b' }, [STALE]],
    ['drops another template with the same number', { [`${G}.launchTemplate.name`]: 'other' }, [STALE]],
    ["drops an edit of the template's data", { [`${T}.launchTemplateData.keyName`]: 'b' }, [STALE]],
    ['ignores the order of subnets', { [`${G}.subnets`]: ['subnet-2', 'subnet-1'] }, []],
    [
      'ignores labels and taints',
      { [`${G}.labels`]: { a: 'b' }, [`${G}.taints`]: [{ key: 'a', effect: 'NO_SCHEDULE' }] },
      [],
    ],
    [
      'may roll for another versionRef',
      { [`${G}.launchTemplate.versionRef.name`]: 'b' },
      [MAY_ROLL],
      { [`${G}.launchTemplate`]: { nameRef: { name: 'workers' }, versionRef: { name: 'a' } } },
    ],
    [
      'is refused an instance profile in its template',
      { [`${T}.launchTemplateData.iamInstanceProfile`]: { name: 'a' } },
      [REFUSED, STALE],
    ],
  ]);
});
