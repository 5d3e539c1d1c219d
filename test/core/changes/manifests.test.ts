import { check, checkPiped, rulesIn } from '../../support/check';
import {
  ALIAS,
  AutoscalingGroup,
  annotated,
  composed,
  LaunchTemplate,
  NodeGroup,
  object,
  optional,
  required,
  toYaml,
} from '../../support/manifests';

const judged = async (...documents) => rulesIn(await checkPiped(toYaml(...documents)));
const cases = (name: string, rows) =>
  test.each(rows)(`${name}: %s`, async (_, documents, expected) => {
    expect(await judged(...[documents].flat())).toEqual(expected);
  });

const [UPDATES, LOOP, FAILS] = ['nodegroup-update-loop high', 'version-loop high', 'will-fail high'];
const ack = (spec, metadata = {}) => object('eks.services.k8s.aws/v1alpha1', 'Nodegroup', spec, metadata);
const IMPORTED = annotated({ 'crossplane.io/external-name': 'lt-1' });
const PINNED = { launchTemplate: { name: 'nodes', version: '1' } };

cases('a version alias', [
  ['in Crossplane', NodeGroup(ALIAS), [UPDATES]],
  [
    'in a list',
    NodeGroup({ launchTemplate: [{ version: '$Default' }] }, { apiVersion: 'eks.aws.upbound.io/v1beta1' }),
    [UPDATES],
  ],
  ['in ACK', ack(ALIAS), [UPDATES]],
  ['of another provider', NodeGroup(ALIAS, { apiVersion: 'eks.aws.example.io/v1alpha1' }), []],
  ['on an Auto Scaling group', AutoscalingGroup(ALIAS), []],
  ['that is a placeholder', NodeGroup({ launchTemplate: { version: '$LATEST_VERSION' } }), []],
  ['when paused', NodeGroup(ALIAS, annotated({ 'crossplane.io/paused': 'true' })), []],
  ['when it may not update', NodeGroup(ALIAS, { managementPolicies: ['Observe', 'Create'] }), []],
  ['under a required patch', composed(NodeGroup(ALIAS), [required('launchTemplate.version')]), []],
  [
    'under a patch of its parent, from a set',
    composed(
      NodeGroup(ALIAS),
      [{ type: 'PatchSet', patchSetName: 'a' }],
      [{ name: 'a', patches: [required('launchTemplate')] }],
    ),
    [],
  ],
  [
    'under an optional patch',
    composed(NodeGroup(ALIAS), [optional('launchTemplate.version')]),
    ['nodegroup-update-loop info'],
  ],
  ['beside a patch', composed(NodeGroup(ALIAS), [required('launchTemplate.name')]), [UPDATES]],
  [
    'under a patch that goes the other way',
    composed(NodeGroup(ALIAS), [{ ...required('launchTemplate'), type: 'ToCompositeFieldPath' }]),
    [UPDATES],
  ],
  ['in a List', { apiVersion: 'v1', kind: 'List', items: [NodeGroup(ALIAS)] }, [UPDATES]],
  [
    'in spec.resources',
    object('apiextensions.crossplane.io/v1', 'Composition', { resources: [{ base: NodeGroup(ALIAS) }] }),
    [UPDATES],
  ],
]);

const wrapped = (manifest) => object('kubernetes.crossplane.io/v1alpha2', 'Object', { forProvider: { manifest } });
cases('an Object', [
  ['by itself', wrapped(NodeGroup(ALIAS)), [UPDATES]],
  ['in a base', composed(wrapped(NodeGroup(ALIAS))), [UPDATES]],
  [
    'with a patch into its manifest',
    composed(wrapped(NodeGroup(ALIAS)), [required('manifest.spec.forProvider.launchTemplate.version')]),
    [],
  ],
]);

