/** Sends a test alert through each channel, and finds out whether it can reach anyone. */
import { SNSClient } from '@aws-sdk/client-sns';
import { errorMessage, UserError } from '../../core/util/errors';
import type { News } from '../../output/alerts/news';
import { using } from '../aws/explain';
import type { Login } from '../aws/login';
import { busExists, connectEventBus, sendEvents } from './event-bus';
import { checkSubscribers, type Subscribers } from './subscribers';
import { publish, type Topic } from './topic';

export type Trial = Subscribers;

export async function tryTopic(topic: Omit<Topic, 'sns'>, news: News, login: Login): Promise<Trial> {
  const { account, region, connection } = login;
  await using(SNSClient, connection, 'sns:Publish', (sns) =>
    publish({ ...topic, sns }, { target: { account, region }, now: Date.now(), news: [news], gaps: [], test: true }),
  );
  return using(SNSClient, connection, 'sns:ListSubscriptionsByTopic', (sns) =>
    checkSubscribers({ ...topic, sns }),
  ).catch((error: unknown) => ({
    isAnyoneReached: false,
    warnings: [`The subscriptions could not be checked. ${errorMessage(error)}`],
  }));
}

export async function tryEventBus(nameOrArn: string, news: News, { connection }: Login): Promise<Trial> {
  const bus = connectEventBus(nameOrArn, connection);
  try {
    const exists = await busExists(bus);
    if (exists === false) throw new UserError(`There is no event bus ${nameOrArn}.`);
    const [gap] = (await sendEvents(bus, [{ ...news, test: true }])).gaps;
    if (gap)
      throw new UserError(`events:PutEvents ${gap.reason === 'denied' ? 'was denied' : 'failed'}. ${gap.message}`);
    const unchecked = 'events:DescribeEventBus failed, so the bus may not exist. Check that the event arrives.';
    return { isAnyoneReached: true, warnings: exists ? [] : [unchecked] };
  } finally {
    bus.client.destroy();
  }
}
