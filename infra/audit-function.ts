import { Aws, Duration, Stack, Validations } from 'aws-cdk-lib';
import { Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { readActions } from '../adapters/config/shipped';
import { withAuditCode } from './bundles';
import type { Deployment, Wiring } from './deployment';
import { useKeyThrough } from './key';
import { addNodeFunction } from './node-function';
import { queryTable } from './table';
import { topicKey } from './topic';

export const AUDIT_MINUTES = 14;
/** A scan that cannot start soon is dropped, since the next one does the same work. */
export const MAX_EVENT_AGE = Duration.minutes(2);

export function addAuditFunction(scope: Construct, deployment: Deployment, wiring: Wiring): LambdaFunction {
  const stack = Stack.of(scope);
  const { eventBus } = deployment;
  const audit = withAuditCode(scope, deployment.settings, (code) =>
    addNodeFunction(scope, 'Scan', {
      description: 'ltaudit: audits the launch templates and node groups of one region',
      code,
      memorySize: 512,
      timeout: Duration.minutes(AUDIT_MINUTES),
      retryAttempts: 0,
      maxEventAge: MAX_EVENT_AGE,
      environment: {
        LTAUDIT_TABLE: wiring.table.tableName,
        LTAUDIT_TOPIC_ARN: wiring.topic.topicArn,
        LTAUDIT_STACK: Aws.STACK_NAME,
        LTAUDIT_REGIONS: deployment.regions.join(','),
        ...(eventBus && { LTAUDIT_EVENT_BUS: eventBus.nameOrArn }),
        POWERTOOLS_SERVICE_NAME: wiring.service,
      },
      keepLogs: deployment.logRetention,
      initialPolicy: [...reading(stack, deployment), ...reporting(stack, deployment, wiring)],
      wildcardReason:
        'The audit reads every template, group and cluster, and IAM has no resource type for most of those calls. ' +
        'A condition keeps them to the audited regions. kms:GenerateDataKey* is what SNS asks of a publisher.',
    }),
  );
  // Each optional channel has a policy of its own, which the stack set's template can put under a condition.
  if (deployment.settings.securityHub) audit.role?.attachInlinePolicy(securityHubPolicy(scope));
  if (eventBus) audit.role?.attachInlinePolicy(eventBusPolicy(scope, eventBus.arn));
  return audit;
}

function reading(stack: Stack, { regions, settings }: Deployment): PolicyStatement[] {
  const conditions = { StringEquals: { 'aws:RequestedRegion': regions } };
  // The condition names the regions: two ARNs for each would outgrow a role's policy.
  const every = (resource: string) => stack.formatArn({ service: 'eks', region: '*', resource, resourceName: '*' });
  const actions = readActions(settings.skipSources);
  // Of these calls, only those within a cluster have a resource type in IAM.
  const isWithinCluster = (action: string) => action.startsWith('eks:') && action !== 'eks:ListClusters';
  return [
    new PolicyStatement({
      actions: actions.filter((action) => !isWithinCluster(action)),
      resources: ['*'],
      conditions,
    }),
    new PolicyStatement({
      actions: actions.filter(isWithinCluster),
      resources: [every('cluster'), every('nodegroup')],
      conditions,
    }),
  ].filter((statement) => statement.actions.length > 0);
}

function reporting(stack: Stack, deployment: Deployment, { table, topic }: Wiring): PolicyStatement[] {
  return [
    queryTable(table.tableArn),
    new PolicyStatement({
      actions: ['dynamodb:PutItem', 'dynamodb:DeleteItem', 'dynamodb:BatchWriteItem'],
      resources: [table.tableArn],
    }),
    ...useKeyThrough(stack, 'dynamodb', table.encryptionKey),
    new PolicyStatement({ actions: ['sns:Publish'], resources: [topic.topicArn] }),
    ...useKeyThrough(stack, 'sns', topicKey(deployment)),
  ];
}

function securityHubPolicy(scope: Construct): Policy {
  const stack = Stack.of(scope);
  const product = stack.formatArn({
    service: 'securityhub',
    region: '*',
    resource: `product/${stack.account}/default`,
  });
  const policy = new Policy(scope, 'SecurityHubPolicy', {
    statements: [new PolicyStatement({ actions: ['securityhub:BatchImportFindings'], resources: [product] })],
  });
  Validations.of(policy).acknowledge({
    id: 'AwsSolutions-IAM5',
    reason: "A region's findings are archived there after it has left the settings.",
  });
  return policy;
}

const eventBusPolicy = (scope: Construct, busArn: string): Policy =>
  new Policy(scope, 'EventBusPolicy', {
    statements: [new PolicyStatement({ actions: ['events:PutEvents'], resources: [busArn] })],
  });
