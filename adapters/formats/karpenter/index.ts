/** Karpenter's NodePool, which owns nodes, judged together with the EC2NodeClass that it names. */

import { once } from 'es-toolkit';
import { scalarText } from '../../../core/changes/model';
import { perObject } from '../../../core/util/per-object';
import { findByName } from '../manifests/finder';
import type { DeclaredGroup, Kinds, Manifest, Reader, Side } from '../manifests/manifest';
import { asList, asMembers, asNumber, at, type Members } from '../values';
import { NODE_CLASS, nodePoolTable } from './tables';
import { classValues, poolValues } from './values';

/** The second is EKS Auto Mode's. No table describes it, so any edit of it may replace nodes. */
const CLASS_KINDS = ['EC2NodeClass', 'NodeClass'];

const classReference = ({ settings }: Manifest): Members =>
  asMembers(at(settings.written, 'template', 'spec', 'nodeClassRef'));

function classOf(pool: Manifest, side: Side): Manifest | undefined {
  const { kind = 'EC2NodeClass', name } = classReference(pool);
  return findByName(side, pool, kind, name);
}

/** Budgets pace drift. One that allows no node, and has no schedule, holds it back for good. */
function readBudgets({ settings }: Manifest): Pick<DeclaredGroup, 'rollout' | 'heldBack'> {
  const given = at(settings.written, 'disruption', 'budgets') ?? [{}];
  const budgets = asList(given)
    .map(asMembers)
    .filter(({ reasons }) => reasons === undefined || asList(reasons).includes('Drifted'))
    .map(({ nodes = '10%', schedule }) => ({ nodes: scalarText(nodes), schedule }));
  if (budgets.some(({ nodes, schedule }) => /^0%?$/.test(nodes) && !schedule)) {
    const why = 'A disruption budget of 0 nodes holds drift back, so the nodes stay until they expire.';
    return { heldBack: { why, fix: 'Raise that budget, or give it a `schedule`, when the nodes may be replaced.' } };
  }
  const limits = budgets.map(({ nodes, schedule }) => (schedule ? `${nodes} on a schedule` : nodes));
  const pace = `The pool's disruption budgets limit how many are replaced at once: ${limits.join(', ')}.`;
  return { rollout: limits.length > 0 ? { pace } : {} };
}

const readPool: Reader = (manifest, side) => {
  const { kind = 'EC2NodeClass', name } = classReference(manifest);
  const classKind = CLASS_KINDS.find((one) => one === kind);
  // Karpenter has providers for other clouds too.
  if (!classKind) return undefined;
  const nodeClass = classOf(manifest, side);
  const classSettings = once(
    () => nodeClass && (classKind === 'NodeClass' ? nodeClass.applied() : classValues(nodeClass.applied())),
  );
  const replicas = manifest.settings.get('replicas');
  return {
    kind: 'group',
    table: nodePoolTable(nodeClass !== undefined),
    values: once(() => ({ ...poolValues(manifest.applied()), [classKind]: classSettings() })),
    parts: { [classKind]: nodeClass },
    links: [],
    ...readBudgets(manifest),
    size: { path: replicas.path, nodes: asNumber(replicas.value) },
    place: () => [manifest.scope, classSettings()?.subnetSelectorTerms ?? name],
  };
};

const classesInUse = perObject(
  (side: Side) => new Set(side.manifests.flatMap((one) => (one.kind === 'NodePool' ? [classOf(one, side)] : []))),
);

/** A class whose pools are not among the files stands for them. Karpenter deletes a class only once its nodes are gone. */
const readClass: Reader = (manifest, side) => {
  if (classesInUse(side).has(manifest)) return undefined;
  const isKnown = manifest.kind === 'EC2NodeClass';
  return {
    kind: 'group',
    table: isKnown ? NODE_CLASS : { fields: {} },
    values: once(() => (isKnown ? classValues(manifest.applied()) : manifest.applied())),
    links: [],
    rollout: { pace: 'These are the nodes of every NodePool that uses this class. None of those is among the files.' },
    isRetained: true,
  };
};

export const KARPENTER_KINDS: Kinds = {
  'karpenter.sh/NodePool': { type: 'nodegroup', read: readPool },
  'karpenter.k8s.aws/EC2NodeClass': { type: 'nodegroup', read: readClass },
  'eks.amazonaws.com/NodeClass': { type: 'nodegroup', read: readClass },
};
