/** Which accounts and regions are audited: a row for each account, those with a gap first. */
import { sortBy, uniq } from 'es-toolkit';
import type { Coverage } from '../../../core/model/report';
import { groupBy, type Some } from '../../../core/util/collections';
import { count, formatNumber, list } from '../../../core/util/text';
import { FoldedList, PageLink } from './parts';
import { accountLabel, openFindings, report } from './report';
import { readableTime } from './wording';

type State = Coverage['state'];

/** In the order in which they are listed. */
export const STATE_NAMES: Record<State, string> = {
  denied: 'denied',
  failed: 'failed',
  'not-deployed': 'not deployed',
  stale: 'stale',
  partial: 'partly scanned',
  scanned: 'scanned',
};
const ORDER = Object.keys(STATE_NAMES);

const SHORT_LIST = 8;
const SHOWN_OF_A_STATE = 2;
const PRINTED_OF_A_STATE = 500;

/** For several scans this gives the oldest, so that none looks more recent than it is. */
export function lastScanned(places: Pick<Coverage, 'scannedAt'>[]): string | undefined {
  const times = uniq(places.flatMap(({ scannedAt }) => (scannedAt ? readableTime(scannedAt) : []))).sort();
  return times[0] && `last scanned ${times[0]}${times.length > 1 ? ' or later' : ''}`;
}

const openByAccount = groupBy(openFindings, ({ account }) => account);

function AccountRow({ places }: { places: Some<Coverage> }) {
  const [{ account }] = places;
  const open = openByAccount.get(account)?.length ?? 0;
  function details(alike: Coverage[]): string {
    const missing = uniq(alike.flatMap((place) => place.missing ?? []));
    return [lastScanned(alike), missing.length > 0 && `without ${list(missing)}`].filter(Boolean).join(', ');
  }
  return (
    <>
      <span class="account">{accountLabel(account)}</span>
      <span class="states">
        {[...groupBy(places, ({ state }) => state)].map(([state, alike]) => (
          <span key={state}>
            <b class={state === 'scanned' ? '' : 'lacking'}>{STATE_NAMES[state]}</b>{' '}
            {alike.map(({ region }) => region).join(', ')} <small>{details(alike)}</small>
          </span>
        ))}
      </span>
      {open > 0 && <PageLink to={{ filter: { account, status: 'open' } }}>{count(open, 'open finding')}</PageLink>}
    </>
  );
}

export function CoverageList() {
  const { coverage = [] } = report;
  if (coverage.length < 2 && coverage.every(({ state }) => state === 'scanned')) return null;

  const places = sortBy(coverage, [({ state }) => ORDER.indexOf(state), 'account', 'region']);
  const accounts = [...groupBy(places, ({ account }) => account).values()];
  const byState = groupBy(accounts, ([{ state }]) => state);
  const scanned = byState.get('scanned') ?? [];
  const since = lastScanned(scanned.flat());
  const lacking = [...byState].flatMap(([state, { length }]) =>
    state === 'scanned' ? [] : `${formatNumber(length)} ${STATE_NAMES[state]}`,
  );
  // In a long list each state shows a few accounts, so that many that are denied do not bury one that is stale.
  const shown = (state: State) =>
    accounts.length <= SHORT_LIST ? SHORT_LIST : state === 'scanned' ? 0 : SHOWN_OF_A_STATE;
  return (
    <section class="coverage">
      <h2>Coverage</h2>
      <p>
        {formatNumber(scanned.length)} of {count(accounts.length, 'account')} fully scanned{since && `, ${since}`}.
        {lacking.length > 0 && ` The others, by their worst region: ${list(lacking)}.`}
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
                : `${formatNumber(folded)} more ${STATE_NAMES[state]}`
            }
          >
            {(ofAccount) => <AccountRow places={ofAccount} />}
          </FoldedList>
        </div>
      ))}
    </section>
  );
}
