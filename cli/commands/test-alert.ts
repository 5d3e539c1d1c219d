import { SNSClient } from '@aws-sdk/client-sns';
import type { Command } from 'commander';
import { busExists, connectEventBus, sendEvents } from '../../adapters/alerts/event-bus';
import { checkSubscribers } from '../../adapters/alerts/subscribers';
import { homeOptions, publish, type Topic } from '../../adapters/alerts/topic';
import { using } from '../../adapters/aws/explain';
import { type Login, type LoginOptions, logIn } from '../../adapters/aws/login';
import { type Deployment, findDeployment } from '../../adapters/store/deployment';
import { DEFAULT_STACK } from '../../adapters/store/names';
import { errorMessage, UserError } from '../../core/util/errors';
import { muteCommand, type News } from '../../output/alerts/news';
import { sampleNews } from '../../output/alerts/sample';
import { EXIT, type Finish } from '../exit';
import { regionOption, stackOption, topicArn, withCredentials } from '../options';
import { emit, say } from '../terminal';

interface Options extends LoginOptions {
  stack?: string;
  topic?: string;
  eventBus?: string;
  owner?: string;
  amazonQ?: boolean;
}

/** Returns whether anyone is known to get the topic's alerts. */
async function tryTopic(topic: Omit<Topic, 'sns'>, news: News, login: Login): Promise<boolean> {
  const target = { account: login.account, region: login.region };
  await using(SNSClient, login.connection, 'sns:Publish', (sns) =>
    publish({ ...topic, sns }, { target, now: Date.now(), news: [news], gaps: [], test: true }),
  );
  emit(`Sent a test alert through ${topic.arn}.`);
  const { isAnyoneReached, warnings } = await using(
    SNSClient,
    login.connection,
    'sns:ListSubscriptionsByTopic',
    (sns) => checkSubscribers({ ...topic, sns }),
  ).catch((error: unknown) => ({
    isAnyoneReached: false,
    warnings: [`The subscriptions could not be checked. ${errorMessage(error)}`],
  }));
  for (const warning of warnings) say(`Warning: ${warning}`);
  return isAnyoneReached;
}

async function tryEventBus(nameOrArn: string, news: News, { connection }: Login): Promise<void> {
  const bus = connectEventBus(nameOrArn, connection);
  try {
    const exists = await busExists(bus);
    if (exists === false) throw new UserError(`There is no event bus ${nameOrArn}.`);
    const [gap] = (await sendEvents(bus, [{ ...news, test: true }])).gaps;
    if (gap)
      throw new UserError(`events:PutEvents ${gap.reason === 'denied' ? 'was denied' : 'failed'}. ${gap.message}`);
    emit(`Sent a test event to ${nameOrArn}.`);
    if (!exists)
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
  const deployment: Pick<Deployment, 'topic' | 'stack' | 'eventBus' | 'amazonQ'> = topic
    ? { topic, stack: stack ?? DEFAULT_STACK }
    : await findDeployment('topic', stack, login);
  const eventBus = options.eventBus ?? deployment.eventBus;
  const channel = { arn: deployment.topic, stack: deployment.stack, amazonQ: options.amazonQ ?? deployment.amazonQ };
  const finding = { ...sampleNews({ account: login.account, region: login.region }, Date.now()), owner };
  const news = { ...finding, muteCommand: muteCommand(finding, homeOptions(channel)) };

  // One channel's failure must not keep the other from being tried.
  const failures: string[] = [];
  const failed = (error: unknown) => void failures.push(errorMessage(error));
  const isAnyoneReached = await tryTopic(channel, news, login).catch(failed);
  if (eventBus) await tryEventBus(eventBus, news, login).catch(failed);
  if (failures.length > 0) throw new UserError(failures.join('\n'));
  return isAnyoneReached || eventBus ? EXIT.done : EXIT.gaps;
}

export function addTestAlert(program: Command, finish: Finish): void {
  withCredentials(program.command('test-alert'))
    .description('send a marked sample to the topic and the event bus; exits with 3 if nobody is known to get it')
    .addOption(regionOption('the region that holds the deployment'))
    .addOption(stackOption())
    .option('--topic <arn>', "the topic, in place of the deployment's", topicArn)
    .option('--event-bus <name-or-arn>', "the event bus, in place of the deployment's")
    .option('--amazon-q', "send HTTPS subscribers Amazon Q's format, whatever the deployment does")
    .option('--owner <team>', "the sample's owner, to try a rule that routes by it")
    .action(async (options: Options) => finish(await testAlert(options)));
}
