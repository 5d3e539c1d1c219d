/** `$Latest` and `$Default` in places where they do not do what they seem to. */
import { toolFix } from '../../advice/by-tool';
import type { GroupChange, Link } from '../change';
import { pitfallAt } from '../field';
import { dotted, isAlias, keysOnly, type Pitfall, type Wording } from '../model';
import { everyRun } from './wording';

function describe(group: GroupChange, { after, path, alias }: Link): Wording {
  const { tool, traits } = group;
  const fix = traits.followLatest(after?.template?.resource.name ?? 'TEMPLATE');
  if (alias?.effect === 'loops')
    return {
      rule: 'nodegroup-update-loop',
      severity: traits.isController ? 'high' : 'medium',
      title: `${keysOnly(path).slice(-2).join('.')} is ${after?.version}. EKS reads it back as a number, so ${everyRun(group)} updates the group.`,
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

export const aliases = (group: GroupChange): Pitfall[] =>
  group.links
    .filter(({ alias, after }) => alias && isAlias(after?.version))
    .map((link) => ({
      ...pitfallAt(link, describe(group, link), link.alias?.certainty),
      evidence: { nodes: group.nodes, field: dotted(link.path) },
    }));
