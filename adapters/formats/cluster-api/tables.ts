/**
 * What Cluster API's AWS provider does about an edit of each field, as of v2.11.1. Sources: `ec2/launchtemplate.go`,
 * `eks/nodegroup.go`, the two pool controllers and the managed pool's webhook.
 */
import {
  each,
  type FieldTable,
  NEW_SUBNETS,
  NOT_IN_TABLE,
  type Rule,
  type Treatment,
  unordered,
} from '../../../core/changes/edits';
import { scalarText } from '../../../core/changes/model';

/** What decides a pool's table. */
interface Pool {
  isManaged: boolean;
  hasTemplate: boolean;
  /** `fixed` is by its id. EKS has one image for each minor version, and any other lookup has one for each patch. */
  image: 'fixed' | 'eks' | 'lookup';
}

/** Stands for a managed pool's missing template, so that adding or removing one is a single edit. */
export const NO_TEMPLATE = 'no template';

const inTemplate = (names: string, rule: Rule) => each(names.replace(/\S+/g, 'awsLaunchTemplate.$&'), rule);

const NOT_COMPARED: Treatment = {
  effect: 'waits-for-roll',
  reason: 'The AWS provider does not compare that field, so it is sent only with the next version of the template.',
  fix: 'Make it together with an edit that the provider does compare, such as a new value in `additionalTags`.',
};

const TAGS: Treatment = { effect: 'rolls', gain: 'tags' };

const imageLookup = (image: Pool['image']): Rule => (image === 'fixed' ? 'ignored' : 'rolls');

const templateFields = ({ image }: Pool): FieldTable['fields'] => ({
  ...inTemplate('instanceType iamInstanceProfile instanceMetadataOptions enclaveOptions ami.id', 'rolls'),
  ...inTemplate('sshKeyName capacityReservationId privateDnsName', 'rolls'),
  // An empty block asks for Spot instances, so the two values are compared whole.
  ...inTemplate('spotMarketOptions', () => 'rolls'),
  ...inTemplate('additionalSecurityGroups', unordered('rolls')),
  ...inTemplate('rootVolume nonRootVolumes marketType capacityReservationPreference', NOT_COMPARED),
  ...inTemplate('versionNumber', 'ignored'),
  ...inTemplate('ami.eksLookupType imageLookupFormat imageLookupOrg imageLookupBaseOS', imageLookup(image)),
  ...each('cluster.imageLookupFormat cluster.imageLookupOrg cluster.imageLookupBaseOS', imageLookup(image)),
  ...each('additionalTags cluster.additionalTags', TAGS),
  'MachinePool.template.spec.bootstrap': 'rolls',
});

const minorOf = (version: unknown): number => Number(scalarText(version).match(/^v?1\.(\d+)/)?.[1]);

const FIXED_IMAGE: Treatment = {
  effect: 'never-arrives',
  reason: 'The pool names its image in ami.id, so the version does not choose one.',
  fix: 'Set `awsLaunchTemplate.ami.id` to an image of that version.',
};

const LOWER_VERSION: Treatment = {
  effect: 'never-arrives',
  reason: 'The AWS provider only ever raises the version of a node group.',
};

/** The MachinePool's Kubernetes version picks the image. A node group is also upgraded to a higher minor version. */
const kubernetesVersion =
  ({ isManaged, hasTemplate, image }: Pool): Rule =>
  (before, after) => {
    const [from, to] = [minorOf(before), minorOf(after)];
    if (hasTemplate && image !== 'fixed') return image === 'eks' && from === to ? 'ignored' : 'rolls';
    if (!isManaged) return FIXED_IMAGE;
    if (from === to || after === undefined) return 'ignored';
    return to < from ? LOWER_VERSION : 'rolls';
  };

const BOOTSTRAP_ALONE: Treatment = {
  effect: 'waits-for-roll',
  reason: 'An edit of the bootstrap data alone writes a version and starts no instance refresh.',
  fix: "Give the bootstrap config a new name, also in the MachinePool's `configRef`. That starts a refresh.",
};

const NO_REFRESH: Treatment = {
  effect: 'waits-for-roll',
  reason: 'The AWS provider updates the Auto Scaling group and starts no instance refresh for it.',
  fix: NOT_COMPARED.fix,
};

const machinePoolTable = (pool: Pool): FieldTable => ({
  fields: {
    ...templateFields(pool),
    'bootstrap config': () => BOOTSTRAP_ALONE,
    mixedInstancesPolicy: NO_REFRESH,
    ...each('subnets availabilityZones', NEW_SUBNETS),
    ...each(
      `minSize maxSize providerID providerIDList defaultCoolDown defaultInstanceWarmup refreshPreferences
      capacityRebalance suspendProcesses lifecycleHooks`,
      'ignored',
    ),
  },
});

const IMMUTABLE: Treatment = {
  effect: 'refused',
  reason: "The AWS provider's webhook does not let that field change.",
};

/** A node group gets every version of its template, and nothing from a template that it does not have. */
const managedPoolTable = (pool: Pool): FieldTable => ({
  fields: {
    ...(pool.hasTemplate
      ? templateFields(pool)
      : each('additionalTags cluster MachinePool.template.spec.bootstrap', 'ignored')),
    'bootstrap config': () => (pool.hasTemplate ? 'rolls' : 'ignored'),
    amiVersion: (_, after) => (after === undefined ? 'ignored' : 'rolls'),
    ...each(
      'subnetIDs roleName diskSize amiType remoteAccess capacityType availabilityZones availabilityZoneSubnetType',
      IMMUTABLE,
    ),
    ...each('eksNodegroupName awsLaunchTemplate.name', { ...IMMUTABLE, gain: 'nothing' }),
    instanceType: { effect: 'never-arrives', reason: 'The AWS provider sends it only when it creates the node group.' },
    ...each(
      'labels taints scaling updateConfig providerIDList roleAdditionalPolicies lifecycleHooks nodeRepairConfig',
      'ignored',
    ),
  },
  otherwise: (before, after) =>
    before === NO_TEMPLATE || after === NO_TEMPLATE
      ? {
          effect: 'refused',
          reason: "The AWS provider's webhook does not let a pool gain or lose its launch template.",
        }
      : NOT_IN_TABLE,
});

export function poolTable(pool: Pool): FieldTable {
  const { fields, otherwise } = (pool.isManaged ? managedPoolTable : machinePoolTable)(pool);
  return { fields: { ...fields, 'MachinePool.template.spec.version': kubernetesVersion(pool) }, otherwise };
}
