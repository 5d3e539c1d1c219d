import { worstFirst } from '../../../core/model/finding';
import { isSome } from '../../../core/util/collections';
import type { Group, PageFinding } from '../data';
import { findingState } from '../verdict';

export const NO_OWNER = '(no owner)';

/** What findings can be picked by, each with the value that a finding has. */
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

/** An empty or absent value lets everything through. */
export type Filter = Partial<Record<Facet | 'search', string>>;

export const fitsFacets = (finding: PageFinding, filter: Filter): boolean =>
  FACET_NAMES.every((facet) => !filter[facet] || FACETS[facet](finding) === filter[facet]);

const settled = (finding: PageFinding): number => Number(findingState(finding) !== 'open');

/** What is muted or resolved goes below what is open, however bad it was. */
export const mostUrgent = (a: PageFinding, b: PageFinding): number => settled(a) - settled(b) || worstFirst(a, b);

/** The groups with only their wanted findings, the most urgent first. */
export const select = (groups: Group[], isWanted: (finding: PageFinding, group: Group) => boolean): Group[] =>
  groups
    .flatMap((group) => {
      const findings = group.findings.filter((finding) => isWanted(finding, group)).sort(mostUrgent);
      return isSome(findings) ? [{ ...group, findings }] : [];
    })
    .sort((a, b) => mostUrgent(a.findings[0], b.findings[0]));

export const findingsIn = (groups: Group[]): PageFinding[] => groups.flatMap(({ findings }) => findings);
