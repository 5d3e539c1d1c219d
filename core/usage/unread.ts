/** Input that the rules did not get, although no read failed. */
import { SCANNED_SOURCES, SOURCES } from '../model/sources';
import { count, list } from '../util/text';
import type { Context } from './context';

function withoutVersions(context: Context): string[] {
  if (context.read('versions').extent === 'none') return [];
  const names = context.ownTemplates.filter(({ read }) => read.extent === 'none').map(({ name }) => name);
  return names.length > 0 ? [`versions of ${list(names)}`] : [];
}

const absentSources = (context: Context, why?: 'left out'): string[] =>
  SCANNED_SOURCES.filter((source) => {
    const read = context.read(source);
    return read.extent === 'none' && (!why || read.why === why);
  }).map((source) => SOURCES[source].noun);

const withUnsearchedUserData = ({ inventory }: Context): string[] =>
  inventory.templates
    .filter(({ versions }) => versions.some(({ userData }) => userData?.searched === false))
    .map(({ name }) => name);

export function unreadInput(context: Context): string[] {
  const unsearched = withUnsearchedUserData(context);
  const packed = unsearched.length > 0 ? [`packed user data of ${list(unsearched)}`] : [];
  return [...absentSources(context), ...withoutVersions(context), ...packed];
}

export function inputNotes(context: Context): string[] {
  const leftOut = absentSources(context, 'left out');
  const unsearched = withUnsearchedUserData(context);
  return [
    leftOut.length > 0 && `The skipSources setting leaves out ${list(leftOut, leftOut.length)}.`,
    ...withoutVersions(context).map((what) => `The ${what} were not in the input, so they were not checked.`),
    unsearched.length > 0 &&
      `User data of ${count(unsearched.length, 'template')} (${list(unsearched)}) could not be unpacked within the limits. It was compared as bytes and not searched for credentials.`,
  ].filter((note) => note !== false);
}
