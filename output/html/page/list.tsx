import { useLayoutEffect, useMemo } from 'preact/hooks';
import { count, formatNumber } from '../../../core/util/text';
import type { Address } from './address';
import { usePage } from './context';
import { EmptyList } from './empty';
import { activeFilters, findingsIn, fitsFacets, select } from './filter';
import { Filters } from './filters';
import { Printout } from './printout';
import { allFindings } from './report';
import { ResourceCard } from './resource';
import { search } from './search';

const RESOURCES_PER_PAGE = 25;

function Pager({ page, pages, onPage }: { page: number; pages: number; onPage: (page: number) => void }) {
  if (pages < 2) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <button type="button" disabled={page === 1} onClick={() => onPage(page - 1)}>
        Previous
      </button>
      <span>
        Page {formatNumber(page)} of {formatNumber(pages)}
      </span>
      <button type="button" disabled={page === pages} onClick={() => onPage(page + 1)}>
        Next
      </button>
    </nav>
  );
}

/** Goes to the open resource and unfolds its evidence, or else to the top of the list. */
function scrollToTarget() {
  const card = document.querySelector('.resource.current');
  for (const details of card?.querySelectorAll<HTMLDetailsElement>('.evidence') ?? []) details.open = true;
  const heading = card?.querySelector('h3') ?? document.getElementById('findings');
  heading?.focus({ preventScroll: true });
  heading?.scrollIntoView();
}

export function FindingList({ address, shouldScroll }: { address: Address; shouldScroll: boolean }) {
  const { isPrinting, navigate } = usePage();
  const { filter, resource } = address;
  const found = useMemo(() => search(filter.search), [filter.search]);
  const matching = useMemo(() => select(found, (finding) => fitsFacets(finding, filter)), [found, filter]);
  const criteria = activeFilters(filter).map((name) => `${name}: ${filter[name]}`);

  const pages = Math.ceil(matching.length / RESOURCES_PER_PAGE);
  const position = matching.findIndex(({ key }) => key === resource);
  const page = position < 0 ? Math.min(address.page ?? 1, pages) : Math.floor(position / RESOURCES_PER_PAGE) + 1;

  useLayoutEffect(() => {
    if (shouldScroll) scrollToTarget();
  }, [address, shouldScroll]);

  return (
    <section aria-labelledby="findings">
      <h2 id="findings" tabIndex={-1}>
        Findings
      </h2>
      <Filters found={findingsIn(found)} filter={filter} />
      <div class="tally row quiet">
        <p role="status">
          {criteria.length > 0 && `${formatNumber(findingsIn(matching).length)} of `}
          {count(allFindings.length, 'finding')} on {count(matching.length, 'resource')}
          {criteria.length > 0 && ` (${criteria.join(', ')})`}
        </p>
        {criteria.length > 0 && (
          <button type="button" class="link" onClick={() => navigate({ filter: {} }, 'link')}>
            Clear filters
          </button>
        )}
      </div>
      {resource && position < 0 && (
        <p class="notice">The address asks for {resource}, which has no finding in this list.</p>
      )}
      {matching.length === 0 && criteria.length > 0 && <EmptyList filter={filter} />}
      {isPrinting ? (
        <Printout matching={matching} address={address} />
      ) : (
        matching
          .slice((page - 1) * RESOURCES_PER_PAGE, page * RESOURCES_PER_PAGE)
          .map((group) => <ResourceCard key={group.key} group={group} address={address} />)
      )}
      <Pager page={page} pages={pages} onPage={(next) => navigate({ filter, page: next }, 'link')} />
    </section>
  );
}
