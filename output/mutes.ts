/** Stored mutes as text and as JSON. */
import { isInForce } from '../core/model/mutes';
import { describeSelector, type MuteState, matchedBy } from '../core/queries/muting';
import type { StoredMute } from '../core/tracking/stored-mutes';
import { count, formatNumber, formatTime } from '../core/util/text';
import { joinLines, joinParagraphs, json, wrapped } from './text';

const MOST_LISTED = 20;

function describeMute(mute: StoredMute, state: MuteState, listMatches: boolean): string {
  const { id, reason, until, mutedBy, mutedAt } = mute;
  const matched = matchedBy(mute, state);
  const matchLines = matched
    .slice(0, MOST_LISTED)
    .map(({ severity, rule, resource, region }) =>
      wrapped(`${severity} ${rule} on ${resource.name} in ${region}`, '    '),
    );
  if (matched.length > MOST_LISTED) matchLines.push(`    and ${formatNumber(matched.length - MOST_LISTED)} more`);
  return joinLines(
    `Mute ${id}: ${describeSelector(mute)}`,
    wrapped(reason, '  Reason   '),
    wrapped(`${mutedBy}, at ${formatTime(Date.parse(mutedAt))}`, '  By       '),
    `  ${isInForce(mute, state.now) ? 'Until' : 'Ended'}    ${until ? formatTime(Date.parse(until)) : 'it is unmuted'}`,
    `  Matches  ${count(matched.length, 'open finding')}`,
    listMatches && matchLines,
  );
}

export const mutesText = (mutes: StoredMute[], state: MuteState, { listMatches = false } = {}): string =>
  joinParagraphs(mutes.map((mute) => describeMute(mute, state, listMatches))) ||
  'No mutes are stored. Mutes in the config are not listed here.';

export const mutesJson = (mutes: StoredMute[], state: MuteState): string =>
  json({
    schemaVersion: 1,
    mutes: mutes.map((mute) => ({ ...mute, matches: matchedBy(mute, state).map(({ id }) => id) })),
  });
