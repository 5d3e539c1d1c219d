import { CfnOutput, Duration, Validations } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { LambdaSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { type IQueue, Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { slackCode } from './bundles';
import type { Deployment } from './deployment';
import { letServiceUseKey, useKeyThrough } from './key';
import { addNodeFunction } from './node-function';

/** Posts the topic's messages to Slack, where that is set up, and returns the queue of those that failed. */
export function addSlack(scope: Construct, deployment: Deployment, topic: ITopic): IQueue | undefined {
  const { slackSecret: secret, key } = deployment;
  if (!secret) return undefined;

  const deadLetterQueue = new Queue(scope, 'SlackDeadLetters', {
    enforceSSL: true,
    retentionPeriod: Duration.days(14),
    encryption: key ? QueueEncryption.KMS : QueueEncryption.SQS_MANAGED,
    encryptionMasterKey: key,
  });
  Validations.of(deadLetterQueue).acknowledge({ id: 'AwsSolutions-SQS3', reason: 'This is the dead-letter queue.' });
  if (key) letServiceUseKey(scope, 'sns', key, topic.env.account);

  const poster = addNodeFunction(scope, 'Slack', {
    description: 'ltaudit: posts digests and alarms to Slack',
    code: slackCode(),
    memorySize: 256,
    timeout: Duration.minutes(2),
    deadLetterQueue,
    environment: { LTAUDIT_SLACK_SECRET: secret.secretFullArn ?? secret.secretName },
    keepLogs: deployment.logRetention,
    initialPolicy: [
      new PolicyStatement({
        actions: ['secretsmanager:GetSecretValue'],
        // A secret's ARN ends in six random characters, which cannot be known from its name.
        resources: [secret.secretFullArn ?? `${secret.secretArn}-??????`],
      }),
      ...useKeyThrough(scope, 'secretsmanager', secret.encryptionKey ?? key),
      ...useKeyThrough(scope, 'sqs', key),
    ],
    wildcardReason: key && 'kms:GenerateDataKey* is what SQS asks of a sender, and it is granted on one key.',
  });
  topic.addSubscription(new LambdaSubscription(poster, { deadLetterQueue }));

  new CfnOutput(scope, 'LtauditSlackLogGroup', { value: poster.logGroup.logGroupName });
  new CfnOutput(scope, 'LtauditDeadLetterQueueUrl', { value: deadLetterQueue.queueUrl });
  return deadLetterQueue;
}
