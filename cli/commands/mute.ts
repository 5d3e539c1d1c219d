import { type Command, Option } from 'commander';
import { uniq } from 'es-toolkit';
import { join } from 'shlex';
import { isTooWide, LONGEST, MOST_MUTES, muteId, type StoredMute, saveMute } from '../../adapters/store/mutes';
import { type Finding, worstFirst } from '../../core/model/finding';
import { nearMiss } from '../../core/tracking/mute-notes';
import { findingMatcher, isInForce, type Selector } from '../../core/tracking/mutes';
import { byText } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { count, formatNumber, formatTime } from '../../core/util/text';
import { iso } from '../../core/util/time';
import {
  atMost,
  describeSelector,
  type OpenedMutes,
  openMutes,
  type SelectorOptions,
  selectorFrom,
  withSelector,
} from '../muting';
import { futureInstant, textOrJsonOption } from '../options';
import { emit, json, say, wrapped } from '../terminal';

interface Options extends SelectorOptions {
  reason?: string;
  until?: number;
  list?: true;
  format: 'table' | 'json';
}

const MOST_LISTED = 20;

function matchedBy(selector: Selector, open: Finding[]): Finding[] {
  const matches = findingMatcher(selector);
  return open.filter((finding) => matches(finding, {})).sort(worstFirst);
}

function matchLines(matched: Finding[]): string[] {
  const lines = matched
    .slice(0, MOST_LISTED)
    .map(({ severity, rule, resource, region }) =>
      wrapped(`${severity} ${rule} on ${resource.name} in ${region}`, '    '),
    );
  return matched.length > MOST_LISTED
    ? [...lines, `    and ${formatNumber(matched.length - MOST_LISTED)} more`]
    : lines;
}

function describeMute(mute: StoredMute, { open, now }: OpenedMutes, options: Options): string {
  const { id, reason, until, mutedBy, mutedAt } = mute;
  const matched = matchedBy(mute, open);
  return [
    `Mute ${id}: ${describeSelector(mute)}`,
    wrapped(reason, '  Reason   '),
    wrapped(`${mutedBy}, at ${formatTime(Date.parse(mutedAt))}`, '  By       '),
    `  ${isInForce(mute, now) ? 'Until' : 'Ended'}    ${until ? formatTime(Date.parse(until)) : 'it is unmuted'}`,
    `  Matches  ${count(matched.length, 'open finding')}`,
    ...(options.list ? [] : matchLines(matched)),
  ].join('\n');
}

function print(mutes: StoredMute[], opened: OpenedMutes, options: Options): void {
  const withMatches = (mute: StoredMute) => ({ ...mute, matches: matchedBy(mute, opened.open).map(({ id }) => id) });
  const asText = () => mutes.map((mute) => describeMute(mute, opened, options)).join('\n\n');
  if (options.format === 'json') emit(json({ schemaVersion: 1, mutes: mutes.map(withMatches) }));
  else emit(asText() || 'No mutes are stored. Those in the config are not listed here.');
}

async function listMutes(options: Options): Promise<void> {
  const opened = await openMutes(options);
  print(
    opened.mutes.toSorted((a, b) => byText(a.mutedAt, b.mutedAt)),
    opened,
    options,
  );
  for (const { id, problem } of opened.refused) say(`Warning: The mute ${id} is ignored, since ${problem}.`);
}

/** With a stack in each region, a mute in the wrong one's table would never apply. */
function checkRegion(region: string, { regions, login }: OpenedMutes): void {
  if (regions.length > 0 && !regions.includes(region))
    throw new UserError(
      `The deployment in ${login.region} does not audit ${region}. Pass the --region of the one that does.`,
    );
}

function checkId(id: string, opened: OpenedMutes): void {
  const { open, resolved, login } = opened;
  if ([...open, ...resolved].some((finding) => finding.id === id)) return;
  const [, account, region] = id.match(/^(\d{12})\/([^/]+)\//) ?? [];
  if (!region) throw new UserError(`"${id}" is not the id of a finding. For a name, pass --resource.`);
  if (account !== login.account)
    throw new UserError(
      `That finding is in ${account}, and these credentials are for ${login.account}. Pass --profile or --role-arn.`,
    );
  checkRegion(region, opened);
  throw new UserError(`There is no finding with the id ${id}. \`ltaudit findings --format json\` gives the ids.`);
}

function unmatchedWarning(selector: Selector, { open }: OpenedMutes): string | undefined {
  if (matchedBy(selector, open).length > 0) return undefined;
  const { resource } = selector;
  const resources = open.map((finding) => finding.resource);
  const hint = resource && matchedBy({ resource }, open).length === 0 ? nearMiss(resource, resources) : '';
  return `This mute matches no open finding. It is stored, and applies to any that match later.${hint}`;
}

function undoCommand(mutes: StoredMute[], { login }: OpenedMutes, options: Options): string {
  const { profile, roleArn, stack, table } = options;
  const given = Object.entries({ region: login.region, profile, 'role-arn': roleArn, stack, table });
  const flags = given.flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  return join(['ltaudit', 'unmute', ...flags, ...mutes.map(({ id }) => id)]);
}

async function mute(ids: string[], options: Options): Promise<void> {
  const selector = selectorFrom(ids, options);
  if (selector && isTooWide(selector))
    throw new UserError('That would mute every finding. Narrow it with --rule or --resource.');
  const { reason, until } = options;
  if (!reason) throw new UserError('A mute needs a --reason, for whoever finds it later.');

  const opened = await openMutes(options);
  for (const id of ids) checkId(id, opened);
  if (selector?.region) checkRegion(selector.region, opened);
  const signed = {
    reason: reason.trim(),
    until: until ? iso(until) : undefined,
    mutedBy: opened.login.caller,
    mutedAt: iso(opened.now),
  };
  const selectors = selector ? [selector] : uniq(ids).map((findingId) => ({ findingId }));
  const added = selectors.map((selected): StoredMute => ({ id: muteId(selected), ...selected, ...signed }));
  if (uniq([...opened.mutes, ...added].map(({ id }) => id)).length > MOST_MUTES)
    throw new UserError(`A table holds ${formatNumber(MOST_MUTES)} mutes at most. Unmute some, or use patterns.`);
  await opened.write('dynamodb:PutItem', async (table) => {
    for (const each of added) await saveMute(table, each);
  });
  print(added, opened, options);
  const warning = selector && unmatchedWarning(selector, opened);
  if (warning) say(`Warning: ${warning}`);
  say(`It takes effect at the next scan. To undo it:\n  ${undoCommand(added, opened, options)}`);
}

export function addMute(program: Command): void {
  withSelector(program.command('mute'))
    .description('stop the alerts of some findings, with no deploy')
    .argument('[finding...]', 'ids of findings, in place of --rule and --resource')
    .option('--reason <text>', 'why, which is kept with who and when', atMost(LONGEST.reason))
    .option('--until <time>', 'when it ends: a date, a time, or a span such as 7d (default: never)', futureInstant)
    .addOption(
      new Option('--list', 'list the stored mutes').conflicts(['rule', 'resource', 'inRegion', 'reason', 'until']),
    )
    .addOption(textOrJsonOption())
    .action((ids: string[], options: Options) => {
      if (options.list && ids.length > 0) throw new UserError('--list takes no id.');
      return options.list ? listMutes(options) : mute(ids, options);
    });
}