cases('a template', [
  ['with an empty block', LaunchTemplate({ iamInstanceProfile: {} }), [LOOP]],
  ['with a block of nulls', LaunchTemplate({ placement: { tenancy: null } }), [LOOP]],
  [
    'with blocks that are not empty',
    LaunchTemplate({ monitoring: { enabled: false }, placement: null, metadataOptions: {} }),
    [],
  ],
  ['whose empty block a patch fills', composed(LaunchTemplate({ placement: {} }), [required('placement.tenancy')]), []],
  ['imported bare', LaunchTemplate({ defaultVersion: 3, tags: { a: 'b' } }, IMPORTED), [LOOP]],
  ['imported to observe', LaunchTemplate({}, { ...IMPORTED, managementPolicies: ['Observe'] }), []],
  ['imported with settings', LaunchTemplate({ instanceType: 'm5.large' }, IMPORTED), []],
  ['imported with patched settings', composed(LaunchTemplate({}, IMPORTED), [optional('imageId')]), []],
  ['imported by a fragment', LaunchTemplate({ region: undefined }, IMPORTED), []],
  [
    'with two ways to set the default',
    LaunchTemplate({ defaultVersion: 1, updateDefaultVersion: true }),
    ['version-loop medium'],
  ],
  ['with one', LaunchTemplate({ defaultVersion: 1, updateDefaultVersion: false }), []],
]);

const OLD_GROUP = AutoscalingGroup(
  { launchTemplate: [{ name: 'a' }] },
  { apiVersion: 'autoscaling.aws.upbound.io/v1beta1' },
);
const provider = (name: string) =>
  object('pkg.crossplane.io/v1', 'Provider', { package: `example.test/upbound/provider-aws-${name}` });
cases('an Auto Scaling group', [
  ['of v1beta1', OLD_GROUP, ['will-fail low']],
  ['of v1beta1 with a release that loses the block', [OLD_GROUP, provider('autoscaling:v1.17.3')], [FAILS]],
  ['of v1beta1 with a later release', [OLD_GROUP, provider('autoscaling:v1.18.0')], []],
  ['of v1beta1 with an earlier one', [OLD_GROUP, provider('autoscaling:v1.6.1')], []],
  ['of v1beta1 with one before v1', [OLD_GROUP, provider('autoscaling:v0.47.0')], []],
  [
    'of v1beta1 with the older provider of that name',
    [OLD_GROUP, object('pkg.crossplane.io/v1', 'Provider', { package: 'crossplane-contrib/provider-aws:v0.47.0' })],
    ['will-fail low'],
  ],
  ['of v1beta1 with a floating tag', [OLD_GROUP, provider('autoscaling:v1')], ['will-fail low']],
  ["of v1beta1 with another service's provider", [OLD_GROUP, provider('s3:v1.9.0')], ['will-fail low']],
  ['with no launch source', AutoscalingGroup(), [FAILS]],
  ['with a selector', AutoscalingGroup({ launchConfigurationSelector: { matchControllerRef: true } }), []],
  ['with a source in initProvider', AutoscalingGroup({}, { initProvider: PINNED }), []],
  ['with a patched source', composed(AutoscalingGroup(), [optional('launchTemplate.id')]), []],
  ['that is imported', AutoscalingGroup({}, IMPORTED), []],
  ['that is a fragment', AutoscalingGroup({ region: undefined }), []],
]);

const AUTOSCALER = 'k8s.io/cluster-autoscaler/enabled';
const scaled = (more = {}) => ({
  scalingConfig: { minSize: 1, maxSize: 5, desiredSize: 2, ...more },
  tags: { [AUTOSCALER]: 'true' },
});
const RESET = 'size-reset medium';
cases('a desired size', [
  ["beside an autoscaler's tags", NodeGroup(scaled()), [RESET]],
  ['on a namespaced group', NodeGroup(scaled(), { apiVersion: 'eks.aws.m.upbound.io/v1beta1' }), ['size-reset low']],
  [
    'of an Auto Scaling group',
    AutoscalingGroup({ ...PINNED, desiredCapacity: 0, tag: [{ key: AUTOSCALER }] }),
    [RESET],
  ],
  [
    'that is patched in',
    composed(NodeGroup(scaled({ desiredSize: undefined })), [optional('scalingConfig.desiredSize')]),
    [RESET],
  ],
  [
    'beside a patched-in tag',
    composed(NodeGroup({ ...scaled(), tags: {} }), [optional(`tags[${AUTOSCALER}]`)]),
    [RESET],
  ],
  ['without tags', NodeGroup({ ...scaled(), tags: { a: 'b' } }), []],
  ['that cannot move', NodeGroup(scaled({ minSize: 2, maxSize: 2 })), []],
  ['in ACK', ack(scaled()), [RESET]],
  [
    'that ACK leaves alone',
    ack(scaled(), { annotations: { 'eks.services.k8s.aws/desired-size-managed-by': 'external-autoscaler' } }),
    [],
  ],
]);

