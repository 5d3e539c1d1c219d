/** How to stop a tool that is looping, before its cause is fixed. */

import { isController, TOOL_NAMES } from '../attribution/tools';
import type { Cause, Resource } from '../model/finding';
import { shortPrincipal } from '../model/principal';
import type { Context } from '../usage/context';
import { toolFix } from './by-tool';
import type { Advice } from './steps';

/** Tags are users' text, so only what Kubernetes would accept as a name goes into a command. */
const KUBERNETES_NAME = /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;

const CROSSPLANE_KINDS: Partial<Record<Resource['type'], string>> = {
  'launch-template': 'launchtemplate.',
  nodegroup: 'nodegroup.',
  'auto-scaling-group': 'autoscalinggroup.',
};

/** The managed resource that Crossplane's tags name, as arguments for kubectl. */
function managedResource(resource: Resource, context: Context): string[] | undefined {
  const tags = context.tags(resource);
  const { 'crossplane-kind': kind = '', 'crossplane-name': name = '', 'crossplane-namespace': namespace } = tags;
  const prefix = CROSSPLANE_KINDS[resource.type];
  const isOwnKind = prefix !== undefined && kind.startsWith(prefix);
  // Namespaced kinds have `.m.` in their API group.
  const lacksNamespace = kind.includes('.m.') && !namespace;
  if (!isOwnKind || lacksNamespace || ![kind, name, namespace ?? 'none'].every((word) => KUBERNETES_NAME.test(word)))
    return undefined;
  return [kind, name, ...(namespace ? ['--namespace', namespace] : [])];
}

export function pauseAdvice({ tool, principal }: Cause, resource: Resource, context: Context): Advice {
  const managed = tool === 'crossplane' && managedResource(resource, context);
  if (managed)
    return [
      'In the cluster that runs Crossplane, pause the managed resource. Remove the annotation after the repair:',
      { command: ['kubectl', 'annotate', ...managed, 'crossplane.io/paused=true', '--overwrite'].join(' ') },
    ];
  return (
    toolFix(tool, 'pause') ??
    `Pause the job that ${principal ? `runs as ${shortPrincipal(principal)}` : 'makes these calls'}.`
  );
}

/** A controller that never settles usually has a bug in how it compares. */
export const offerUpgrade = ({ tool }: Cause): Advice =>
  isController(tool) &&
  `If that does not end it, upgrade ${tool === 'crossplane' || tool === 'cluster-api' ? `${TOOL_NAMES[tool]}'s AWS provider` : TOOL_NAMES[tool]}: this is often a bug that a newer release has fixed.`;
