/** Who subscribes to the topic, and why any of them would not get an alert. */
import { paginateListSubscriptionsByTopic, type SNSClient, type Subscription } from '@aws-sdk/client-sns';
import type { Topic } from './topic';

export interface Subscribers {
  /** Whether at least one of them gets alerts. */
  isAnyoneReached: boolean;
  warnings: string[];
}

const isAmazonQ = ({ Endpoint = '' }: Subscription): boolean =>
  /^https:\/\/[\w.-]+\.chatbot\.amazonaws\.com(\/|$)/.test(Endpoint);

/** Only a mail address is shown, because any other endpoint can hold a credential. */
function whyNotReached(subscription: Subscription, amazonQ = false): string | undefined {
  const { Protocol, Endpoint, SubscriptionArn } = subscription;
  if (!SubscriptionArn?.startsWith('arn:'))
    return Protocol?.startsWith('email')
      ? `${Endpoint} has not confirmed its subscription, and gets nothing. Follow the link in the mail "AWS Notification - Subscription Confirmation".`
      : `A subscription by ${Protocol} has not been confirmed, and gets nothing.`;
  return isAmazonQ(subscription) && !amazonQ
    ? 'Amazon Q subscribes to the topic, but drops alerts that are not in its format. Set amazonQ, and deploy. With --topic, also pass --amazon-q.'
    : undefined;
}

async function listSubscriptions(sns: SNSClient, TopicArn: string): Promise<Subscription[]> {
  const found: Subscription[] = [];
  const pages = paginateListSubscriptionsByTopic({ client: sns }, { TopicArn });
  for await (const { Subscriptions = [] } of pages) found.push(...Subscriptions);
  return found;
}

export async function checkSubscribers({ sns, arn, amazonQ }: Topic): Promise<Subscribers> {
  const all = await listSubscriptions(sns, arn);
  const warnings = all.flatMap((subscription) => whyNotReached(subscription, amazonQ) ?? []);
  const isAnyoneReached = warnings.length < all.length;
  if (all.length === 0)
    warnings.push(
      'The topic has no subscribers, so its alerts and alarms reach nobody. Set email or slackSecret, and deploy.',
    );
  if (amazonQ && !all.some(isAmazonQ))
    warnings.push(`Amazon Q does not subscribe to the topic. Add ${arn} to a channel in the Amazon Q console.`);
  if (amazonQ && all.some((subscription) => subscription.Protocol === 'https' && !isAmazonQ(subscription)))
    warnings.push(
      "With amazonQ set, the topic's other HTTPS subscribers also get Amazon Q's format, not the JSON digest.",
    );
  return { isAnyoneReached, warnings };
}
