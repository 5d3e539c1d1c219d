/** Sends a test alert through each channel, and finds out whether it can reach anyone. */

import { paginateListSubscriptionsByTopic, SNSClient, type Subscription } from '@aws-sdk/client-sns';
import { errorMessage, UserError } from '../../core/util/errors';
import { muteCommand, type News } from '../../output/alerts/news';
import { sampleNews } from '../../output/alerts/sample';
import { collect } from '../aws/client';
import { using } from '../aws/explain';
import type { Login } from '../aws/login';
import { busExists, connectEventBus, sendEvents } from './event-bus';
import { homeOptions, publish, type Topic } from './topic';

interface Trial {
  /** Says what was sent, and where. */
  sent: string;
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

async function checkSubscribers({ sns, arn, amazonQ }: Topic): Promise<Omit<Trial, 'sent'>> {
  const pages = paginateListSubscriptionsByTopic({ client: sns }, { TopicArn: arn });
  const all = await collect(pages, (page) => page.Subscriptions);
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

async function tryTopic(topic: Omit<Topic, 'sns'>, news: News, login: Login): Promise<Trial> {
  const { account, region, connection } = login;
  await using(SNSClient, connection, 'sns:Publish', (sns) =>
    publish({ ...topic, sns }, { target: { account, region }, now: Date.now(), news: [news], gaps: [], test: true }),
  );
  const subscribers = await using(SNSClient, connection, 'sns:ListSubscriptionsByTopic', (sns) =>
    checkSubscribers({ ...topic, sns }),
  ).catch((error: unknown) => ({
    isAnyoneReached: false,
    warnings: [`The subscriptions could not be checked. ${errorMessage(error)}`],
  }));
  return { sent: `Sent a test alert through ${topic.arn}.`, ...subscribers };
}

async function tryEventBus(nameOrArn: string, news: News, { connection }: Login): Promise<Trial> {
  const bus = connectEventBus(nameOrArn, connection);
  try {
    const exists = await busExists(bus);
    if (exists === false) throw new UserError(`There is no event bus ${nameOrArn}.`);
    const [gap] = (await sendEvents(bus, [{ ...news, test: true }])).gaps;
    if (gap)
      throw new UserError(`events:PutEvents ${gap.reason === 'denied' ? 'was denied' : 'failed'}. ${gap.message}`);
    const unchecked = 'events:DescribeEventBus failed, so the bus may not exist. Check that the event arrives.';
    return { sent: `Sent a test event to ${nameOrArn}.`, isAnyoneReached: true, warnings: exists ? [] : [unchecked] };
  } finally {
    bus.client.destroy();
  }
}

/** One channel's failure does not keep the other from being tried. */
export async function tryChannels(topic: Omit<Topic, 'sns'>, bus: string | undefined, login: Login, owner?: string) {
  const finding = { ...sampleNews({ account: login.account, region: login.region }, Date.now()), owner };
  const news = { ...finding, muteCommand: muteCommand(finding, homeOptions(topic)) };
  const outcomes = await Promise.allSettled([
    tryTopic(topic, news, login),
    ...(bus ? [tryEventBus(bus, news, login)] : []),
  ]);
  return {
    trials: outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : [])),
    failures: outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? errorMessage(outcome.reason) : [])),
  };
}
