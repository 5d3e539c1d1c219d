import type { VersionDiff } from '../../core/queries/diff';
import { toSafeLine } from '../../core/util/text';
import { joinLines, wrapped } from '../text';
import { describeDifference } from './lines';

/** Line endings are a change, so they must show; nothing in a script may steer the terminal. */
const visible = (patch: string): string =>
  patch
    .split('\n')
    .map((line) => line.replaceAll('\r', '^M').split('\t').map(toSafeLine).join('\t'))
    .join('\n');

export function diffText({ template, from, to, verdict, reason, differences, userDataDiff }: VersionDiff): string {
  const hint =
    differences.some(({ field }) => field === 'UserData') &&
    'Pass --show-user-data to see how, with credentials masked.';
  return joinLines(
    wrapped(`${template.name}, version ${from} to ${to}: ${verdict}`),
    wrapped(reason),
    differences.map((difference) => wrapped(describeDifference(difference), '    ')),
    userDataDiff ? visible(userDataDiff) : hint,
  );
}
