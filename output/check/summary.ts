/** What the formats of `check` share. */

import type { CheckReport } from '../../core/changes/report';
import { resourceKey } from '../../core/model/finding';
import type { ListedFinding } from '../../core/model/report';
import { groupBy, type Some } from '../../core/util/collections';
import { count, sentences } from '../../core/util/text';
import { tally } from '../view/verdict';
import { describeTally } from '../view/wording';

export const summary = ({ findings, checked, complete }: CheckReport): string =>
  sentences(
    `${describeTally(tally(findings))}.`,
    `Checked ${count(checked.resources, 'resource')} in ${count(checked.files, 'file')}.`,
    !complete && 'Not everything could be read, so there may be more.',
  );

/** The findings are worst first, and so are their groups. Two files may declare the same name. */
export const byDeclaration = (findings: readonly ListedFinding[]): Some<ListedFinding>[] => [
  ...groupBy(findings, ({ location, resource }) => `${location?.file}\n${resourceKey(resource)}`).values(),
];

/** `main.tf:31`, or `line 31` of standard input. Empty for a piped plan whose source was not found. */
export function place({ location }: Pick<ListedFinding, 'location'>): string {
  if (!location || location.file === '-') return location?.line ? `line ${location.line}` : '';
  return location.line ? `${location.file}:${location.line}` : location.file;
}

/** A finding for a format that has one text for it. */
export const message = ({ resource, title, outlook, fix, muteReason }: ListedFinding): string =>
  sentences(`${resource.name}: ${title}`, outlook, muteReason ? `Muted: ${muteReason}` : `Fix: ${fix}`);

/** The findings whose fix is worth printing: a fix for what is accepted, or only for information, would hide it. */
export const toFix = (findings: readonly ListedFinding[]): ListedFinding[] =>
  findings.filter(({ muted, rule }) => !muted && rule !== 'planned-roll');
