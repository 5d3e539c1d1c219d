import type { Command } from 'commander';
import { uniq } from 'es-toolkit';
import { deleteMute, muteId, type StoredMute } from '../../adapters/store/mutes';
import { findingMatcher, isInForce } from '../../core/tracking/mutes';
import { UserError } from '../../core/util/errors';
import { list, toSafeLine } from '../../core/util/text';
import {
  describeSelector,
  type OpenedMutes,
  openMutes,
  type SelectorOptions,
  selectorFrom,
  withSelector,
} from '../muting';
import { emit, say } from '../terminal';

const named = (mutes: StoredMute[]): string => list(mutes.map((mute) => `${mute.id} (${describeSelector(mute)})`));

/** The stored mutes that apply to the open finding with this id. */
function covering(id: string, { open, mutes, now }: OpenedMutes): StoredMute[] {
  const finding = open.find((candidate) => candidate.id === id);
  return finding ? mutes.filter((mute) => isInForce(mute, now) && findingMatcher(mute)(finding, {})) : [];
}

/** The id of the mute that `id` stands for: its own, or that of the one finding that it names. */
function storedId(id: string, opened: OpenedMutes): string {
  const stored = [...opened.mutes, ...opened.refused].find((mute) => [id, muteId({ findingId: id })].includes(mute.id));
  if (stored) return stored.id;
  const wider = covering(id, opened);
  throw new UserError(
    wider.length > 0
      ? `That finding has no mute of its own. It falls under ${named(wider)}, which you can unmute by that id.`
      : 'No such mute is stored. `ltaudit mute --list` shows those that are; one in the config ends with a deploy.',
  );
}

async function unmute(ids: string[], options: SelectorOptions): Promise<void> {
  const selector = selectorFrom(ids, options);
  const opened = await openMutes(options);
  const doomed = uniq((selector ? [muteId(selector)] : ids).map((id) => storedId(id, opened)));
  await opened.write('dynamodb:DeleteItem', async (table) => {
    for (const id of doomed) await deleteMute(table, id);
  });
  for (const id of doomed) {
    const mute = opened.mutes.find((candidate) => candidate.id === id);
    emit(`Removed the mute ${toSafeLine(id)}${mute ? `: ${describeSelector(mute)}` : ''}`);
  }
  const left = uniq(ids.flatMap((id) => covering(id, opened))).filter(({ id }) => !doomed.includes(id));
  say(
    left.length > 0 ? `Warning: It is still muted by ${named(left)}.` : 'What it muted alerts again at the next scan.',
  );
}

export function addUnmute(program: Command): void {
  withSelector(program.command('unmute'))
    .description('remove a stored mute')
    .argument('[id...]', 'ids of mutes or of muted findings, in place of the options that made the mute')
    .action(unmute);
}
