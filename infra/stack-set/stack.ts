/**
 * The construct as a template that needs no CDK: parameters in place of props, and conditions on the optional parts.
 * The build synthesizes it, and `ltaudit template` fills in the settings and the zips' names.
 */
import {
  type App,
  Aws,
  type CfnCondition,
  CfnOutput,
  CfnResource,
  DefaultStackSynthesizer,
  Fn,
  Stack,
} from 'aws-cdk-lib';
import { ManagedPolicy, PermissionsBoundary } from 'aws-cdk-lib/aws-iam';
import type { CfnFunction } from 'aws-cdk-lib/aws-lambda';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Subscription } from 'aws-cdk-lib/aws-sns';
import type { CfnParameter } from 'aws-cdk-lib/aws-ssm';
import type { IConstruct } from 'constructs';
import { claimFixedName, describeDeployment } from '../discovery';
import { LaunchTemplateAudit } from '../launch-template-audit';
import { DESCRIPTION } from '../stacks';
import { addConditions, addParameters } from './parameters';
import { addReaderRole } from './reader-role';

/** Puts every resource and output within the parts under the condition. */
function onlyIf(condition: CfnCondition, parts: IConstruct[]): void {
  for (const element of parts.flatMap(({ node }) => node.findAll())) {
    if (CfnResource.isCfnResource(element)) element.cfnOptions.condition = condition;
    if (element instanceof CfnOutput) element.condition = condition;
  }
}

const choose = (condition: CfnCondition, then: string, otherwise: string): string =>
  Fn.conditionIf(condition.logicalId, then, otherwise).toString();

export function addStackSetStack(app: App): Stack {
  const stack = new Stack(app, 'StackSet', {
    description: DESCRIPTION,
    synthesizer: new DefaultStackSynthesizer({ generateBootstrapVersionRule: false }),
  });
  claimFixedName(stack);
  const parameters = addParameters(stack);
  const has = addConditions(stack, parameters);

  const boundary = stack.formatArn({
    service: 'iam',
    region: '',
    resource: 'policy',
    resourceName: parameters.PermissionsBoundary,
  });
  PermissionsBoundary.of(stack).apply(
    ManagedPolicy.fromManagedPolicyArn(stack, 'Boundary', choose(has.boundary, boundary, Aws.NO_VALUE)),
  );

  // This id is part of the table's logical id: changing it replaces the table.
  const audit = new LaunchTemplateAudit(stack, 'Ltaudit', {
    email: [parameters.Email],
    slackSecret: Secret.fromSecretNameV2(stack, 'Secret', parameters.SlackSecret),
    eventBus: parameters.EventBus,
    securityHub: true,
  });
  audit.function.addEnvironment('LTAUDIT_SECURITY_HUB', parameters.SecurityHub);
  audit.function.addEnvironment('LTAUDIT_AMAZON_Q', parameters.AmazonQ);

  const part = (id: string) => audit.node.findChild(id);
  const slackOutputs = ['LtauditSlackLogGroup', 'LtauditDeadLetterQueueUrl'];
  onlyIf(
    has.email,
    audit.topic.node.children.filter((child) => child instanceof Subscription),
  );
  onlyIf(has.slack, ['Slack', 'SlackDeadLetters', 'SlackDeadLettersWaiting', ...slackOutputs].map(part));
  onlyIf(has.eventBus, [part('EventBusPolicy')]);
  onlyIf(has.securityHub, [part('SecurityHubPolicy')]);
  onlyIf(has.readerRole, [addReaderRole(stack, parameters, audit.table)]);

  const discovery = part('Discovery') as CfnParameter;
  const described = (eventBus?: string) =>
    describeDeployment(audit, [stack.region], { eventBus, amazonQ: parameters.AmazonQ });
  discovery.value = choose(has.eventBus, described(parameters.EventBus), described());

  for (const [bundle, id] of Object.entries({ audit: 'Scan', slack: 'Slack' })) {
    const lambda = part(id).node.findChild('Function').node.defaultChild as CfnFunction;
    lambda.code = { s3Bucket: `${parameters.CodeBucketPrefix}-${Aws.REGION}`, s3Key: bundle };
  }
  // There is one audit here, so its outputs need no path to tell them apart.
  for (const output of stack.node.findAll()) if (output instanceof CfnOutput) output.overrideLogicalId(output.node.id);
  return stack;
}