cases('a release', [
  ['of another minor', ack({ version: '1.31', releaseVersion: '1.30.4-20240917' }), [FAILS]],
  ['of the same', NodeGroup({ version: '1.30', releaseVersion: '1.30.4-20240917' }), []],
  ['beside a version that lost its zero', NodeGroup({ version: 1.3, releaseVersion: '1.30.4-20240917' }), []],
  ['of Bottlerocket', NodeGroup({ version: '1.31', releaseVersion: '1.26.1-943d9a41' }), []],
]);

cases('a shape', [
  ['that is a list for an object', NodeGroup({ scalingConfig: [{ minSize: 1 }] }), [FAILS]],
  ['that is an object for a list', NodeGroup(PINNED, { apiVersion: 'eks.aws.upbound.io/v1beta1' }), [FAILS]],
  ['that is always a list', NodeGroup({ taint: { key: 'a' } }), [FAILS]],
  ['that is nested', LaunchTemplate({ blockDeviceMappings: [{ ebs: [{ volumeSize: 9 }] }] }), [FAILS]],
  [
    'in initProvider, when only observed',
    NodeGroup({}, { initProvider: { scalingConfig: [{}] }, managementPolicies: ['Observe'] }),
    [FAILS],
  ],
  ['among tags', NodeGroup({ tags: { placement: ['a'] } }), []],
]);

const nodes = (settings, options = {}) => LaunchTemplate({ name: 'nodes', ...settings }, options);
const PROFILE = { iamInstanceProfile: { nameRef: { name: 'a' } } };
cases('what EKS refuses', [
  ['a disk size', NodeGroup({ ...PINNED, diskSize: 80 }), [FAILS]],
  ['a disk size without a template', NodeGroup({ diskSize: 80 }), []],
  ['a disk size that a patch may give', composed(NodeGroup(PINNED), [optional('diskSize')]), []],
  ['a profile, tied by name', [NodeGroup(PINNED), nodes(PROFILE)], [FAILS]],
  ['a profile, tied in initProvider', [NodeGroup({}, { initProvider: PINNED }), nodes(PROFILE)], [FAILS]],
  ['a profile, tied by id', [NodeGroup({ launchTemplate: { id: 'lt-1' } }), nodes(PROFILE, IMPORTED)], [FAILS]],
  ['a profile, tied by Ref', [NodeGroup({ launchTemplate: { idRef: { name: 'workers' } } }), nodes(PROFILE)], [FAILS]],
  ['a profile in a template of another region', [NodeGroup(PINNED), nodes({ ...PROFILE, region: 'us-east-1' })], []],
  [
    'a profile in a template that no group names',
    [NodeGroup(ALIAS, { managementPolicies: ['Create'] }), nodes(PROFILE)],
    [],
  ],
  [
    "a subnet in ACK's spelling",
    [
      ack(PINNED),
      object('ec2.services.k8s.aws/v1alpha1', 'LaunchTemplate', {
        name: 'nodes',
        data: { networkInterfaces: [{ subnetID: 'a' }] },
      }),
    ],
    [FAILS],
  ],
  [
    'an image beside an image type',
    [NodeGroup({ ...PINNED, amiType: 'AL2_x86_64' }), nodes({ imageId: 'ami-1' })],
    [FAILS],
  ],
  ['an image beside CUSTOM', [NodeGroup({ ...PINNED, amiType: 'CUSTOM' }), nodes({ imageId: 'ami-1' })], []],
  ['an image beside a placeholder', [NodeGroup({ ...PINNED, amiType: '$AMI_TYPE' }), nodes({ imageId: 'ami-1' })], []],
]);

