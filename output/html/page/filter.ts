import { isSome } from '../../../core/util/collections';
import { mostUrgentFirst } from '../../view/urgency';
import { findingState, isOpen } from '../../view/verdict';
import type { Group, PageFinding } from '../data';

export const NO_OWNER = '(no owner)';

/** The menus that findings can be filtered by, and the value that a finding has in each. */
export const FACETS = {
  severity: ({ severity }) => severity,
  rule: ({ rule }) => rule,
  owner: ({ owner }) => owner || NO_OWNER,
  account: ({ account }) => account,
  region: ({ region }) => region,
  status: findingState,
} satisfies Record<string, (finding: PageFinding) => string>;

export type Facet = keyof typeof FACETS;
export const FACET_NAMES = Object.keys(FACETS) as Facet[];

export const FILTER_NAMES = [...FACET_NAMES, 'search'] as const;

/** An empty or absent value lets everything through. */
export type Filter = Partial<Record<(typeof FILTER_NAMES)[number], string>>;

export const activeFilters = (filter: Filter) => FILTER_NAMES.filter((name) => filter[name]);

/** People tag one team as `Payments` and as `payments`, so letter case is ignored, as it is by `--owner`. */
export const ignoringCase = (value: string): string => value.toLowerCase();

export const fitsFacets = (finding: PageFinding, filter: Filter): boolean =>
  FACET_NAMES.every((facet) => !filter[facet] || ignoringCase(FACETS[facet](finding)) === ignoringCase(filter[facet]));

/** What is muted or resolved goes below what is open, however bad it was. */
export const mostUrgent = (a: PageFinding, b: PageFinding): number =>
  Number(isOpen(b)) - Number(isOpen(a)) || mostUrgentFirst(a, b);

/** The groups with only their wanted findings, the most urgent first. */
export const select = (groups: Group[], isWanted: (finding: PageFinding, group: Group) => boolean): Group[] =>
  groups
    .flatMap((group) => {
      const findings = group.findings.filter((finding) => isWanted(finding, group)).sort(mostUrgent);
      return isSome(findings) ? [{ ...group, findings }] : [];
    })
    .sort((a, b) => mostUrgent(a.findings[0], b.findings[0]));

export const findingsIn = (groups: Group[]): PageFinding[] => groups.flatMap(({ findings }) => findings);
