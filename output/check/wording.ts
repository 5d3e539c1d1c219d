/** The words that the formats of `check` share. */
import type { FieldChange } from '../../core/changes/edits';
import type { Totals } from '../../core/changes/totals';
import type { ListedFinding } from '../../core/model/report';
import { clip, count, formatNumber, list, sentences } from '../../core/util/text';
import { describeTally } from '../view/wording';
import type { CheckView } from './view';

type Total = Totals[keyof Totals];

const OUTCOMES: Record<keyof Totals, (nodes: string) => string> = {
  replaced: (nodes) => `This change replaces ${nodes}`,
  replacedLater: (nodes) => `The apply after this one replaces ${nodes}`,
  mayBeReplaced: (nodes) => `This change may replace ${nodes}`,
  removed: (nodes) => `This change removes ${nodes}`,
  leftBehind: (nodes) => `This change never reaches ${nodes}`,
};

const MOST_GROUPS = 10;
/** A finding's title names up to this many fields. */
const FIELDS_IN_TITLE = 5;
const MOST_FIELDS = 40;

/** "10 nodes in 2 groups: web (6) and batch (4)". */
function describeTotal({ nodes, groups }: Total, quote: (name: string) => string): string {
  const unknown = groups.filter((group) => group.nodes === undefined).length;
  const amount =
    unknown > 0 && nodes === 0
      ? 'an unknown number of nodes'
      : `${unknown > 0 ? 'at least ' : ''}${count(nodes, 'node')}`;
  const label = ({ name, file }: Total['groups'][number]) => `${quote(name)}${file ? ` of ${quote(file)}` : ''}`;
  const [only, second] = groups;
  if (only && !second) return `${amount} in ${label(only)}`;
  const names = groups
    .toSorted((a, b) => (b.nodes ?? Number.MAX_VALUE) - (a.nodes ?? Number.MAX_VALUE))
    .map((group) => `${label(group)} (${group.nodes === undefined ? 'size unknown' : formatNumber(group.nodes)})`);
  return `${amount} in ${count(groups.length, 'group')}: ${list(names, MOST_GROUPS)}`;
}

/** What happens to the nodes, a sentence for each outcome. Empty when nothing was compared. */
export function describeTotals(view: CheckView, quote = (name: string) => clip(name, 200)): string[] {
  const { totals, comparesSides, uncompared, gaps } = view;
  if (!comparesSides) return [];
  const lines = (Object.keys(OUTCOMES) as (keyof Totals)[])
    .filter((outcome) => totals[outcome].groups.length > 0)
    .map((outcome) => `${OUTCOMES[outcome](describeTotal(totals[outcome], quote))}.`);
  if (gaps.length + uncompared === 0) return lines.length > 0 ? lines : ['This change replaces no nodes.'];
  if (lines.length > 0) return [...lines, 'Some input could not be compared, so more nodes may be affected.'];
  return [
    'It is unknown whether this change replaces nodes. It replaces none in what ltaudit could compare, but some input could not be compared.',
  ];
}

export const describeResult = ({ verdict, checked, gaps, uncompared, alreadyInBase }: CheckView): string =>
  sentences(
    `${describeTally(verdict)}.`,
    `Checked ${count(checked.resources, 'resource')} in ${count(checked.files, 'file')}.`,
    alreadyInBase > 0 && `Not listed: ${count(alreadyInBase, 'finding')} that the base has too.`,
    gaps.length > 0 && 'Not everything could be checked, so there may be more.',
    uncompared > 0 && 'To see what an edit does to running nodes, pass --base-ref or --base.',
  );

/** `main.tf:31`, or `line 31` of standard input. Empty for a piped plan whose source was not found. */
export function describePlace(location: ListedFinding['location'], rename = (file: string) => file): string {
  if (!location || location.file === '-') return location?.line ? `line ${location.line}` : '';
  return location.line ? `${rename(location.file)}:${location.line}` : rename(location.file);
}

/** A finding for a format that has one text for it. Past `most` characters, the fix keeps up to half. */
export function describeFinding({ resource, title, outlook, fix, muteReason }: ListedFinding, most = 4000): string {
  const ending = clip(muteReason ? `Accepted: ${muteReason}` : `Fix: ${fix}`, most / 2);
  return sentences(clip(sentences(`${resource.name}: ${title}`, outlook), most - ending.length), ending);
}

/** Each field with its old and new value, where a finding has more than its title names. */
export function describeFields({ evidence: { changes } }: ListedFinding, quote = (value: string) => value): string[] {
  if (!Array.isArray(changes) || changes.length <= FIELDS_IN_TITLE) return [];
  const lines = changes.slice(0, MOST_FIELDS).map((change) => {
    const { field, before, after } = change as FieldChange;
    return `${quote(field)}: ${before && after ? `${quote(before)} → ${quote(after)}` : 'changed'}`;
  });
  return changes.length > MOST_FIELDS ? [...lines, `and ${count(changes.length - MOST_FIELDS, 'more field')}`] : lines;
}
