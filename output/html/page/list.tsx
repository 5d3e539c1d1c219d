import { useLayoutEffect, useMemo } from 'preact/hooks';
import { count, formatNumber, toSafeLine } from '../../../core/util/text';
import type { Group, PageFinding } from '../data';
import type { View } from './address';
import { usePage } from './context';
import { findingsIn, fitsFacets, select } from './filter';
import { Filters } from './filters';
import { Pager } from './pager';
import { Printout } from './printout';
import { ResourceCard } from './resource';
import type { Search } from './search';

const RESOURCES_A_PAGE = 25;

interface Props {
  /** The most urgent first. */
  groups: Group[];
  findings: PageFinding[];
  search: Search;
  view: View;
  /** Whether to scroll to the view once it is drawn. */
  jumps: boolean;
}

/** Goes to the open resource and unfolds its evidence, or else to the top of the list. */
function jump() {
  const card = document.querySelector('.resource.current');
  for (const details of card?.querySelectorAll<HTMLDetailsElement>('.evidence') ?? []) details.open = true;
  const heading = card?.querySelector('h3') ?? document.getElementById('findings');
  heading?.focus({ preventScroll: true });
  heading?.scrollIntoView();
}

export function FindingList({ groups, findings, search, view, jumps }: Props) {
  const { medium, navigate } = usePage();
  const { filter, resource } = view;
  const found = useMemo(() => select(groups, search(filter.search ?? '')), [groups, search, filter.search]);
  const matching = useMemo(() => select(found, (finding) => fitsFacets(finding, filter)), [found, filter]);
  const criteria = Object.entries(filter).filter(([, value]) => value);

  const pages = Math.ceil(matching.length / RESOURCES_A_PAGE);
  const position = matching.findIndex(({ key }) => key === resource);
  const page = position < 0 ? Math.min(view.page ?? 1, pages) : Math.floor(position / RESOURCES_A_PAGE) + 1;

  useLayoutEffect(() => {
    if (jumps) jump();
  }, [view, jumps]);

  return (
    <section aria-labelledby="findings">
      <h2 id="findings" tabIndex={-1}>
        Findings
      </h2>
      <Filters findings={findings} found={findingsIn(found)} filter={filter} />
      <div class="tally">
        <p role="status">
          {criteria.length > 0 && `${formatNumber(findingsIn(matching).length)} of `}
          {count(findings.length, 'finding')} on {count(matching.length, 'resource')}
          {criteria.length > 0 && toSafeLine(` (${criteria.map((pair) => pair.join(': ')).join(', ')})`)}
        </p>
        {criteria.length > 0 && (
          <button type="button" class="link" onClick={() => navigate({ filter: {} }, 'jump')}>
            Clear filters
          </button>
        )}
      </div>
      {resource && position < 0 && (
        <p class="notice">The address asks for {toSafeLine(resource)}, which has no finding in this list.</p>
      )}
      {matching.length === 0 && <p class="empty">No finding matches these filters.</p>}
      {medium === 'print' ? (
        <Printout groups={matching} view={view} />
      ) : (
        matching
          .slice((page - 1) * RESOURCES_A_PAGE, page * RESOURCES_A_PAGE)
          .map((group) => <ResourceCard key={group.key} group={group} view={view} />)
      )}
      <Pager page={page} pages={pages} onPage={(next) => navigate({ filter, page: next }, 'jump')} />
    </section>
  );
}
