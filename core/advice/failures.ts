/** The repair for a failure: the table's, unless the tool or the evidence gives a more exact one. */

import { type Diagnosis, diagnose } from '../errors/diagnose';
import type { Cause, Resource } from '../model/finding';
import type { Failure } from '../model/inventory';
import type { Context } from '../usage/context';
import { list } from '../util/text';
import { toolFix } from './by-tool';
import { offerUpgrade } from './pause';
import type { Advice } from './steps';
import { prune, VERSIONS_KEPT } from './writes';

export const FIND_THE_BLOCKER =
  'Either the new instances do not pass their health checks, or old ones are protected from scale-in or in standby.';

export const CORRECT_THE_REQUEST = "Correct what AWS's message names. The same request will keep being refused.";

export const awsSays = (message: string | undefined): string | undefined => message && `AWS says: "${message}"`;

/** For an instance refresh that hangs or has failed, by its status reason. */
export function repairRefresh(reason = ''): string {
  if (/standby|protect/i.test(reason))
    return 'Take the old instances out of standby and remove their scale-in protection, or have the refresh replace or ignore such instances.';
  if (/alarm/i.test(reason))
    return 'Find out what set that alarm off on the new instances, and fix it in the template.';
  const cause = diagnose({ message: reason });
  if (cause) return cause.repair;
  return /health/i.test(reason)
    ? "Read a new instance's console output and its load balancer's health check. Fix the template, or lengthen the grace period if the instance only starts slowly."
    : FIND_THE_BLOCKER;
}

const KUBERNETES_LABEL = /^([^/]+\.)?(kubernetes|k8s)\.io\//;
const ALLOWED_BY_KUBELET = [
  /^([^/]+\.)?(kubelet|node)\.kubernetes\.io\//,
  /^kubernetes\.io\/(hostname|os|arch)$/,
  /^beta\.kubernetes\.io\/(os|arch|instance-type)$/,
  /^(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region)$/,
];

/** EKS accepts some labels that the kubelet refuses to start with. */
const refusedLabels = (labels: Record<string, string> = {}): string[] =>
  Object.keys(labels).filter((key) => KUBERNETES_LABEL.test(key) && !ALLOWED_BY_KUBELET.some((ok) => ok.test(key)));

/** For a launch, a node group update or a health issue. Undefined for a message that is not known. */
export function repairLaunch(found: Diagnosis | undefined, resource: Resource, context: Context): string | undefined {
  const labels = found?.kind === 'never-joins' ? refusedLabels(context.nodegroupOf(resource)?.labels) : [];
  return labels.length > 0
    ? `The kubelet refuses to start with the label ${list(labels, 3)}, so no node can join. Remove it from the node group, or give it a prefix of your own.`
    : found?.repair;
}

/** For a call that AWS refused. */
export function repairCall(
  call: { action: string; failure: Failure; resource: Resource },
  cause: Cause,
  context: Context,
): Advice {
  const { action, failure, resource } = call;
  const found = diagnose(failure, action);
  const template = context.template(resource);
  if (found?.kind === 'no-launch-source') return toolFix(cause.tool, 'missing-launch-template') ?? found.repair;
  if (found?.kind === 'template-quota')
    return ['The region holds as many templates as it may.', toolFix(cause.tool, 'template-leak') ?? found.repair];
  if (found?.kind === 'version-quota' && template)
    return [
      `The template holds as many versions as it may. This prints the commands that delete all but the newest ${VERSIONS_KEPT} and those in use:`,
      prune(template, context, '--keep-last', VERSIONS_KEPT),
    ];
  if (found?.kind === 'denied')
    return `Allow ${action}, and whatever else the message names, for that caller. If it should not make this call, stop it.${/Encoded authorization/.test(failure.message) ? ' `aws sts decode-authorization-message` shows what was denied, from the whole message in CloudTrail.' : ''}`;
  return found?.repair ?? [toolFix(cause.tool, 'failing-write') ?? CORRECT_THE_REQUEST, offerUpgrade(cause)];
}
