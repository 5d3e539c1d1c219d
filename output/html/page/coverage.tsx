/** Which accounts and regions are audited: a row for each account, those with a gap first. */
import { uniq } from 'es-toolkit';
import type { Target } from '../../../core/model/finding';
import type { Coverage, Gap } from '../../../core/model/report';
import { byText, groupBy, type Some } from '../../../core/util/collections';
import { count, formatNumber, list, toSafeLine } from '../../../core/util/text';
import type { PageFinding } from '../data';
import { findingState } from '../verdict';
import { usePage } from './context';
import { FoldedList, ViewLink } from './parts';
import { readableTime } from './wording';

/** The least known first. `partly` is a scan that has a gap of its own. */
const STATES = {
  denied: 'denied',
  failed: 'failed',
  'not-deployed': 'not deployed',
  stale: 'stale',
  partly: 'partly read',
  scanned: 'scanned',
};
type State = keyof typeof STATES;
const ORDER = Object.keys(STATES) as State[];

type Place = Omit<Coverage, 'state'> & { state: State };

const SHORT_LIST = 8;
const SHOWN_OF_A_STATE = 2;
const PRINTED_OF_A_STATE = 500;

const placeKey = ({ account, region }: Partial<Target>): string => `${account} ${region}`;

function worstFirst(coverage: Coverage[], gaps: Gap[]): Place[] {
  const withGaps = new Set(gaps.map(placeKey));
  return coverage
    .map(
      (place): Place =>
        place.state === 'scanned' && withGaps.has(placeKey(place)) ? { ...place, state: 'partly' } : place,
    )
    .sort((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state) || byText(placeKey(a), placeKey(b)));
}

/** The oldest scan speaks for several, so that none looks fresher than it is. */
export function lastScanned(places: Pick<Coverage, 'scannedAt'>[]): string | undefined {
  const times = uniq(places.flatMap(({ scannedAt }) => (scannedAt ? readableTime(scannedAt) : []))).sort();
  return times[0] && `last scanned ${times[0]}${times.length > 1 ? ' or later' : ''}`;
}

function AccountRow({ places, open }: { places: Some<Place>; open: number }) {
  const [{ account }] = places;
  return (
    <>
      <span class="account">{toSafeLine(usePage().accountLabel(account))}</span>
      <span class="states">
        {[...groupBy(places, ({ state }) => state)].map(([state, alike]) => (
          <span key={state}>
            <b class={state === 'scanned' ? '' : 'lacking'}>{STATES[state]}</b>{' '}
            {toSafeLine(alike.map(({ region }) => region).join(', '))} <small>{lastScanned(alike)}</small>
          </span>
        ))}
      </span>
      {open > 0 && <ViewLink view={{ filter: { account, status: 'open' } }}>{count(open, 'open finding')}</ViewLink>}
    </>
  );
}

interface Props {
  coverage: Coverage[];
  gaps: Gap[];
  findings: PageFinding[];
}

export function CoverageList({ coverage, gaps, findings }: Props) {
  const places = worstFirst(coverage, gaps);
  const accounts = [...groupBy(places, ({ account }) => account).values()];
  if (coverage.length < 2 && coverage.every(({ state }) => state === 'scanned')) return null;

  const open = groupBy(
    findings.filter((finding) => findingState(finding) === 'open'),
    ({ account }) => account,
  );
  const row = (ofAccount: Some<Place>) => (
    <AccountRow places={ofAccount} open={open.get(ofAccount[0].account)?.length ?? 0} />
  );
  const byState = groupBy(accounts, ([{ state }]) => state);
  const scanned = byState.get('scanned') ?? [];
  const since = lastScanned(scanned.flat());
  const lacking = [...byState].flatMap(([state, { length }]) =>
    state === 'scanned' ? [] : `${formatNumber(length)} ${STATES[state]}`,
  );
  // In a long list each state shows a few accounts, so that many that are denied do not bury one that is stale.
  const shown = (state: State) =>
    accounts.length <= SHORT_LIST ? SHORT_LIST : state === 'scanned' ? 0 : SHOWN_OF_A_STATE;
  return (
    <section class="coverage">
      <h2>Coverage</h2>
      <p>
        {formatNumber(scanned.length)} of {count(accounts.length, 'account')} fully scanned{since && `, ${since}`}.
        {lacking.length > 0 && ` With a gap in at least one region: ${list(lacking)}.`}
      </p>
      {[...byState].map(([state, alike]) => (
        <div key={state} class={state === 'scanned' && accounts.length > SHORT_LIST ? 'all-well' : undefined}>
          <FoldedList
            items={alike}
            shown={shown(state)}
            printed={PRINTED_OF_A_STATE}
            label={(folded) =>
              state === 'scanned'
                ? count(folded, 'fully scanned account')
                : `${formatNumber(folded)} more ${STATES[state]}`
            }
          >
            {row}
          </FoldedList>
        </div>
      ))}
    </section>
  );
}
