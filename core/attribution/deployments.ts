/** The calls with which a deployment tool may have set a group's size. */

import { recent } from '../history/loops';
import type { Cause, Resource } from '../model/finding';
import type { Context } from '../usage/context';
import { causeOfEvents } from './culprit';
import { withMarks } from './marks';
import { isController } from './tools';

export interface Deployment {
  at: number;
  cause: Cause;
}

const isDeployTool = ({ tool }: Cause): boolean =>
  ['terraform', 'cloudformation', 'pulumi'].includes(tool) || isController(tool);

/** Oldest first. EKS resizes a node group's Auto Scaling group itself, so there it is the call to EKS that counts. */
export const deploymentsOf = (resource: Resource, context: Context): Deployment[] =>
  recent(
    context.succeeded(resource.id, resource.type === 'nodegroup' ? 'UpdateNodegroupConfig' : 'UpdateAutoScalingGroup'),
    context,
  )
    .map((call) => {
      const called = causeOfEvents([call]);
      // An autoscaler has no user agent of its own, and must not be taken for the tool whose tags the group has.
      const isAutoscaler = called.tool === 'unknown' && call.setsOnlySizes;
      const isStack = called.tool === 'cloudformation';
      return { at: call.at, cause: isAutoscaler || isStack ? called : withMarks(called, resource, context) };
    })
    .filter(({ cause }) => isDeployTool(cause));
