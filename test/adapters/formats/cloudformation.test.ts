/** The expected answers are model-labelled, from CloudFormation's resource schemas and its `UpdatePolicy` reference. */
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

const LATEST = { 'Fn::GetAtt': ['Template', 'LatestVersionNumber'] };
const stackWith = (Group) => ({
  stack: {
    Parameters: {
      Image: { Type: 'String', Default: 'ami-1' },
      Lookup: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/image' },
    },
    Mappings: { Images: { 'us-east-2': { Id: 'ami-1' } }, Unused: { a: { b: 'c' } } },
    Conditions: { On: { 'Fn::Equals': ['a', 'a'] } },
    Resources: {
      Template: {
        Type: 'AWS::EC2::LaunchTemplate',
        Properties: { LaunchTemplateData: { KeyName: 'a', SecurityGroupIds: ['sg-1', 'sg-2'] } },
      },
      Group,
    },
  },
});
const [T, G] = ['stack.Resources.Template.Properties', 'stack.Resources.Group.Properties'];
const [POLICY, IMAGE] = ['stack.Resources.Group.UpdatePolicy', `${T}.LaunchTemplateData.ImageId`];
const NEW_KEY = { [`${T}.LaunchTemplateData.KeyName`]: 'b' };
const QUEUE = { 'stack.Resources.Queue': { Type: 'AWS::SQS::Queue' } };

describe('an Auto Scaling group', () => {
  const specification = { LaunchTemplateId: { Ref: 'Template' }, Version: LATEST };
  const documents = stackWith({
    Type: 'AWS::AutoScaling::AutoScalingGroup',
    UpdatePolicy: { AutoScalingRollingUpdate: { MaxBatchSize: 1 } },
    Properties: { MinSize: '2', MaxSize: '9', VPCZoneIdentifier: ['subnet-1'], LaunchTemplate: specification },
  });
  const mixed = {
    [`${G}.LaunchTemplate`]: undefined,
    [`${G}.MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification`]: specification,
  };
  const overrides = { [`${G}.MixedInstancesPolicy.LaunchTemplate.Overrides`]: [{ InstanceType: 'c7i.large' }] };
  const refresh = { [POLICY]: { AutoScalingInstanceRefresh: { Strategy: 'Rolling' } } };
  const byName = {
    [`${T}.LaunchTemplateName`]: 'web',
    [`${G}.LaunchTemplate`]: {
      LaunchTemplateName: 'web',
      Version: { 'Fn::Sub': '$'.concat('{Template.LatestVersionNumber}') },
    },
  };
  const mapped = { [IMAGE]: { 'Fn::FindInMap': ['Images', 'us-east-2', 'Id'] } };
  testEdits(documents, [
    ['rolls for launch data', NEW_KEY, [ROLLS]],
    ['follows a template that it names, through Sub', NEW_KEY, [ROLLS], byName],
    [
      'is not tied to an unnamed template by a name that is left out',
      NEW_KEY,
      [],
      {
        [`${G}.LaunchTemplate`]: { LaunchTemplateId: 'lt-1', LaunchTemplateName: { Ref: 'AWS::NoValue' }, Version: 3 },
      },
    ],
    ['rolls under a mixed policy', NEW_KEY, [ROLLS], mixed],
    ['may roll for overrides alone', overrides, [MAY_ROLL], mixed],
    ['refreshes for overrides', overrides, [ROLLS], { ...mixed, ...refresh }],
    ['fails with both policies', { [`${POLICY}.AutoScalingInstanceRefresh`]: { Strategy: 'Rolling' } }, [REFUSED]],
    [
      'stays with WillReplace false',
      NEW_KEY,
      [STALE],
      { [POLICY]: { AutoScalingReplacingUpdate: { WillReplace: false } } },
    ],
    ['rolls for subnets', { [`${G}.VPCZoneIdentifier`]: ['subnet-2'] }, [ROLLS]],
    [
      'may move to new subnets without a policy',
      { [`${G}.VPCZoneIdentifier`]: ['subnet-2'] },
      [MAY_ROLL],
      { [POLICY]: undefined },
    ],
    [
      'is replaced for a new name without a policy',
      { [`${G}.AutoScalingGroupName`]: 'b' },
      [NEEDLESS],
      { [POLICY]: undefined, [`${G}.AutoScalingGroupName`]: 'a' },
    ],
    ["rolls for its template's new name", { [`${T}.LaunchTemplateName`]: 'web' }, [NEEDLESS]],
    [
      'may roll for the order of a list',
      { [`${T}.LaunchTemplateData.SecurityGroupIds`]: ['sg-2', 'sg-1'] },
      [NEEDLESS_LOW, NOOP],
    ],
    ['ignores an edit of its policy', refresh, []],
    [
      'may roll for the default of a parameter',
      { 'stack.Parameters.Image.Default': 'ami-2' },
      [MAY_ROLL],
      { [IMAGE]: { Ref: 'Image' } },
    ],
    ['ignores an unchanged parameter', QUEUE, [], { [IMAGE]: { Ref: 'Image' } }],
    ['may roll for an unversioned SSM reference', QUEUE, [MAY_ROLL], { [IMAGE]: '{{resolve:ssm:/image}}' }],
    ['ignores a versioned one', QUEUE, [], { [IMAGE]: '{{resolve:ssm:/image:4}}' }],
    ['ignores a Secrets Manager reference', QUEUE, [], { [IMAGE]: '{{resolve:secretsmanager:image}}' }],
    ['rolls for a mapping that it uses', { 'stack.Mappings.Images.us-east-2.Id': 'ami-2' }, [ROLLS], mapped],
    ['ignores another mapping', { 'stack.Mappings.Unused.a.b': 'd' }, [], mapped],
    [
      'is removed by a condition that turns false',
      { 'stack.Conditions.On': { 'Fn::Equals': ['a', 'b'] } },
      [REMOVED],
      { 'stack.Resources.Group.Condition': 'On' },
    ],
    [
      'may roll when a condition gives its interfaces',
      { [`${T}.LaunchTemplateData.NetworkInterfaces`]: { 'Fn::If': ['Other', [{ DeviceIndex: 0 }], []] } },
      [MAY_ROLL],
    ],
  ]);

  describe('under a transform', () => {
    const functions = {
      'a Ref of a function': (name) => ({ Ref: { 'Fn::Sub': name } }),
      'a Sub of a function': (name) => ({ 'Fn::Sub': { 'Fn::Join': ['-', ['ami', name]] } }),
      'a mapping that is included from elsewhere': (name) => ({ 'Fn::FindInMap': ['Included', name, 'Id'] }),
    };
    test.each(Object.entries(functions))('an edit inside %s is seen', async (_, image) => {
      const setUp = {
        [IMAGE]: image('Image'),
        'stack.Mappings.Included': { 'Fn::Transform': { Name: 'AWS::Include' } },
      };
      const report = await checkEdit(documents, { [IMAGE]: image('Other') }, setUp);
      expect(report.findings).toMatchObject([{ rule: 'planned-roll' }]);
    });

    const included = (Location: string) => ({ 'Fn::Transform': { Name: 'AWS::Include', Parameters: { Location } } });
    test.each([T, G])('another file for all of %s is seen', async (path) => {
      const report = await checkEdit(documents, { [path]: included('s3://b/2') }, { [path]: included('s3://b/1') });
      expect(report.findings).toMatchObject([{ rule: 'planned-roll' }]);
    });
  });

  test('counts as its minimum, but as its maximum for --max-nodes, and a look-up does not count', async () => {
    const limited = (edits, setUp) => checkEdit(documents, edits, setUp, ['--max-nodes', '8']);
    expect(await limited(NEW_KEY)).toMatchObject({ code: 1, findings: [{ evidence: { nodes: 2 } }] });
    expect(await limited(QUEUE, { [IMAGE]: { Ref: 'Lookup' } })).toMatchObject({
      code: 0,
      findings: [{ rule: 'planned-roll' }],
    });
  });
});

