/** EKS and Batch launch from copies of their own, which users must not edit. */
import type { Resource } from '../model/finding';

export type CopyEvidence = { nodegroup?: string; computeEnvironment?: string };

export const copyEvidence = (owner: Resource | undefined): CopyEvidence =>
  owner?.type === 'compute-environment' ? { computeEnvironment: owner.name } : { nodegroup: owner?.name };

/** The start of a sentence. */
export const whoseCopy = ({ type, name }: Resource): string =>
  type === 'compute-environment'
    ? `This is Batch's own copy for compute environment ${name}`
    : `This is EKS's own copy for node group ${name}`;

/** A node group cannot be given a template after it was created. */
export const bringOwnTemplate = (owner: Resource): string =>
  `${whoseCopy(owner)}, which must not be edited: ${
    owner.type === 'compute-environment'
      ? 'update the environment to use a launch template of yours.'
      : 'replace the node group with one that has a template of yours.'
  }`;
