/** Input that the rules did not get, although no read failed. */

import type { Evaluation } from '../model/evaluation';
import type { Read } from '../model/read';
import { SCANNED_SOURCES, SOURCES } from '../model/sources';
import { count, list } from '../util/text';
import type { Context } from './context';

const isLeftOut = (read: Read): boolean => read.extent === 'none' && read.why === 'left out';

/** `unread` names each part of it, and `notes` explain those that a reader would not expect. */
export function unreadInput(context: Context): Pick<Evaluation, 'unread' | 'notes'> {
  const absent = SCANNED_SOURCES.filter((source) => context.read(source).extent === 'none');
  const unread: string[] = absent.map((source) => SOURCES[source].noun);
  const notes: string[] = [];

  const leftOut = absent.filter((source) => isLeftOut(context.read(source))).map((source) => SOURCES[source].noun);
  if (leftOut.length > 0) notes.push(`The skipSources setting leaves out ${list(leftOut, leftOut.length)}.`);

  const withoutVersions = context.ownTemplates.filter(({ read }) => read.extent === 'none').map(({ name }) => name);
  if (withoutVersions.length > 0 && !absent.includes('versions')) {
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
