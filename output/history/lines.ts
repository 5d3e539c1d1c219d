import { compact, uniq } from 'es-toolkit';
import type { Difference } from '../../core/launch/diff';
import { formatNumber, formatTime } from '../../core/util/text';
import { joinLines, type Part, wrapped } from '../text';

function shown(value: unknown): string {
  if (value === undefined || value === null) return '(not set)';
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}

/** "InstanceType: m6i.large -> m7i.large". */
export const describeDifference = ({ field, before, after }: Difference): string =>
  before === undefined && after === undefined ? `${field} differs` : `${field}: ${shown(before)} -> ${shown(after)}`;

export const omittedLine = (omitted: number): Part =>
  omitted > 0 &&
  `(${formatNumber(omitted)} earlier ${omitted === 1 ? 'entry is' : 'entries are'} left out: see --limit and --since.)`;

/** "2026-12-01 10:20 UTC to 2026-12-01 12:00 UTC", or one time where the two are in the same minute. */
export const period = ({ firstAt, lastAt }: { firstAt: string; lastAt: string }): string =>
  uniq([firstAt, lastAt].map((time) => formatTime(Date.parse(time)))).join(' to ');

/** One entry: a summary after its label, then its details, indented. */
export const block = (label: string, summary: unknown[], details: Part[]): string =>
  joinLines(
    wrapped(compact(summary).join(', '), `${label}: `),
    compact(details).map((detail) => wrapped(detail, '    ')),
  );
