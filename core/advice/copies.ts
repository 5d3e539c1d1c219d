/** Some AWS services launch from their own copy of a template, which must not be edited. */
import type { Resource } from '../model/finding';
import { managerOf } from '../usage/user-kinds';

/** Names the user that a copy belongs to, under a key such as `nodegroup`. */
export type CopyEvidence = { nodegroup?: string; computeEnvironment?: string };

export function copyEvidence(owner: Resource | undefined): CopyEvidence {
  const key = owner && managerOf(owner)?.evidenceKey;
  return key ? { [key]: owner.name } : {};
}

/** The start of a sentence. */
export function whoseCopy(owner: Resource): string {
  const manager = managerOf(owner);
  return `This is ${manager?.service}'s own copy for ${manager?.noun} ${owner.name}`;
}

export const bringOwnTemplate = (owner: Resource): string =>
  `${whoseCopy(owner)}, which must not be edited: ${managerOf(owner)?.useOwnTemplate}`;
