/** Input that the rules did not get, although no read failed. */

import type { Evaluation } from '../model/evaluation';
import { isLeftOut } from '../model/read';
import { SCANNED_SOURCES, SOURCES, type Source } from '../model/sources';
import { count, list } from '../util/text';
import type { Context } from './context';

/** What messages call those of these sources that were not read at all. */
export const unreadNouns = (sources: readonly Source[], context: Context): string[] =>
  sources.filter((source) => context.read(source).extent === 'none').map((source) => SOURCES[source].noun);

/** `unread` names each part of it, and `notes` explain those that a reader would not expect. */
export function unreadInput(context: Context): Pick<Evaluation, 'unread' | 'notes'> {
  const unread = unreadNouns(SCANNED_SOURCES, context);
  const notes: string[] = [];

  const leftOut = SCANNED_SOURCES.filter((source) => isLeftOut(context.read(source))).map(
    (source) => SOURCES[source].noun,
  );
  if (leftOut.length > 0) notes.push(`The skipSources setting leaves out ${list(leftOut, leftOut.length)}.`);

  const withoutVersions = context.ownTemplates.filter(({ read }) => read.extent === 'none').map(({ name }) => name);
  if (withoutVersions.length > 0 && context.read('versions').extent !== 'none') {
    unread.push(`versions of ${list(withoutVersions)}`);
    notes.push(`The versions of ${list(withoutVersions)} were not in the input, so they were not checked.`);
  }

  const unsearched = context.inventory.templates
    .filter(({ versions }) => versions.some(({ userData }) => userData?.searched === false))
    .map(({ name }) => name);
  if (unsearched.length > 0) {
    unread.push(`packed user data of ${list(unsearched)}`);
    notes.push(
      `User data of ${count(unsearched.length, 'template')} (${list(unsearched)}) could not be unpacked within the limits. It was compared as bytes and not searched for credentials.`,
    );
  }
  return { unread, notes };
}
