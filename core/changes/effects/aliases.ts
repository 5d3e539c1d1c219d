/** `$Latest` and `$Default` in places where they do not do what they seem to. */
import { toolFix } from '../../advice/by-tool';
import type { GroupChange, Link, Remark } from '../change';
import { withCertainty } from '../field';
import { dotted, isAlias, keysOnly, type Wording } from '../model';

function describe({ tool, traits }: GroupChange, { after, path, alias }: Link): Wording {
  const fix = traits.followLatest(after?.template?.resource.name ?? 'TEMPLATE');
  if (alias?.effect === 'loops')
    return {
      rule: 'nodegroup-update-loop',
      severity: traits.isController ? 'high' : 'medium',
      title: `${keysOnly(path).slice(-2).join('.')} is ${after?.version}. EKS reads it back as a number, so every ${traits.isController ? 'reconcile' : traits.run} updates the group.`,
      fix: toolFix(tool, 'alias-update') ?? fix,
    };
  if (alias?.effect === 'refused') {
    const title = `${after?.version} is refused as a launch template's version here, so the ${traits.run} fails.`;
    return { rule: 'will-fail', severity: 'high', title, fix };
  }
  const title =
    "The group's version is $Latest, $Default or left out, so it never changes, and no edit of the template starts an instance refresh.";
  return { rule: 'stale-version', severity: 'low', title, fix };
}

export const aliases = (group: GroupChange): Remark[] =>
  group.links
    .filter(({ alias, after }) => alias && isAlias(after?.version))
    .map((link) => ({
      subject: group,
      path: link.path,
      evidence: { nodes: group.nodes, field: dotted(link.path) },
      ...withCertainty(describe(group, link), link.alias?.certainty),
    }));
