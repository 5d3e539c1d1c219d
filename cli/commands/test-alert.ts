import type { Command } from 'commander';
import { tryChannels } from '../../adapters/alerts/try-channels';
import { type LoginOptions, logIn } from '../../adapters/aws/login';
import { type Deployment, findDeployment } from '../../adapters/store/deployment';
import { DEFAULT_STACK } from '../../adapters/store/names';
import { UserError } from '../../core/util/errors';
import { EXIT } from '../exit';
import { regionOption, stackOption, withCredentials } from '../options';
import { emit, warn } from '../terminal';
import { topicArn } from '../values';

interface Options extends LoginOptions {
  stack?: string;
  topic?: string;
  eventBus?: string;
  owner?: string;
  amazonQ?: boolean;
}

export const define = (command: Command) =>
  withCredentials(command)
    .description('send a test alert to the topic and the event bus; exits with 3 if it has no confirmed recipient')
    .addOption(regionOption('the region where ltaudit is deployed'))
    .addOption(stackOption())
    .option('--topic <arn>', "the topic, instead of the deployment's", topicArn)
    .option('--event-bus <name-or-arn>', "the event bus, instead of the deployment's")
    .option('--amazon-q', "send HTTPS subscribers Amazon Q's format, whatever the deployment does")
    .option('--owner <team>', 'the owner to put in the test alert, to try a rule that routes by owner');

export async function run(options: Options): Promise<number> {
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
  const { trials, failures } = await tryChannels(channel, eventBus, login, owner);
  for (const { sent, warnings } of trials) {
    emit(sent);
    warn(warnings);
  }
  if (failures.length > 0) throw new UserError(failures.join('\n'));
  return trials.some(({ isAnyoneReached }) => isAnyoneReached) ? EXIT.done : EXIT.gaps;
}
