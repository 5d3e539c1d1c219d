import { type CopyEvidence, copyEvidence, whoseCopy } from '../advice/copies';
import { offerUpgrade, pauseAdvice } from '../advice/pause';
import { type Fix, verifyAdvice } from '../advice/steps';
import { pruneNoops, pruneOldest, repairChurn, repairNoops } from '../advice/writes';
import { causeOfEvents, causeOfVersions, UNKNOWN } from '../attribution/culprit';
import { storedGrowth } from '../history/pruning';
import { versionHistory } from '../history/template-history';
import { flappingLoop } from '../history/version-loops';
import type { Cause, Resource } from '../model/finding';
import type { Nodegroup, Template } from '../model/inventory';
import { hasHealth, nodegroupResource, templateResource } from '../model/resources';
import type { Context } from '../usage/context';
import { groupBy } from '../util/collections';
import { type ErrorEvidence, errorEvidence } from './failure';
import { judgeQuota, type QuotaEvidence } from './quota';
import type { Observations, Rule } from './rule';

type VersionQuotaEvidence = Partial<QuotaEvidence> & CopyEvidence & ErrorEvidence & { storedVersions?: number };

/** The newest writes show what fills it now. */
const STEPS_WEIGHED = 50;
const AT_QUOTA = 'Ec2LaunchTemplateVersionMaxLimitExceeded';
const OUTLOOK = 'EC2 refuses every new version, real changes included.';

/** The template that a node group's health issue is about: the one it names, else the fuller of its own and EKS's copy. */
function fullTemplate(nodegroup: Nodegroup, copies: Template[], context: Context): Template | undefined {
  const named = hasHealth(nodegroup, AT_QUOTA)?.resourceIds.flatMap((id) => context.template({ id }) ?? []);
  const own = nodegroup.template && context.template(nodegroup.template);
  return named?.[0] ?? [...copies, ...(own ? [own] : [])].sort((a, b) => b.versions.length - a.versions.length)[0];
}

/** EKS adds a version to its copy with each update of the node group, so the updater is the culprit. */
function blameOwner(owner: Resource, template: Template, context: Context): { cause: Cause; fix: Fix } {
  const updater = causeOfEvents(context.succeeded(owner.id, 'UpdateNodegroupVersion'));
  const cause = updater.principal ? updater : causeOfVersions(template.versions, template, context);
  return {
    cause,
    fix: {
      stop: updater.principal && pauseAdvice(updater, owner, context),
      repair: `${whoseCopy(owner)}, which gains a version with each update. Find what keeps updating it, and have that update it only for a real change.`,
      cleanUp: `The copy must not be edited: replace ${owner.name}, or ask AWS Support to clear the copy.`,
    },
  };
}

function blame(template: Template, isGrowing: boolean, context: Context): { cause: Cause; fix: Fix } {
  const owner = context.keptFor(template);
  if (owner) return blameOwner(owner, template, context);
  const cause = causeOfVersions(template.versions, template, context);
  if (!context.ownTemplates.includes(template))
    return { cause, fix: { repair: 'An AWS service made this copy, so ask AWS Support to clear it.' } };

  const history = versionHistory(template, context);
  const { noops, edits } = history;
  const cleanUp = (noops.length >= template.versions.length / 2 ? pruneNoops : pruneOldest)(template, context);
  if (!isGrowing) {
    const repair = 'Nothing seems to be adding versions regularly, so deleting versions should be enough.';
    return { cause, fix: { repair, cleanUp } };
  }
  const newest = [...noops, ...edits].sort((a, b) => a.version.number - b.version.number).slice(-STEPS_WEIGHED);
  const newestNoops = newest.filter(({ verdict }) => verdict !== 'changed');
  const repair =
    newestNoops.length >= newest.length / 2
      ? [repairNoops(newestNoops, cause, template, context), offerUpgrade(cause)]
      : flappingLoop(template, context)
        ? 'Writers are undoing each other. Give the field that they fight over one owner.'
        : repairChurn(history.usualFields(edits), cause);
  const resource = templateResource(template);
  const verify = verifyAdvice(context.target, resource);
  return { cause, fix: { stop: pauseAdvice(cause, resource, context), repair, cleanUp, verify } };
}

function* observe(template: Template, reported: boolean, context: Context): Observations<VersionQuotaEvidence> {
  const used = template.versions.length;
  const quota = context.quotas.versionsPerTemplate;
  const trend = storedGrowth(template, context);
  const use = judgeQuota({ noun: 'version', used, quota, trend, reported }, context);
  if (!use.severity) return;
  yield {
    resource: templateResource(template),
    severity: use.severity,
    title: use.title,
    evidence: {
      storedVersions: used,
      ...use.evidence,
      ...copyEvidence(context.keptFor(template)),
      errorCode: reported ? AT_QUOTA : undefined,
    },
    ...blame(template, trend !== undefined, context),
    outlook: `${use.when}, ${OUTLOOK}`,
    // Versions may have been deleted since they were counted.
    rereads: [{ source: 'versions', id: template.id }],
    dependsOn: reported ? ['templates', 'versions', 'nodegroups'] : ['templates', 'versions'],
  };
}

export const versionQuota: Rule<VersionQuotaEvidence> = {
  id: 'version-quota',
  on: 'template',
  severities: 'high; critical within 3 days',
  summary: 'A template is running out of versions.',
  means:
    'A template may store 10,000 versions. This one holds 8,000, or will be full within 30 days at its current rate, or EKS reports that it is full. The forecast needs 24 writes over at least an hour. There is none for a loop that has stopped, or that deletes old versions as it writes.',
  matters: 'A full template takes no new version: no new image, no security fix, and no update of its node groups.',
  confirm: [
    "aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --output json --query 'length(LaunchTemplateVersions)'",
  ],
  fix: 'Stop whatever keeps writing, then delete the versions that nothing uses. `ltaudit prune` prints the commands for the no-ops, and with `--keep-last` or `--older-than` for real changes too.',
  needs: [['versions', 'nodegroups']],

  *check(context) {
    const reported = new Set<Template>();
    const copies = groupBy(context.inventory.templates, (template) => context.keptFor(template)?.name);
    for (const nodegroup of context.inventory.nodegroups) {
      const issue = hasHealth(nodegroup, AT_QUOTA);
      const template = issue && fullTemplate(nodegroup, copies.get(nodegroup.name) ?? [], context);
      if (template) reported.add(template);
      else if (issue && !context.failedToRead('templates')) {
        const { id, name } = nodegroup.template ?? {};
        yield {
          resource: id && name ? templateResource({ id, name }) : nodegroupResource(nodegroup),
          severity: 'critical',
          title: `EKS reports that the launch template of ${nodegroup.name} has reached its version quota.`,
          evidence: { daysToQuota: 0, nodegroup: nodegroup.name, ...errorEvidence(issue) },
          cause: UNKNOWN,
          fix: { repair: this.fix },
          outlook: `From now on, ${OUTLOOK}`,
          dependsOn: ['nodegroups'],
        };
      }
    }
    for (const template of context.inventory.templates) yield* observe(template, reported.has(template), context);
  },
};
