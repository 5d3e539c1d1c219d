import type { Command } from 'commander';
import { uniq } from 'es-toolkit';
import { logIn } from '../../adapters/aws/login';
import { openMutes } from '../../adapters/store/muting';
import { describeSelector, mutesOn, mutesToRemove, nameMutes } from '../../core/queries/muting';
import { toSafeLine } from '../../core/util/text';
import { EXIT } from '../exit';
import { type SelectorOptions, selectorFrom, withSelector } from '../mute-options';
import { emit, say } from '../terminal';

export const define = (command: Command) =>
  withSelector(command)
    .description('remove a stored mute')
    .argument('[id...]', 'ids of mutes or of muted findings, instead of the options that created the mute');

export async function run(ids: string[], options: SelectorOptions): Promise<number> {
  const selector = selectorFrom(ids, options);
  const { state, remove } = await openMutes(await logIn(options), options);
  const removed = mutesToRemove(ids, selector, state);
  await remove(removed);
  for (const id of removed) {
    const mute = state.mutes.find((candidate) => candidate.id === id);
    emit(`Removed the mute ${toSafeLine(id)}${mute ? `: ${describeSelector(mute)}` : ''}`);
  }
  const remaining = uniq(ids.flatMap((id) => mutesOn(id, state))).filter(({ id }) => !removed.includes(id));
  say(
    remaining.length > 0
      ? `Warning: The finding is still muted by ${nameMutes(remaining)}.`
      : 'The findings that it muted can alert again from the next scan.',
  );
  return EXIT.done;
}
