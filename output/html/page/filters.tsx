import { capitalize, uniqBy } from 'es-toolkit';
import { useMemo } from 'preact/hooks';
import { byText, groupBy } from '../../../core/util/collections';
import { clip, formatNumber } from '../../../core/util/text';
import type { PageFinding } from '../data';
import { usePage } from './context';
import { FACET_NAMES, FACETS, type Facet, type Filter, fitsFacets, ignoringCase, NO_OWNER } from './filter';
import { WORST_FIRST } from './parts';

interface Props {
  findings: PageFinding[];
  /** Those that the search lets through. */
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
function Menu({ facet, findings, found, filter }: Props & { facet: Facet }) {
  const { navigate, accountLabel } = usePage();
  const chosen = filter[facet] ?? '';
  const values = useMemo(() => {
    const order = ORDER[facet] ?? [];
    // An address may ask for a value that this report lacks.
    return uniqBy([...findings.map(FACETS[facet]), chosen], ignoringCase)
      .filter(Boolean)
      .sort((a, b) => order.indexOf(a) - order.indexOf(b) || byText(a.toLowerCase(), b.toLowerCase()));
  }, [findings, facet, chosen]);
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

export function Filters(props: Props) {
  const { filter } = props;
  const { navigate } = usePage();
  return (
    <search class="filters">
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
        <Menu key={facet} facet={facet} {...props} />
      ))}
    </search>
  );
}
