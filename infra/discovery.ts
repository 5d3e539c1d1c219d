/** The SSM parameter by which the CLI finds a deployment, whatever its stack is called. */
import { Aws, Stack } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { CfnParameter } from 'aws-cdk-lib/aws-ssm';
import type { Construct } from 'constructs';
import { DEPLOYMENT_PARAMETER } from '../adapters/store/names';
import type { Deployment, Wiring } from './deployment';

const FIXED_NAME = 'ltaudit:fixedParameterName';

/** Gives the stack's one audit the parameter's fixed name, which only one stack in an account and region can have. */
export const claimFixedName = (stack: Stack): void => stack.node.setContext(FIXED_NAME, true);

function parameterName(scope: Construct, service: string): string {
  if (scope.node.tryGetContext(FIXED_NAME)) return DEPLOYMENT_PARAMETER;
  // In a nested stack the service's name lacks the stack's, so two deploys of one app would claim the same parameter.
  return `${DEPLOYMENT_PARAMETER}/${service}${Stack.of(scope).nested ? `-${Aws.STACK_NAME}` : ''}`;
}

export const describeDeployment = (
  { table, topic }: Pick<Wiring, 'table' | 'topic'>,
  regions: string[],
  /** `amazonQ` is text, so that it can be a template's parameter. */
  channels: { eventBus?: string; amazonQ: string },
): string =>
  // Names and ARNs hold nothing that JSON would escape, so tokens may stand in the text.
  JSON.stringify({
    format: 1,
    table: table.tableName,
    topic: topic.topicArn,
    stack: Aws.STACK_NAME,
    regions,
    ...channels,
  });

export function addDiscovery(scope: Construct, { regions, eventBus, settings }: Deployment, wiring: Wiring): void {
  new CfnParameter(scope, 'Discovery', {
    name: parameterName(scope, wiring.service),
    description: 'Tells the ltaudit CLI where this deployment keeps its findings',
    type: 'String',
    value: describeDeployment(wiring, regions, {
      eventBus: eventBus?.nameOrArn,
      amazonQ: String(settings.amazonQ ?? false),
    }),
  });
}

/** Allows reading the parameters of every deployment in a region, by default the stack's. */
export function findDeployments(scope: Construct, region?: string): PolicyStatement {
  const arn = Stack.of(scope).formatArn({ service: 'ssm', region, resource: `parameter${DEPLOYMENT_PARAMETER}` });
  return new PolicyStatement({
    actions: ['ssm:GetParameter', 'ssm:GetParametersByPath'],
    resources: [arn, `${arn}/*`],
  });
}
