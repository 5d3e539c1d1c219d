/** The expected answers are model-labelled, from the source of Cluster API's AWS provider. */
import {
  checkEdit,
  MAY_ROLL,
  NEEDLESS,
  NEEDLESS_LOW,
  REFUSED,
  REMOVED,
  ROLLS,
  STALE,
  testEdits,
} from '../../support/edits';
import { object } from '../../support/manifests';

const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io/v1beta2';
const cluster = (kind: string, spec, bootstrapKind: string) => ({
  pool: object(INFRASTRUCTURE, kind, spec),
  machines: object('cluster.x-k8s.io/v1beta1', 'MachinePool', {
    clusterName: 'prod',
    replicas: 7,
    template: {
      spec: {
        version: 'v1.32.1',
        bootstrap: { configRef: { kind: bootstrapKind, name: 'workers' } },
        infrastructureRef: { kind, name: 'workers' },
      },
    },
  }),
  config: object('bootstrap.cluster.x-k8s.io/v1beta1', bootstrapKind, { files: [{ content: 'first-secret' }] }),
  aws: object(INFRASTRUCTURE, 'AWSCluster', { additionalTags: { team: 'a' } }, { name: 'prod' }),
});
const [T, MACHINES] = ['pool.spec.awsLaunchTemplate', 'machines.spec.template.spec'];
const awsLaunchTemplate = {
  instanceType: 'm6i.large',
  rootVolume: { size: 50 },
  additionalSecurityGroups: [{ id: 'sg-1' }, { id: 'sg-2' }],
};
const [NEW_TYPE, NEW_DISK] = [{ [`${T}.instanceType`]: 'm7i.large' }, { [`${T}.rootVolume.size`]: 100 }];
const NEW_DATA = { 'config.spec.files.0.content': 'second-secret' };
const NEW_SECRET = { 'config.metadata.name': 'v2', [`${MACHINES}.bootstrap.configRef.name`]: 'v2' };
const version = (to: string) => ({ [`${MACHINES}.version`]: to });

describe('an AWSMachinePool', () => {
  const documents = cluster('AWSMachinePool', { minSize: 1, maxSize: 9, awsLaunchTemplate }, 'KubeadmConfig');
  const renamed = {
    ...NEW_SECRET,
    'pool.metadata.name': 'v2',
    'machines.metadata.name': 'v2',
    [`${MACHINES}.infrastructureRef.name`]: 'v2',
  };
  testEdits(documents, [
    ['refreshes for an instance type', NEW_TYPE, [ROLLS]],
    ['does not when refreshes are off', NEW_TYPE, [STALE], { 'pool.spec.refreshPreferences.disable': true }],
    ['refreshes for an empty Spot block', { [`${T}.spotMarketOptions`]: {} }, [ROLLS]],
    [
      'ignores the order of security groups',
      { [`${T}.additionalSecurityGroups`]: [{ id: 'sg-2' }, { id: 'sg-1' }] },
      [],
    ],
    ['does not compare the root volume', NEW_DISK, [STALE]],
    ['takes the root volume along with a tag', { ...NEW_DISK, 'pool.spec.additionalTags': { a: 'b' } }, [ROLLS]],
    ["refreshes for the cluster's tag", { 'aws.spec.additionalTags.team': 'b' }, [NEEDLESS_LOW]],
    [
      'does not when its own tag wins',
      { 'aws.spec.additionalTags.team': 'b' },
      [],
      { 'pool.spec.additionalTags.team': 'c' },
    ],
    ['starts no refresh for bootstrap data', NEW_DATA, [STALE]],
    ['refreshes for a new secret name', { ...NEW_DATA, ...NEW_SECRET }, [ROLLS]],
    ['looks up an image for a new patch version', version('v1.32.2'), [ROLLS]],
    ['keeps a fixed image for a new version', version('v1.33.0'), [STALE], { [`${T}.ami.id`]: 'ami-1' }],
    [
      'ignores a default that the API server fills in',
      { [`${T}.instanceMetadataOptions.httpEndpoint`]: 'enabled' },
      [],
      { [`${T}.instanceMetadataOptions.httpTokens`]: 'required' },
    ],
    ['ignores sizes', { 'pool.spec.maxSize': 20, 'machines.spec.replicas': 9 }, []],
    ['is removed by no replicas', { 'machines.spec.replicas': 0 }, [REMOVED]],
    ['is replaced for a new name', renamed, [NEEDLESS]],
    ['may roll when only one side has its config', { config: undefined }, [MAY_ROLL]],
    ['waits while it is paused', NEW_TYPE, [], { 'pool.metadata.annotations': { 'cluster.x-k8s.io/paused': '' } }],
  ]);

  test('never prints bootstrap data, and points at the config', async () => {
    const report = await checkEdit(documents, NEW_DATA);
    expect(JSON.stringify(report)).not.toContain('-secret');
    expect(report.findings).toMatchObject([{ location: { line: 38 }, evidence: { nodes: 7 } }]);
  });

  test('counts as its maximum under an external autoscaler', async () => {
    const scaled = {
      'machines.metadata.annotations': { 'cluster.x-k8s.io/replicas-managed-by': 'external-autoscaler' },
    };
    const codes = [
      (await checkEdit(documents, NEW_TYPE, scaled, ['--max-nodes', '8'])).code,
      (await checkEdit(documents, NEW_TYPE, scaled, ['--max-nodes', '9'])).code,
    ];
    expect(codes).toEqual([1, 0]);
  });
});

describe('an AWSManagedMachinePool', () => {
  const noTemplate = { [T]: undefined };
  testEdits(cluster('AWSManagedMachinePool', { subnetIDs: ['subnet-1'], awsLaunchTemplate }, 'EKSConfig'), [
    ['rolls for bootstrap data', NEW_DATA, [ROLLS]],
    ['does not without a template', { ...NEW_DATA, 'pool.spec.additionalTags': { a: 'b' } }, [], noTemplate],
    ['does not compare the root volume', NEW_DISK, [STALE]],
    ['rolls for a higher minor version', version('v1.33.0'), [ROLLS], noTemplate],
    ['ignores a patch version', version('v1.32.2'), []],
    ['never gets a lower version', version('v1.31.0'), [STALE], noTemplate],
    ['rolls for an image release', { 'pool.spec.amiVersion': '1.32.1-20261101' }, [ROLLS], noTemplate],
    ['is refused other subnets', { 'pool.spec.subnetIDs': ['subnet-2'] }, [REFUSED]],
    ['is refused the loss of its template', noTemplate, [REFUSED]],
    ['is refused a first template', { [T]: awsLaunchTemplate }, [REFUSED], noTemplate],
    ['ignores labels and scaling', { 'pool.spec.labels': { a: 'b' }, 'pool.spec.scaling': { maxSize: 20 } }, []],
  ]);
});
