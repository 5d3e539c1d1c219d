import { uniq } from 'es-toolkit';
import { count, list } from '../../../core/util/text';
import { STATE_NAMES } from './coverage';
import { activeFilters, type Filter, findingsIn, fitsFacets } from './filter';
import { PageLink } from './parts';
import { accountLabel, allFindings, report } from './report';
import { search } from './search';

const countMatches = (filter: Filter): number =>
  findingsIn(search(filter.search)).filter((finding) => fitsFacets(finding, filter)).length;

/** Why the list is empty: which filters hide findings, and whether the report could have had any that match. */
export function EmptyList({ filter }: { filter: Filter }) {
  const { coverage = [], filters = [] } = report;
  const removals = activeFilters(filter)
    .map((name) => ({ name, rest: { ...filter, [name]: '' } }))
    .map((removal) => ({ ...removal, matches: countMatches(removal.rest) }))
    .filter(({ matches }) => matches > 0);
  const notScanned = coverage
    .filter(({ account, region }) => account === (filter.account || account) && region === (filter.region || region))
    .filter(({ state }) => state !== 'scanned')
    .map(({ account, state }) => `${accountLabel(account)} (${STATE_NAMES[state]})`);
  return (
    <div class="empty">
      <p>
        No finding matches these filters.
        {removals.length === 0 && allFindings.length > 0 && ' More than one of them must be removed to see any.'}
      </p>
      {removals.length > 0 && (
        <ul>
          {removals.map(({ name, rest, matches }) => (
            <li key={name}>
              <PageLink to={{ filter: rest }}>Remove the {name} filter</PageLink> ({filter[name]}) to see{' '}
              {count(matches, 'finding')}.
            </li>
          ))}
        </ul>
      )}
      {notScanned.length > 0 && (
        <p class="notice">
          Findings may be missing, because some accounts were not fully scanned: {list(uniq(notScanned), 3)}.
        </p>
      )}
      {filters.length > 0 && (
        <p class="notice">
          This report holds only the findings that match <code>{filters.join(' ')}</code>.
        </p>
      )}
    </div>
  );
}