describe('a node group', () => {
  const documents = stackWith({
    Type: 'AWS::EKS::Nodegroup',
    Properties: {
      ClusterName: 'prod',
      Version: '1.32',
      Subnets: ['subnet-1'],
      ScalingConfig: { DesiredSize: 4 },
      LaunchTemplate: { Id: { Ref: 'Template' }, Version: LATEST },
    },
  });
  const [UPGRADE, LABEL] = [{ [`${G}.Version`]: '1.33' }, { [`${G}.Labels`]: { a: 'b' } }];
  testEdits(documents, [
    ['rolls for a Kubernetes version', UPGRADE, [ROLLS]],
    ['is refused that beside another edit', { ...UPGRADE, ...LABEL }, [REFUSED]],
    ['may be refused a template version beside another edit', { ...NEW_KEY, ...LABEL }, [MAY_BE_REFUSED, ROLLS]],
    ['is replaced for subnets', { [`${G}.Subnets`]: ['subnet-2'] }, [ROLLS]],
    ['is refused a template that is replaced', { [`${T}.LaunchTemplateName`]: 'web' }, [REFUSED]],
    [
      'is refused another template',
      { [`${G}.LaunchTemplate.Id`]: 'lt-2' },
      [REFUSED],
      { [`${G}.LaunchTemplate`]: { Id: 'lt-1', Version: '3' } },
    ],
    ['is removed by a size of zero', { [`${G}.ScalingConfig.DesiredSize`]: 0 }, [REMOVED]],
    ['is left behind on version 1', NEW_KEY, [STALE], { [`${G}.LaunchTemplate.Version`]: undefined }],
  ]);

  test('cannot get a new logical id under its fixed name', async () => {
    const named = {
      ...documents.stack.Resources.Group,
      Properties: { ...documents.stack.Resources.Group.Properties, NodegroupName: 'web' },
    };
    const report = await checkEdit(
      documents,
      { 'stack.Resources.Group': undefined, 'stack.Resources.Nodes': named },
      { 'stack.Resources.Group': named },
    );
    expect(report.findings).toMatchObject([{ rule: 'will-fail', severity: 'high' }]);
  });
});
