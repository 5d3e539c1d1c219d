import { fixFor } from '../advice/by-tool';
import { command } from '../advice/commands';
import { causeOfEvents, UNKNOWN } from '../attribution/culprit';
import { withMarks } from '../attribution/marks';
import { findTrend } from '../history/trend';
import type { Target } from '../model/finding';
import { byTime, type Template } from '../model/inventory';
import { hasHealth, regionResource, templateResource } from '../model/resources';
import type { Context } from '../usage/context';
import { commonest, groupBy } from '../util/collections';
import { count } from '../util/text';
import { DAY } from '../util/time';
import { judgeQuota, type QuotaEvidence } from './quota';
import type { Rule } from './rule';

type TemplateQuotaEvidence = QuotaEvidence & { storedTemplates: number; prefix?: string; prefixCount: number };

/** What a tool makes up for each template: all from the first counter, time stamp or hash on, else the last word. */
const MADE_UP = /(?<=[-_.])(\d|[\da-f]{6,}\b).*|\d+[\da-f]*$|(?<=-)[^-]+$/i;

const namePrefix = (name: string): string => name.match(/^.*\//s)?.[0] ?? name.replace(MADE_UP, '');

function creationTrend(templates: Template[], context: Context) {
  const times = templates.flatMap(({ createdAt }) => createdAt ?? []).sort((a, b) => a - b);
  const creations = times.map((at, number) => ({ at, number }));
  return findTrend(creations, DAY, context);
}

/** Each creator needs a trend of its own, or others' slow work would pass off Karpenter's newest templates as a leak. */
const pilingUp = (context: Context): Template[] =>
  [...groupBy(context.inventory.templates, ({ createdBy }) => createdBy).values()]
    .filter((made) => creationTrend(made, context))
    .flat();

/** The commonest prefix and creator among the suspects. */
function findLeak(suspects: Template[], context: Context) {
  const [leak] = commonest(suspects, ({ name, createdBy }) => `${createdBy} ${namePrefix(name)}`);
  const prefix = leak && namePrefix(leak[0].name);
  const calls = (leak ?? []).flatMap(({ id }) => context.succeeded(id, 'CreateLaunchTemplate'));
  const { tool, principal = leak?.[0].createdBy } = causeOfEvents(calls.sort(byTime));
  const prefixCount = context.inventory.templates.filter(({ name }) => namePrefix(name) === prefix).length;
  const cause = leak ? withMarks({ tool, principal }, templateResource(leak[0]), context) : UNKNOWN;
  return { prefix, prefixCount, cause };
}

const listTemplates = (prefix: string | undefined, target: Target) =>
  command(
    target,
    ...['aws', 'ec2', 'describe-launch-templates'],
    ...(prefix ? ['--filters', JSON.stringify([{ Name: 'launch-template-name', Values: [`${prefix}*`] }])] : []),
    ...['--query', 'LaunchTemplates[].[LaunchTemplateId,LaunchTemplateName,CreateTime]', '--output', 'text'],
  );

export const templateQuota: Rule<TemplateQuotaEvidence> = {
  id: 'template-quota',
  on: 'region',
  severities: 'high; critical within 3 days',
  summary: 'A region is running out of launch templates.',
  means:
    'A region may hold 5,000 templates. This one holds 4,000, or will be full within 30 days at its current rate, or EKS reports that it is full. The forecast needs 24 new templates over at least a day. The finding names the prefix and the creator of the templates that pile up.',
  matters: 'In a full region nobody can create a template or a node group, and Karpenter cannot launch nodes.',
  confirm: ["aws ec2 describe-launch-templates --output json --query 'length(LaunchTemplates)'"],
  fix: 'Have the creator delete each template once it no longer needs it.',
  needs: [['templates', 'nodegroups']],

  *check(context) {
    const { templates, nodegroups, target } = context.inventory;
    const piling = context.failedToRead('templates') ? [] : pilingUp(context);
    const trend = creationTrend(piling, context);
    const reported = nodegroups.some((nodegroup) => hasHealth(nodegroup, 'Ec2LaunchTemplateMaxLimitExceeded'));
    const quota = context.quotas.templatesPerRegion;
    const use = judgeQuota({ noun: 'template', used: templates.length, quota, trend, reported }, context);
    if (!use.severity) return;

    // A slow trickle is not what filled a region that is near its quota and not about to reach it.
    const isFilling = use.fullAt !== undefined && use.fullAt <= context.now + context.thresholds.quotaDays * DAY;
    const newest = piling.filter(({ createdAt = 0 }) => trend && createdAt >= trend.first);
    const { prefix, prefixCount, cause } = findLeak(isFilling ? newest : templates, context);
    yield {
      resource: regionResource(target),
      severity: use.severity,
      title: use.title,
      evidence: { storedTemplates: templates.length, ...use.evidence, prefix, prefixCount },
      cause,
      fix: {
        repair: [
          prefixCount > 1 && `${count(prefixCount, 'template')} are named ${prefix}*.`,
          fixFor(cause, 'template-leak', this.fix),
        ],
        cleanUp: [
          'List them, and delete those that nothing uses:',
          listTemplates(prefixCount > 1 ? prefix : '', target),
        ],
      },
      outlook: `${use.when}, EC2 refuses every new template in the region.`,
      dependsOn: reported ? ['templates', 'nodegroups'] : ['templates'],
    };
  },
};
