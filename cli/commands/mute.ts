import { type Command, Option } from 'commander';
import { sortBy } from 'es-toolkit';
import { join } from 'shlex';
import { type Login, logIn } from '../../adapters/aws/login';
import { openMutes } from '../../adapters/store/muting';
import { mutesToAdd, unmatchedWarning } from '../../core/queries/muting';
import { isTooWide, LONGEST, type StoredMute } from '../../core/tracking/stored-mutes';
import { UserError } from '../../core/util/errors';
import { mutesJson, mutesText } from '../../output/mutes';
import { EXIT } from '../exit';
import { atMost, type SelectorOptions, selectorFrom, withSelector } from '../mute-options';
import { type TextOrJson, textOrJsonOption } from '../options';
import { emit, say, warn } from '../terminal';
import { futureInstant } from '../values';

interface Options extends SelectorOptions, TextOrJson {
  reason?: string;
  until?: number;
  list?: true;
}

async function listMutes(options: Options): Promise<void> {
  const { state } = await openMutes(await logIn(options), options);
  const mutes = sortBy(state.mutes, ['mutedAt']);
  emit(options.format === 'json' ? mutesJson(mutes, state) : mutesText(mutes, state));
  warn(state.refused.map(({ id, problem }) => `The mute ${id} is ignored, because ${problem}.`));
}

function undoCommand(mutes: StoredMute[], { region, access }: Login, { stack, table }: Options): string {
  const given = Object.entries({ region, profile: access.profile, 'role-arn': access.roleArn, stack, table });
  const flags = given.flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  return join(['ltaudit', 'unmute', ...flags, ...mutes.map(({ id }) => id)]);
}

async function mute(ids: string[], options: Options): Promise<void> {
  const selector = selectorFrom(ids, options);
  if (selector && isTooWide(selector))
    throw new UserError('That would mute every finding. Narrow it with --rule or --resource.');
  const { reason, until } = options;
  if (!reason) throw new UserError('A mute needs a --reason, so that others can tell why it is there.');

  const login = await logIn(options);
  const { state, add } = await openMutes(login, options);
  const added = mutesToAdd({ ids, selector, reason, until, mutedBy: login.caller }, state);
  await add(added);
  emit(options.format === 'json' ? mutesJson(added, state) : mutesText(added, state, { listMatches: true }));
  const warning = selector && unmatchedWarning(selector, state);
  if (warning) warn([warning]);
  say(`The mute takes effect at the next scan. To undo it:\n  ${undoCommand(added, login, options)}`);
}

export const define = (command: Command) =>
  withSelector(command)
    .description('stop the alerts for some findings, without a deploy')
    .argument('[finding...]', 'ids of findings, instead of --rule and --resource')
    .option('--reason <text>', 'why they are muted; stored with who muted them and when', atMost(LONGEST.reason))
    .option(
      '--until <time>',
      'when the mute ends: a date, a time, or a duration such as 7d (default: never)',
      futureInstant,
    )
    .addOption(
      new Option('--list', 'list the stored mutes').conflicts(['rule', 'resource', 'inRegion', 'reason', 'until']),
    )
    .addOption(textOrJsonOption());

export async function run(ids: string[], options: Options): Promise<number> {
  if (options.list && ids.length > 0) throw new UserError('--list does not take an id.');
  await (options.list ? listMutes(options) : mute(ids, options));
  return EXIT.done;
}
