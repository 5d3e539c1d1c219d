import { capitalize, uniqBy } from 'es-toolkit';
import { useMemo } from 'preact/hooks';
import { byText, groupBy } from '../../../core/util/collections';
import { clip, formatNumber } from '../../../core/util/text';
import type { PageFinding } from '../data';
import { usePage } from './context';
import { FACET_NAMES, FACETS, type Facet, type Filter, fitsFacets, ignoringCase, NO_OWNER } from './filter';
import { WORST_FIRST } from './parts';
import { accountLabel, allFindings } from './report';

interface Props {
  /** The findings that the search lets through. */
  found: PageFinding[];
  filter: Filter;
}

const ORDER: Partial<Record<Facet, string[]>> = {
  severity: WORST_FIRST,
  status: ['open', 'muted', 'resolved'],
  owner: [NO_OWNER],
};

/** Whether a menu with these values would offer no choice. */
function isPointless(facet: Facet, values: string[]): boolean {
  if (facet === 'owner') return values.every((value) => value === NO_OWNER);
  return (facet === 'account' || facet === 'region') && values.length < 2;
}

/** Each option counts what picking it would show, so the search and the other menus apply. */
function Menu({ facet, found, filter }: Props & { facet: Facet }) {
  const { navigate } = usePage();
  const chosen = filter[facet] ?? '';
  const values = useMemo(() => {
    const order = ORDER[facet] ?? [];
    // An address may ask for a value that this report lacks.
    return uniqBy([...allFindings.map(FACETS[facet]), chosen], ignoringCase)
      .filter(Boolean)
      .sort((a, b) => order.indexOf(a) - order.indexOf(b) || byText(a.toLowerCase(), b.toLowerCase()));
  }, [facet, chosen]);
  if (!chosen && isPointless(facet, values)) return null;

  const others = { ...filter, [facet]: '' };
  const byValue = groupBy(
    found.filter((finding) => fitsFacets(finding, others)),
    (finding) => ignoringCase(FACETS[facet](finding)),
  );
  return (
    <div>
      <label for={facet}>{capitalize(facet)}</label>
      <select
        id={facet}
        value={values.find((value) => ignoringCase(value) === ignoringCase(chosen)) ?? ''}
        onChange={({ currentTarget }) => navigate({ filter: { ...filter, [facet]: currentTarget.value } }, 'menu')}
      >
        <option value="">All</option>
        {values.map((value) => (
          <option key={value} value={value}>
            {clip(facet === 'account' ? accountLabel(value) : value, 70)} (
            {formatNumber(byValue.get(ignoringCase(value))?.length ?? 0)})
          </option>
        ))}
      </select>
    </div>
  );
}

export function Filters({ found, filter }: Props) {
  const { navigate } = usePage();
  return (
    <search class="filters row">
      <div class="search">
        <label for="search">Search</label>
        <input
          id="search"
          type="search"
          placeholder="Name, id, tool, role, field…"
          spellcheck={false}
          autocomplete="off"
          value={filter.search ?? ''}
          onInput={({ currentTarget }) => navigate({ filter: { ...filter, search: currentTarget.value } }, 'type')}
        />
      </div>
      {FACET_NAMES.map((facet) => (
        <Menu key={facet} facet={facet} found={found} filter={filter} />
      ))}
    </search>
  );
}
