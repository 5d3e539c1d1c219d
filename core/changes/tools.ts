/** What the rules and their wording need to know about the tool that applies a change. */
export interface ToolTraits {
  /** What its users call one run, as in "This apply replaces…". */
  run: 'apply' | 'deploy' | 'change';
  /** A controller keeps trying, so a difference that never goes away loops without anyone running anything. */
  isController: boolean;
  /** The fix that makes a group follow the new versions of the template with this name. */
  followLatest(template: string): string;
  /** How to keep a resource that the tool would delete and create again, only because it has a new name in the file. */
  keepIdentity?: string;
}

const CONTROLLER: ToolTraits = {
  run: 'change',
  isController: true,
  followLatest: () => "Raise the group's `launchTemplate.version` to the template's new latest version.",
};

export type CheckedTool = 'terraform' | 'cloudformation' | 'crossplane' | 'ack' | 'cluster-api' | 'karpenter';

export const TRAITS: Record<CheckedTool, ToolTraits> = {
  terraform: {
    run: 'apply',
    isController: false,
    followLatest: () =>
      "Set the group's `version` to the template's `latest_version` attribute. In the standard modules, remove `launch_template_version`.",
    keepIdentity: 'If only its address changed, add a `moved` block.',
  },
  cloudformation: {
    run: 'deploy',
    isController: false,
    followLatest: (template) =>
      `Set \`Version: !GetAtt ${template}.LatestVersionNumber\` (\`latestVersionNumber\` in CDK).`,
    keepIdentity: 'If only its logical id changed, keep the old id (`overrideLogicalId` in CDK).',
  },
  crossplane: CONTROLLER,
  ack: CONTROLLER,
  'cluster-api': CONTROLLER,
  karpenter: CONTROLLER,
};
