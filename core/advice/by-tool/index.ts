import type { Cause, Tool } from '../../model/finding';
import type { Fixes, Problem } from '../problem';
import { ack } from './ack';
import { ansible } from './ansible';
import { beanstalk } from './beanstalk';
import { cli } from './cli';
import { cloudformation } from './cloudformation';
import { clusterApi } from './cluster-api';
import { awsConsole } from './console';
import { crossplane } from './crossplane';
import { eksctl } from './eksctl';
import { imageBuilder } from './image-builder';
import { karpenter } from './karpenter';
import { kops } from './kops';
import { pulumi } from './pulumi';
import { rancher } from './rancher';
import { spinnaker } from './spinnaker';
import { terraform } from './terraform';

export const FIXES: Partial<Record<Tool, Fixes>> = {
  crossplane,
  terraform,
  pulumi,
  cloudformation,
  'cluster-api': clusterApi,
  karpenter,
  ack,
  eksctl,
  ansible,
  console: awsConsole,
  cli,
  beanstalk,
  spinnaker,
  'image-builder': imageBuilder,
  rancher,
  kops,
};

/** What a user of this tool should change. Undefined where the rule's general fix is all there is to say. */
export const toolFix = (tool: Tool, problem: Problem): string | undefined => FIXES[tool]?.[problem];

/** The culprit's own fix where it has one. */
export const fixFor = ({ tool }: Cause, problem: Problem, general: string): string => toolFix(tool, problem) ?? general;

/** Whether it keeps the template in code, and so would write over a version that was made with the AWS CLI. */
export const isManagingTool = (tool: Tool): boolean => !['cli', 'console', 'image-builder', 'unknown'].includes(tool);
