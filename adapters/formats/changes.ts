/** From what the files of each side declare to the changes between the two. */
import type { ChangeSet, FileGap } from '../../core/changes/change';
import { clip, list } from '../../core/util/text';
import { STDIN } from '../files/read';
import { compareSides } from './manifests/compare';
import type { Manifest, Provider } from './manifests/manifest';
import { pairManifests } from './manifests/pairs';
import type { Plan } from './terraform/plan';

/** All that the files of one side declare. */
export interface Declarations {
  /** How many files were read. */
  files: number;
  plans: Plan[];
  manifests: Manifest[];
  providers: Provider[];
  gaps: FileGap[];
  /** Kinds that are or hold templates or groups, and are not judged. */
  foreign: Set<string>;
}

/** A plan holds its own old side, so the plans in `before` are not used. */
export function readChanges(after: Declarations, before?: Declarations): ChangeSet {
  const { files, plans, manifests, foreign } = after;
  for (const [index, { file, changes }] of plans.length > 1 ? plans.entries() : [])
    for (const change of changes) change.plan = file === STDIN ? `plan ${index + 1}` : file;
  // A file that cannot be read now needs no second gap for its old side.
  const reported = new Set(after.gaps.map(({ location }) => `${location.file}:${location.line}`));
  const unread = [
    ...after.gaps,
    ...(before?.gaps ?? []).filter(({ location }) => !reported.has(`${location.file}:${location.line}`)),
  ];
  const { pairs, gaps } = before
    ? pairManifests(before.manifests, manifests, new Set(unread.map(({ location }) => location.file)))
    : { pairs: manifests.map((manifest) => ({ after: manifest, isUncompared: true })), gaps: [] };
  const { changes, base } = compareSides(pairs, before ?? after, after);
  return {
    changes: [...plans.flatMap((plan) => plan.changes), ...changes],
    base: () => [...plans.flatMap((plan) => plan.base()), ...(before ? base() : [])],
    comparesSides: plans.length > 0 || before !== undefined,
    uncompared: before ? 0 : changes.length,
    files,
    gaps: [...unread, ...gaps],
    notes: foreign.size > 0 ? [`ltaudit has no rules for ${clip(list([...foreign]), 500)}.`] : [],
  };
}
