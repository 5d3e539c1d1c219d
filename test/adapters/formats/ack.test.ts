/** The expected answers are model-labelled, from the source of ACK's EKS and EC2 controllers and of kro. */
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
import { object } from '../../support/manifests';

const template = object('ec2.services.k8s.aws/v1alpha1', 'LaunchTemplate', {
  name: 'workers',
  data: { keyName: 'a', metadataOptions: { httpTokens: 'required' } },
});
const group = object('eks.services.k8s.aws/v1alpha1', 'Nodegroup', {
  name: 'workers',
  clusterName: 'prod',
  version: '1.32',
  instanceTypes: ['m6i.large'],
  subnets: ['subnet-1', 'subnet-2'],
  scalingConfig: { minSize: 1, desiredSize: 5, maxSize: 9 },
  launchTemplate: { name: 'workers', version: '3' },
});

describe('an ACK Nodegroup', () => {
  const RAISED = { 'group.spec.launchTemplate.version': '4' };
  testEdits({ template, group }, [
    ['rolls for new launch data with a new number', { 'template.spec.data.keyName': 'b', ...RAISED }, [ROLLS]],
    ['is left behind without the new number', { 'template.spec.data.keyName': 'b' }, [STALE]],
    [
      'rolls for nothing when a default is written out',
      { 'template.spec.data.metadataOptions.httpProtocolIPv6': 'disabled', ...RAISED },
      [NEEDLESS, NOOP],
    ],
    ['gets a version for a description', { 'template.spec.versionDescription': 'a' }, [NOOP]],
    ["gets none for the template's own tags", { 'template.spec.tags': [{ key: 'a', value: 'b' }] }, []],
    ['rolls for a Kubernetes version', { 'group.spec.version': '1.33' }, [ROLLS]],
    [
      'does not get one with a custom image',
      { 'group.spec.version': '1.33' },
      [STALE],
      { 'group.spec.amiType': 'CUSTOM' },
    ],
    ['is refused new instance types', { 'group.spec.instanceTypes': ['m7i.large'] }, [REFUSED]],
    ['is refused another order of subnets', { 'group.spec.subnets': ['subnet-2', 'subnet-1'] }, [REFUSED]],
    ['is refused a new name in AWS', { 'group.spec.name': 'pool' }, [REFUSED]],
    ['never gets a capacity type', { 'group.spec.capacityType': 'SPOT' }, [STALE]],
    [
      'ignores labels, taints and limits',
      { 'group.spec.labels': { a: 'b' }, 'group.spec.taints': [{ key: 'a' }], 'group.spec.scalingConfig.maxSize': 20 },
      [],
    ],
    ['is replaced under two new names', { 'group.spec.name': 'pool', 'group.metadata.name': 'pool' }, [NEEDLESS]],
    ['cannot take the name that its old manifest holds', { 'group.metadata.name': 'pool' }, [REFUSED]],
    [
      'stays when it is retained',
      { group: undefined },
      [],
      { 'group.metadata.annotations': { 'services.k8s.aws/deletion-policy': 'retain' } },
    ],
    [
      'brings in a public address',
      { 'template.spec.data.networkInterfaces': [{ deviceIndex: 0, associatePublicIPAddress: true }] },
      ['public-ip medium', STALE],
    ],
  ]);
});

describe('a kro graph', () => {
  const expression = (text: string) => `\${${text}}`;
  const graph = object('kro.run/v1alpha1', 'ResourceGraphDefinition', {
    schema: { spec: { key: 'string | default="a"', size: 'integer | default=3', type: 'string' } },
    resources: [
      {
        id: 'template',
        template: { ...template, spec: { ...template.spec, name: expression('schema.metadata.name') } },
      },
      {
        id: 'nodes',
        template: {
          ...group,
          spec: {
            ...group.spec,
            launchTemplate: {
              id: expression('template.status.id'),
              version: expression('string(template.status.latestVersion)'),
            },
          },
        },
      },
    ],
  });
  const [DATA, NODES] = ['graph.spec.resources.0.template.spec.data', 'graph.spec.resources.1'];
  const fromSchema = { [`${DATA}.keyName`]: expression('schema.spec.key') };
  testEdits({ graph }, [
    ['rolls the group that follows its template', { [`${DATA}.keyName`]: 'b' }, [ROLLS]],
    ['rolls it for nothing when a default is written out', { [`${DATA}.disableAPIStop`]: false }, [NEEDLESS, NOOP]],
    [
      'rolls it for a tag',
      { [`${DATA}.tagSpecifications`]: [{ resourceType: 'instance', tags: [{ key: 'a', value: 'b' }] }] },
      [NEEDLESS_LOW],
    ],
    [
      'leaves a pinned group behind',
      { [`${DATA}.keyName`]: 'b' },
      [STALE],
      { [`${NODES}.template.spec.launchTemplate.version`]: '1' },
    ],
    ['may roll when a value becomes an expression', fromSchema, [MAY_ROLL]],
    [
      "may roll for the schema's new default",
      { 'graph.spec.schema.spec.key': 'string | default="b"' },
      [MAY_ROLL],
      fromSchema,
    ],
    [
      'ignores the default of a field that no template reads',
      { 'graph.spec.schema.spec.size': 'integer | default=4' },
      [],
      fromSchema,
    ],
    [
      'may be refused an expression for instance types',
      { [`${NODES}.template.spec.instanceTypes`]: [expression('schema.spec.type')] },
      [MAY_BE_REFUSED],
    ],
    [
      'may lose the group to a new condition',
      { [`${NODES}.includeWhen`]: [expression('schema.spec.size > 0')] },
      [MAY_ROLL],
    ],
    ['removes the group with its entry', { [NODES]: undefined }, [REMOVED]],
    ['only reads an externalRef', { 'graph.spec.resources.2': { id: 'other', externalRef: group } }, []],
  ]);

  test('names the entry, and the field as the file does', async () => {
    const { findings } = await checkEdit({ graph }, { [`${DATA}.securityGroupIDs`]: ['sg-1'] });
    expect(findings).toMatchObject([
      { resource: { name: 'nodes' }, evidence: { nodes: 5, fields: ['securityGroupIDs'] } },
    ]);
  });
});
