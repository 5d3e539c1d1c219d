/** How well one account and region is being audited. */
import { uniq } from 'es-toolkit';
import type { Target } from '../model/finding';
import type { Coverage, Gap, Remarks } from '../model/report';
import { SOURCES, type Source } from '../model/sources';
import { byText } from '../util/collections';
import { count } from '../util/text';

export const targetName = ({ account, region }: Target): string => `${account} ${region}`;

export const byTarget = (a: Target, b: Target): number => byText(targetName(a), targetName(b));

export type Place = Pick<Coverage, 'account' | 'region' | 'accountName'>;

/** An account and region of which nothing current is known. */
export interface Missed {
  coverage: Coverage;
  gap: Gap;
}

function stateFor(reason: Gap['reason']): Coverage['state'] {
  if (reason === 'denied' || reason === 'credentials') return 'denied';
  return reason === 'stale' || reason === 'not-deployed' ? reason : 'failed';
}

export const missedPlace = (place: Place & Pick<Coverage, 'scannedAt'>, gap: Gap): Missed => ({
  coverage: { ...place, state: stateFor(gap.reason) },
  gap: { ...gap, account: place.account, region: place.region },
});

type Scan = Partial<Remarks> & { gaps: Gap[]; scannedAt: string };

/** Other gaps, such as a failed export to Security Hub, hide nothing. */
const unreadNoun = ({ source, resources }: Gap): string[] =>
  source in SOURCES ? [`${resources ? 'some ' : ''}${SOURCES[source as Source].noun}`] : [];

function missingFrom({ gaps, unread = [], skipped = [] }: Scan): string[] {
  const rules = uniq([...skipped, ...gaps.filter(({ source }) => source === 'rule')].flatMap(({ rule }) => rule ?? []));
  const ruleNames = rules.length > 2 ? [count(rules.length, 'rule')] : rules.map((rule) => `the rule ${rule}`);
  return uniq([...gaps.flatMap(unreadNoun), ...unread, ...ruleNames]);
}

/** A place counts as scanned only if everything was read and every rule ran. */
export function scanCoverage(place: Place, scan: Scan): Coverage {
  // Nearly every rule starts from the list of templates.
  const withoutTemplates = scan.gaps.find(({ source, resources }) => source === 'templates' && !resources);
  if (withoutTemplates) return { ...place, state: stateFor(withoutTemplates.reason) };
  const { scannedAt } = scan;
  const missing = missingFrom(scan);
  return missing.length > 0
    ? { ...place, state: 'partial', scannedAt, missing }
    : { ...place, state: 'scanned', scannedAt };
}
