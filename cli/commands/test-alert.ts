import type { Command } from 'commander';
import { homeOptions } from '../../adapters/alerts/topic';
import { type Trial, tryEventBus, tryTopic } from '../../adapters/alerts/try-channels';
import { type LoginOptions, logIn } from '../../adapters/aws/login';
import { type Deployment, findDeployment } from '../../adapters/store/deployment';
import { DEFAULT_STACK } from '../../adapters/store/names';
import { errorMessage, UserError } from '../../core/util/errors';
import { muteCommand } from '../../output/alerts/news';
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
  const show = ({ warnings, isAnyoneReached }: Trial, sent: string) => {
    emit(sent);
    for (const warning of warnings) say(`Warning: ${warning}`);
    return isAnyoneReached;
  };
  const byTopic = await tryTopic(channel, news, login).then(
    (trial) => show(trial, `Sent a test alert through ${channel.arn}.`),
    failed,
  );
  const byBus =
    eventBus &&
    (await tryEventBus(eventBus, news, login).then(
      (trial) => show(trial, `Sent a test event to ${eventBus}.`),
      failed,
    ));
  if (failures.length > 0) throw new UserError(failures.join('\n'));
  return byTopic || byBus ? EXIT.done : EXIT.gaps;
}

export function addTestAlert(program: Command, finish: Finish): void {
  withCredentials(program.command('test-alert'))
    .description('send a test alert to the topic and the event bus; exits with 3 if it has no confirmed recipient')
    .addOption(regionOption('the region where ltaudit is deployed'))
    .addOption(stackOption())
    .option('--topic <arn>', "the topic, instead of the deployment's", topicArn)
    .option('--event-bus <name-or-arn>', "the event bus, instead of the deployment's")
    .option('--amazon-q', "send HTTPS subscribers Amazon Q's format, whatever the deployment does")
    .option('--owner <team>', 'the owner to put in the test alert, to try a rule that routes by owner')
    .action(async (options: Options) => finish(await testAlert(options)));
}
