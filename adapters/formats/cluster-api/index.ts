/**
 * Cluster API's AWSMachinePool and AWSManagedMachinePool. Each is judged together with the MachinePool that refers to
 * it, that one's bootstrap config, and the cluster's tags and image settings.
 */
import { omitBy, once, pick } from 'es-toolkit';
import { isRecord } from '../../../core/util/collections';
import { findByName, finder, keyOf, objectName, sharesScope } from '../manifests/finder';
import {
  annotation,
  type DeclaredGroup,
  type Kinds,
  type Manifest,
  type Reader,
  type Side,
} from '../manifests/manifest';
import { asList, asMembers, asNumber, asText, at, type Members } from '../values';
import { poolPitfalls } from './pitfalls';
import { NO_TEMPLATE, poolTable } from './tables';

const LOOKUP_FIELDS = ['imageLookupFormat', 'imageLookupOrg', 'imageLookupBaseOS'];
/** The API server fills these in once the block is there. */
const METADATA_DEFAULTS = {
  httpEndpoint: 'enabled',
  httpPutResponseHopLimit: 1,
  httpTokens: 'optional',
  instanceMetadataTags: 'disabled',
};

const machinePools = finder(({ kind, settings }) => {
  const reference = at(settings.written, 'template', 'spec', 'infrastructureRef');
  return kind === 'MachinePool' ? keyOf(at(reference, 'kind'), at(reference, 'name')) : [];
});

function follow(side: Side, from: Manifest | undefined, ...path: string[]): Manifest | undefined {
  const reference = at(from?.settings.written, ...path);
  return from && findByName(side, from, at(reference, 'kind'), at(reference, 'name'));
}

/** For EKS, the control plane holds the settings. Without the Cluster among the files, the usual names are tried. */
function findCluster(side: Side, from: Manifest, name: string): Manifest | undefined {
  const cluster = findByName(side, from, 'Cluster', name);
  return (
    follow(side, cluster, 'controlPlaneRef') ??
    follow(side, cluster, 'infrastructureRef') ??
    findByName(side, from, 'AWSManagedControlPlane', name) ??
    findByName(side, from, 'AWSManagedControlPlane', `${name}-control-plane`) ??
    findByName(side, from, 'AWSCluster', name)
  );
}

/** An empty text is no value to the provider. */
function templateValues(template: Members): Members {
  const given = (block: unknown) => omitBy(asMembers(block), (value) => value === '' || value === null);
  const { instanceMetadataOptions: metadata, spotMarketOptions: spot } = template;
  return {
    ...given(template),
    ...(isRecord(metadata) && { instanceMetadataOptions: { ...METADATA_DEFAULTS, ...metadata } }),
    ...(isRecord(spot) && { spotMarketOptions: Object.keys(given(spot)).length > 0 ? spot : 'Spot' }),
  };
}

/** The data secret is named after the config, and a new secret name is what starts a refresh. */
function machinePoolValues(machinePool: Manifest): Members {
  const { version, bootstrap } = asMembers(at(machinePool.applied(), 'template', 'spec'));
  const secret = at(bootstrap, 'configRef', 'name') ?? at(bootstrap, 'dataSecretName');
  return { template: { spec: { version, bootstrap: secret } } };
}

/** A pool's own setting wins over the cluster's. */
function clusterValues(cluster: Manifest, own: Members): Members {
  const tags = omitBy(
    asMembers(cluster.applied().additionalTags),
    (_, key) => at(own, 'additionalTags', key) !== undefined,
  );
  const inherited = LOOKUP_FIELDS.filter((name) => !at(own, 'awsLaunchTemplate', name));
  return { ...pick(cluster.applied(), inherited), additionalTags: tags };
}

function readSize(manifest: Manifest, machinePool: Manifest | undefined): DeclaredGroup['size'] {
  const { settings } = manifest;
  const isScaledElsewhere = machinePool && annotation(machinePool, 'cluster.x-k8s.io/replicas-managed-by').isSet;
  const nodes = isScaledElsewhere ? undefined : asNumber(machinePool?.settings.get('replicas').value);
  const max = asNumber(settings.get('maxSize').value ?? settings.get('scaling', 'maxSize').value);
  return { path: ['MachinePool', 'replicas'], nodes, max: nodes === undefined ? max : undefined };
}

