/** What several formats say of a finding, beyond its own fields. */
import type { Target } from '../../core/model/finding';
import type { ListedFinding, Report } from '../../core/model/report';

/** Saved input need not name its account or region, and a checked file has neither. */
export const known = (value: string | undefined): string | undefined =>
  value && value !== 'unknown' ? value : undefined;

/** "111122223333 us-east-2", or as much of that as is known. */
export const describeTarget = ({ account, region }: Partial<Target>): string =>
  [known(account), known(region)].filter(Boolean).join(' ');

export const accountName = ({ account }: Target, { coverage }: Report): string | undefined =>
  coverage?.find((covered) => covered.account === account && covered.accountName)?.accountName;

/** The time from a stored finding's first sighting until it was resolved, or until now. */
export const age = ({ firstSeen, resolvedAt }: ListedFinding, { asOf }: Report): number | undefined =>
  firstSeen ? Math.max(0, Date.parse(resolvedAt ?? asOf) - Date.parse(firstSeen)) : undefined;
