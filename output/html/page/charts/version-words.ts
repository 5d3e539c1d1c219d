/** A template's history in words. They say only what its remaining versions show. */
import { FIELDS_KEPT, type VersionChange, type VersionTimeline } from '../../../../core/model/timeline';
import { cadence, count, formatNumber, formatTime, list, sentences } from '../../../../core/util/text';
import type { DatedTimeline } from '../../data';

export type Versions = DatedTimeline<VersionTimeline>;

/** At most `most` of the fields, and how many more there are. */
export function changedFields({ fields, fieldCount }: VersionChange, most = FIELDS_KEPT): string {
  const shown = fields.slice(0, most);
  const more = (fieldCount ?? fields.length) - shown.length;
  // Without a count, a full list may have been cut.
  const mayBeCut = fieldCount === undefined && fields.length === FIELDS_KEPT;
  const rest =
    more > 0 ? [`${mayBeCut ? 'at least ' : ''}${formatNumber(more)} more`] : mayBeCut ? ['perhaps more'] : [];
  return list([...shown, ...rest], most + 1);
}

export const changeVersion = ({ version, after }: VersionChange): string =>
  after === undefined ? String(version) : `${after + 1} to ${version}`;

export const changeTime = ({ at, after }: VersionChange): string =>
  `${after === undefined ? '' : 'by '}${formatTime(at)}`;

function quotaUse({ quota, until, isOutdated, missing }: Versions, stored: number): string {
  const use = `${formatNumber(stored)} of ${formatNumber(quota)} versions stored${isOutdated ? ` at ${formatTime(until)}` : ''}`;
  if (missing?.why === 'unread') return `At least ${use}.`;
  return missing?.total ? `${use}, and ${formatNumber(missing.total)} deleted.` : `${use}.`;
}

function lastChange({ missing }: Versions, newest: VersionChange | undefined): string {
  const notKnown = 'The last real change is not known';
  const exact = newest && `version ${newest.version}, at ${formatTime(newest.at)}: ${changedFields(newest)}`;
  if (!missing) return exact ? `The last real change that the scan could see was ${exact}.` : `${notKnown}.`;

  const gone = missing.why === 'unread' ? 'deleted or not read' : 'deleted';
  if (newest?.after !== undefined) {
    const difference = `version ${newest.version} differs from version ${newest.after} in ${changedFields(newest)}`;
    return `${notKnown}: ${difference}, and the versions between them were ${gone}.`;
  }
  if (missing.sinceChange === 0)
    return exact ? `The last real change was ${exact}.` : 'There has been no real change since version 1.';
  const hidden = `${count(missing.sinceChange, exact ? 'later version' : 'version')} ${missing.sinceChange === 1 ? 'was' : 'were'} ${gone}`;
  return `${notKnown}, because ${hidden}. ${exact ? `Among the other versions, it was ${exact}.` : 'The other versions show no change.'}`;
}

function forecast({ quota, until, isOutdated, fullAt = 0, missing }: Versions, stored: number): string {
  if (isOutdated) return 'Anything that happened after that is not shown.';
  if (stored >= quota) return 'It is full.';
  if (fullAt > until) return `At its average rate of growth, it will be full at ${formatTime(fullAt)}.`;
  const notKnown = 'When it will be full is not known';
  if (!missing || fullAt || missing.why === 'unread') return `${notKnown}.`;
  if (missing.why === 'pruned') return `${notKnown}, because versions are being deleted as it grows.`;
  return 'It is not growing steadily, so there is no forecast for its quota.';
}

const pace = ({ perDay, isOutdated }: Versions): string =>
  perDay && !isOutdated ? `New versions are being written, ${cadence(perDay)}.` : '';

export const versionsCaption = (timeline: Versions, stored: number, newest: VersionChange | undefined): string =>
  sentences(quotaUse(timeline, stored), lastChange(timeline, newest), pace(timeline), forecast(timeline, stored));
