import { judgeQuota } from '../analysis/quota';
import { hasHealth, regionResource } from '../analysis/resources';
import { trendOf } from '../analysis/trend';
import { causeOfEvents } from '../causes/culprit';
import { commonest } from '../collections';
import { count } from '../text';
import { DAY } from '../time';
import { fixFor, type Rule, sentences } from './rule';

/** A name less the hash, time stamp or counter that a tool appends. */
const prefixOf = (name: string): string =>
  name.match(/^.*\//)?.[0] ?? name.replace(/(?<=[-_.])[\da-f-]{6,}$|\d+[\da-f]*$|(?<=-)[^-]+$/i, '');

export const templateQuota: Rule = {
  id: 'template-quota',
  on: 'region',
  severities: 'high; critical within 3 days',
  summary: 'A region is running out of launch templates.',
  means:
    "4,000 templates exist, or 5,000 will within 30 days at the present pace, or a node group's health says that the quota is reached. A forecast needs 24 new templates spanning a day.",
  matters: 'At the quota no template can be made, so neither can a node group, and Karpenter cannot launch nodes.',
  confirm: ["aws ec2 describe-launch-templates --output json --query 'length(LaunchTemplates)'"],
  fix: 'Have the creator delete the templates that it no longer needs, and delete those that it has left behind.',
  needs: [['templates', 'nodegroups']],

  *check(context) {
    const { templates, nodegroups, target } = context.inventory;
    const times = templates.flatMap(({ createdAt }) => createdAt ?? []).sort((a, b) => a - b);
    const creations = times.map((at, number) => ({ at, number }));
    const trend = context.hasGap('templates') ? undefined : trendOf(creations, DAY, context);
    const reported = nodegroups.some((nodegroup) => hasHealth(nodegroup, 'Ec2LaunchTemplateMaxLimitExceeded'));
    const usage = {
      noun: 'template',
      used: templates.length,
      quota: context.quotas.templatesPerRegion,
      trend,
      reported,
    };
    const use = judgeQuota(usage, context);
    if (!use.severity) return;

    const suspects = templates.filter(({ createdAt = 0 }) => !trend || createdAt >= trend.first);
    const [leak] = commonest(suspects, ({ name, createdBy }) => `${createdBy} ${prefixOf(name)}`);
    const prefix = leak && prefixOf(leak[0].name);
    const prefixCount = templates.filter(({ name }) => prefixOf(name) === prefix).length;
    const calls = (leak ?? []).flatMap(({ id }) => context.succeeded(id, 'CreateLaunchTemplate'));
    const cause = { principal: leak?.[0].createdBy, ...causeOfEvents(calls) };
    yield {
      resource: regionResource(target),
      severity: use.severity,
      title: use.title,
      evidence: { storedTemplates: templates.length, ...use.evidence, prefix, prefixCount },
      cause,
      fix: sentences(
        prefixCount > 1 && `${count(prefixCount, 'template')} are named ${prefix}*.`,
        fixFor(cause, 'template-leak', this.fix),
      ),
      outlook: `${use.when}, EC2 refuses every new template in the region.`,
      restsOn: reported ? ['templates', 'nodegroups'] : ['templates'],
    };
  },
};
