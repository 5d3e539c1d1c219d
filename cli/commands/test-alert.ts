import { DescribeEventBusCommand } from '@aws-sdk/client-eventbridge';
import { paginateListSubscriptionsByTopic, SNSClient, type Subscription } from '@aws-sdk/client-sns';
import type { Command } from 'commander';
import { connectEventBus, sendEvents } from '../../adapters/alerts/event-bus';
import { homeOptions, publish } from '../../adapters/alerts/topic';
import { errorName } from '../../adapters/aws/client';
import { using } from '../../adapters/aws/explain';
import { type Login, type LoginOptions, logIn } from '../../adapters/aws/login';
import { type Deployment, findDeployment } from '../../adapters/store/deployment';
import { DEFAULT_STACK } from '../../adapters/store/names';
import { findingId, type Resource, type Target } from '../../core/model/finding';
import { errorMessage, UserError } from '../../core/util/errors';
import { HOUR, iso } from '../../core/util/time';
import { muteCommand, type News } from '../../output/alerts/news';
import { EXIT, type Finish } from '../exit';
import { regionOption, stackOption, topicArn, withCredentials } from '../options';
import { emit, say } from '../terminal';

interface Options extends LoginOptions {
  stack?: string;
  topic?: string;
  eventBus?: string;
  owner?: string;
}

function sample(target: Target, now: number): News {
  const resource: Resource = { type: 'launch-template', id: 'example-workers', name: 'example-workers' };
  return {
    change: 'opened',
    id: findingId(target, 'version-loop', resource),
    rule: 'version-loop',
    severity: 'high',
    ...target,
    resource,
    title: '120 versions that change nothing were written in 2 hours, one a minute.',
    evidence: { count: 120, perDay: 1440 },
    cause: { tool: 'crossplane' },
    since: iso(now - 2 * HOUR),
    fix: 'Nothing. If you can read this, alerts reach you.',
  };
}

async function listSubscriptions(sns: SNSClient, TopicArn: string): Promise<Subscription[]> {
  const found: Subscription[] = [];
  const pages = paginateListSubscriptionsByTopic({ client: sns }, { TopicArn });
  for await (const { Subscriptions = [] } of pages) found.push(...Subscriptions);
  return found;
}

const isConfirmed = ({ SubscriptionArn }: Subscription): boolean => Boolean(SubscriptionArn?.startsWith('arn:'));

/** Another protocol's endpoint can hold a credential, so only a mail address is shown. */
const unconfirmedWarning = ({ Protocol, Endpoint }: Subscription): string =>
  Protocol?.startsWith('email')
    ? `${Endpoint} has not confirmed its subscription, and gets nothing. Follow the link in the mail "AWS Notification - Subscription Confirmation".`
    : `A subscription by ${Protocol} has not been confirmed, and gets nothing.`;

/** Gives whether anyone is known to get what the topic carries. */
async function tryTopic(
  { topic: arn, stack }: Pick<Deployment, 'topic' | 'stack'>,
  news: News,
  login: Login,
): Promise<boolean> {
  const target = { account: login.account, region: login.region };
  await using(SNSClient, login.connection, 'sns:Publish', (sns) =>
    publish({ sns, arn, stack }, { target, now: Date.now(), news: [news], gaps: [], test: true }),
  );
  emit(`Sent a test alert through ${arn}.`);
  const subscriptions = await using(SNSClient, login.connection, 'sns:ListSubscriptionsByTopic', (sns) =>
    listSubscriptions(sns, arn),
  ).catch((error: unknown) => say(`Warning: The subscriptions could not be checked. ${errorMessage(error)}`));
  if (!subscriptions) return false;
  for (const waiting of subscriptions.filter((each) => !isConfirmed(each)))
    say(`Warning: ${unconfirmedWarning(waiting)}`);
  if (subscriptions.length === 0)
    say(
      'Warning: The topic has no subscribers, so its alerts and alarms reach nobody. Set email or slackSecret, and deploy.',
    );
  return subscriptions.some(isConfirmed);
}

async function tryEventBus(nameOrArn: string, news: News, { connection }: Login): Promise<void> {
  const bus = connectEventBus(nameOrArn, connection);
  try {
    // EventBridge accepts an event for a bus that does not exist, and drops it.
    const isSeen = await bus.client.send(new DescribeEventBusCommand({ Name: nameOrArn })).catch((error: unknown) => {
      if (errorName(error) === 'ResourceNotFoundException') throw new UserError(`There is no event bus ${nameOrArn}.`);
    });
    const [gap] = (await sendEvents(bus, [{ ...news, test: true }])).gaps;
    if (gap)
      throw new UserError(`events:PutEvents ${gap.reason === 'denied' ? 'was denied' : 'failed'}. ${gap.message}`);
    emit(`Sent a test event to ${nameOrArn}.`);
    if (!isSeen)
      say('Warning: events:DescribeEventBus failed, so the bus may not exist. Check that the event arrives.');
  } finally {
    bus.client.destroy();
  }
}

async function testAlert(options: Options): Promise<number> {
  const { topic, stack, owner } = options;
  const region = topic?.split(':')[3] ?? options.region;
  if (options.region && options.region !== region)
    throw new UserError(`The topic is in ${region}, but --region is ${options.region}. Leave out --region.`);
  const login = await logIn({ ...options, region });
  const deployment: Pick<Deployment, 'topic' | 'stack' | 'eventBus'> = topic
    ? { topic, stack: stack ?? DEFAULT_STACK }
    : await findDeployment('topic', stack, login);
  const eventBus = options.eventBus ?? deployment.eventBus;
  const finding = { ...sample({ account: login.account, region: login.region }, Date.now()), owner };
  const news = { ...finding, muteCommand: muteCommand(finding, homeOptions({ ...deployment, arn: deployment.topic })) };

  // One channel's failure must not hide how the other fares.
  const failures: string[] = [];
  const failed = (error: unknown) => void failures.push(errorMessage(error));
  const isHeard = await tryTopic(deployment, news, login).catch(failed);
  if (eventBus) await tryEventBus(eventBus, news, login).catch(failed);
  if (failures.length > 0) throw new UserError(failures.join('\n'));
  return isHeard || eventBus ? EXIT.done : EXIT.gaps;
}

export function addTestAlert(program: Command, finish: Finish): void {
  withCredentials(program.command('test-alert'))
    .description('send a marked sample to mail, Slack and the event bus; exits with 3 if nobody is known to get it')
    .addOption(regionOption('the region that holds the deployment'))
    .addOption(stackOption())
    .option('--topic <arn>', "the topic, in place of the deployment's", topicArn)
    .option('--event-bus <name-or-arn>', "the event bus, in place of the deployment's")
    .option('--owner <team>', "the sample's owner, to try a rule that routes by it")
    .action(async (options: Options) => finish(await testAlert(options)));
}