const NO_REFRESH = {
  why: 'refreshPreferences.disable is true, so only later launches get it.',
  fix: 'Remove `refreshPreferences.disable`, or start an instance refresh yourself.',
};

const readPool: Reader = (manifest, side) => {
  const { kind, settings } = manifest;
  const name = objectName(manifest);
  const machinePool = machinePools(side)(manifest, keyOf(kind, name), (found) => sharesScope(manifest, found));
  const bootstrap = follow(side, machinePool, 'template', 'spec', 'bootstrap', 'configRef');
  const clusterName = asText(
    at(machinePool?.settings.written, 'clusterName') ??
      manifest.root.get('metadata', 'labels', 'cluster.x-k8s.io/cluster-name').written,
  );
  const cluster = clusterName ? findCluster(side, manifest, clusterName) : undefined;

  const template = settings.get('awsLaunchTemplate');
  const isManaged = kind === 'AWSManagedMachinePool';
  const isOnEks = isManaged || cluster?.kind === 'AWSManagedControlPlane' || bootstrap?.kind === 'EKSConfig';
  const hasOwnLookup = LOOKUP_FIELDS.some((field) => template.get(field).isSet || cluster?.settings.get(field).isSet);
  const lookup = isOnEks && !hasOwnLookup ? 'eks' : 'lookup';
  const image = template.get('ami', 'id').mayBeSet ? 'fixed' : lookup;
  const hasTemplate = !isManaged || isRecord(template.written) || template.mayBeSet;
  const isRefreshed = isManaged || settings.get('refreshPreferences', 'disable').value !== true;

  const values = once((): Members => {
    const own = manifest.applied();
    const given = own.awsLaunchTemplate;
    return {
      ...own,
      awsLaunchTemplate: hasTemplate ? (isRecord(given) ? templateValues(given) : given) : NO_TEMPLATE,
      MachinePool: machinePool && machinePoolValues(machinePool),
      // Under this key, it is never printed.
      'bootstrap config': bootstrap && { userData: bootstrap.applied() },
      cluster: cluster && clusterValues(cluster, own),
    };
  });
  return {
    kind: 'group',
    table: poolTable({ isManaged, hasTemplate, image }),
    values,
    parts: { MachinePool: machinePool, 'bootstrap config': bootstrap, cluster },
    namesOfParts: ['MachinePool.template.spec.bootstrap'],
    links: [],
    rollout: isRefreshed ? {} : undefined,
    heldBack: isRefreshed ? undefined : NO_REFRESH,
    size: readSize(manifest, machinePool),
    inAccount: isManaged ? undefined : { name: asText(name) },
    place() {
      const subnets = asList(values().subnets ?? values().subnetIDs ?? values().availabilityZones);
      return clusterName ? [manifest.scope, clusterName, subnets] : undefined;
    },
    pitfalls: [...poolPitfalls(manifest)],
  };
};

/** It has no reader of its own, and is judged with the pools that it belongs to. */
const PART = { type: 'nodegroup' } as const;

export const CLUSTER_API_KINDS: Kinds = {
  'infrastructure.cluster.x-k8s.io/AWSMachinePool': { type: 'auto-scaling-group', read: readPool },
  'infrastructure.cluster.x-k8s.io/AWSManagedMachinePool': { type: 'nodegroup', read: readPool },
  'cluster.x-k8s.io/MachinePool': PART,
  'cluster.x-k8s.io/Cluster': PART,
  'bootstrap.cluster.x-k8s.io/KubeadmConfig': PART,
  'bootstrap.cluster.x-k8s.io/EKSConfig': PART,
  'bootstrap.cluster.x-k8s.io/NodeadmConfig': PART,
  'infrastructure.cluster.x-k8s.io/AWSCluster': PART,
  'controlplane.cluster.x-k8s.io/AWSManagedControlPlane': PART,
};
