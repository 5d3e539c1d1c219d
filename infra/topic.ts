import { Annotations, ArnFormat, Stack } from 'aws-cdk-lib';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import type { Construct } from 'constructs';
import type { Deployment } from './deployment';
import { letServiceUseKey } from './key';

export function addTopic(scope: Construct, deployment: Deployment): ITopic {
  const { email, slackSecret, eventBus, settings } = deployment;
  const topic =
    deployment.topic ??
    new Topic(scope, 'Topic', { displayName: 'ltaudit', enforceSSL: true, masterKey: deployment.key });
  for (const address of email) topic.addSubscription(new EmailSubscription(address));
  letAlarmsPublish(scope, topic, topicKey(deployment));

  if (!deployment.topic && !email.length && !slackSecret && !settings.amazonQ)
    Annotations.of(scope).addWarningV2(
      'ltaudit:noAlertChannel',
      `No alert channel: nobody will be notified of ${settings.securityHub || eventBus ? 'alarms' : 'findings or alarms'}. ` +
        'Set email, slackSecret or topicArn.',
    );
  return topic;
}

/** The CDK does not know the key of an imported topic, so it is assumed to be the one in the settings. */
export const topicKey = ({ topic, key }: Deployment): IKey | undefined => topic?.masterKey ?? key;

/** Demanding TLS replaces the topic's default policy, which is what lets alarms publish. */
function letAlarmsPublish(scope: Construct, topic: ITopic, key?: IKey): void {
  const stack = Stack.of(scope);
  const alarms = stack.formatArn({
    service: 'cloudwatch',
    resource: 'alarm',
    resourceName: '*',
    arnFormat: ArnFormat.COLON_RESOURCE_NAME,
  });
  const { statementAdded } = topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': stack.account }, ArnLike: { 'aws:SourceArn': alarms } },
    }),
  );
  if (!statementAdded)
    Annotations.of(scope).addWarningV2(
      'ltaudit:topicPolicy',
      "The topic's policy must let cloudwatch.amazonaws.com publish, or alarms are lost. " +
        'See docs/deploying.md#an-existing-topic.',
    );
  if (key) letServiceUseKey(scope, 'cloudwatch', key, stack.account);
}
