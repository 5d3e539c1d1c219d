import { CfnOutput, Names, Stack, Tags } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { type IManagedPolicy, PermissionsBoundary } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { addMutePolicy, addReaderPolicy } from './access';
import { addAlarms } from './alarms';
import { addAuditFunction } from './audit-function';
import { planDeployment } from './deployment';
import { addDiscovery } from './discovery';
import type { LaunchTemplateAuditProps } from './props';
import { addSchedules } from './schedules';
import { addSlack } from './slack';
import { addTable } from './table';
import { addTopic } from './topic';

/** Audits the account's launch templates and node groups on a schedule, stores the findings and alerts on them. */
export class LaunchTemplateAudit extends Construct {
  /** The findings, and what the audit remembers between scans. */
  readonly table: ITable;
  /** Where digests and alarms are published. */
  readonly topic: ITopic;
  /** The audit. It takes an event such as `{ "region": "eu-west-1" }`. */
  readonly function: LambdaFunction;
  /** Lets whoever it is attached to read the findings. */
  readonly readerPolicy: IManagedPolicy;
  /** Lets whoever it is attached to read the findings, and add and remove mutes. */
  readonly mutePolicy: IManagedPolicy;

  constructor(scope: Construct, id: string, props: LaunchTemplateAuditProps = {}) {
    super(scope, id);
    const deployment = planDeployment(this, props);
    for (const [key, value] of Object.entries(deployment.tags)) Tags.of(this).add(key, value);
    if (deployment.boundary) PermissionsBoundary.of(this).apply(deployment.boundary);
    // Two copies in one region must not count each other's scans.
    const service = Stack.of(this).nested ? Names.uniqueId(this) : Names.uniqueResourceName(this, { separator: '-' });

    this.table = addTable(this, deployment);
    this.readerPolicy = addReaderPolicy(this, this.table);
    this.mutePolicy = addMutePolicy(this, this.table);
    this.topic = addTopic(this, deployment);
    const wiring = { table: this.table, topic: this.topic, service };
    this.function = addAuditFunction(this, deployment, wiring);
    addSchedules(this, deployment, this.function);
    const deadLetters = addSlack(this, deployment, this.topic);
    addAlarms(this, deployment, { ...wiring, audit: this.function, deadLetters });
    addDiscovery(this, deployment, wiring);

    // The CLI and the runbook look for output keys that contain these ids.
    new CfnOutput(this, 'LtauditTableName', { value: this.table.tableName });
    new CfnOutput(this, 'LtauditTopicArn', { value: this.topic.topicArn });
    new CfnOutput(this, 'LtauditReaderPolicyArn', { value: this.readerPolicy.managedPolicyArn });
    new CfnOutput(this, 'LtauditMutePolicyArn', { value: this.mutePolicy.managedPolicyArn });
    new CfnOutput(this, 'LtauditFunctionName', { value: this.function.functionName });
    new CfnOutput(this, 'LtauditLogGroup', { value: this.function.logGroup.logGroupName });
  }
}