const pool = (kind: string, spec) => object('infrastructure.cluster.x-k8s.io/v1beta2', kind, spec);
cases('a machine pool', [
  ['with an empty key name', pool('AWSMachinePool', { awsLaunchTemplate: { sshKeyName: '' } }), ['version-loop low']],
  [
    'with an empty price',
    pool('AWSManagedMachinePool', { awsLaunchTemplate: { spotMarketOptions: { maxPrice: '' } } }),
    ['version-loop low'],
  ],
  [
    'that is managed, with a profile',
    pool('AWSManagedMachinePool', { awsLaunchTemplate: { iamInstanceProfile: 'a' } }),
    [FAILS],
  ],
  [
    'that is not managed, with a profile',
    pool('AWSMachinePool', { awsLaunchTemplate: { iamInstanceProfile: 'a' } }),
    [],
  ],
]);

const stack = (type: string, properties: string) => `Resources:
  Nodes:
    Type: AWS::EC2::LaunchTemplate
    Properties: { LaunchTemplateName: !Sub '\${AWS::StackName}', LaunchTemplateData: { ImageId: !Ref Image } }
  Group:
    Type: AWS::${type}
    Properties: { Zones: !GetAZs , ${properties} }
`;
const [EKS, SCALING] = ['EKS::Nodegroup', 'AutoScaling::AutoScalingGroup'];
const FOLLOWING = 'LaunchTemplate: { Id: !Ref Nodes, Version: !GetAtt Nodes.LatestVersionNumber }';
test.each([
  [SCALING, 'LaunchTemplate: { Version: $Latest }', [FAILS]],
  [
    SCALING,
    'MixedInstancesPolicy: { LaunchTemplate: { Overrides: [{ LaunchTemplateSpecification: { Version: $Default } }] } }',
    [FAILS],
  ],
  [EKS, 'LaunchTemplate: { Id: !Ref Nodes }', ['stale-version low']],
  [EKS, 'LaunchTemplate: { Id: !GetAtt [Nodes, LaunchTemplateId], Version: 1 }', ['stale-version low']],
  [EKS, `LaunchTemplate: { Name: { 'Fn::Sub': '\${AWS::StackName}' } }`, ['stale-version low']],
  [EKS, 'LaunchTemplate: { Id: !Ref Parameter }', []],
  [EKS, 'LaunchTemplate: { Id: !Ref Nodes, Version: !Ref Parameter }', []],
  [EKS, `${FOLLOWING}, DiskSize: !Ref Size`, [FAILS]],
  [EKS, `${FOLLOWING}, DiskSize: !If [Big, 80, !Ref 'AWS::NoValue']`, []],
  [EKS, `${FOLLOWING}, Version: '1.33'`, [FAILS]],
  [EKS, `${FOLLOWING}, AmiType: !Ref Type`, []],
])('CloudFormation: %s with %s', async (type, properties, expected) => {
  expect(rulesIn(await checkPiped(stack(type, properties)))).toEqual(expected);
});

test("the fix for an alias in CloudFormation names the group's template", async () => {
  const text = stack(SCALING, 'LaunchTemplate: { LaunchTemplateId: !Ref Nodes, Version: $Latest }');
  expect((await checkPiped(text)).findings[0].fix).toContain('!GetAtt Nodes.LatestVersionNumber');
});

test('a group is tied to the template of its own overlay', async () => {
  const group = toYaml(NodeGroup(PINNED));
  const { findings } = await check({
    'dev/group.yaml': group,
    'dev/template.yaml': toYaml(nodes(PROFILE)),
    'prod/group.yaml': group,
    'prod/template.yaml': toYaml(nodes({})),
  });
  expect(findings.map(({ location }) => location.file)).toEqual(['dev/template.yaml']);
});

test("one finding holds all of a rule's lines, and a base has its entry's name", async () => {
  const text = toYaml(composed(NodeGroup({ ...PINNED, diskSize: 80, remoteAccess: { ec2SshKey: 'a' } })));
  const lineOf = (key: string) => text.split('\n').findIndex((line) => line.includes(key)) + 1;
  expect((await checkPiped(text)).findings).toMatchObject([
    {
      resource: { name: 'entry' },
      location: { line: lineOf('diskSize') },
      evidence: { otherLines: [lineOf('remoteAccess')] },
    },
  ]);
});
