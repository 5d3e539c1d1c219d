import { uniq } from 'es-toolkit';
import { fixFor } from '../advice/by-tool';
import { command, onGroup } from '../advice/commands';
import { offerUpgrade } from '../advice/pause';
import type { Advice } from '../advice/steps';
import { repairNoops } from '../advice/writes';
import { causeOfCalls, causeOfRefreshes, causeOfVersions, orWriterOf } from '../attribution/culprit';
import { withMarks } from '../attribution/marks';
import { groupRolls, refreshLoop } from '../history/group-rolls';
import { describePace, recent, windowMs } from '../history/loops';
import { nodegroupRolls, type Roll } from '../history/rolls';
import { versionHistory } from '../history/template-history';
import type { Verdict } from '../launch/compare';
import { gainFromMove } from '../launch/move';
import type { Resource } from '../model/finding';
import type { Group } from '../model/inventory';
import { groupResource, nodegroupResource } from '../model/resources';
import type { Source } from '../model/sources';
import type { Context } from '../usage/context';
import { isSome, last } from '../util/collections';
import { count, formatTime, list } from '../util/text';
import { iso } from '../util/time';
import type { Observations, Rule } from './rule';

type RollEvidence =
  | { templates: string[] }
  | {
      count: number;
      rolledAt: string;
      rollId: string;
      template: string;
      templateId: string;
      fromVersion: number;
      toVersion: number;
      verdict: Verdict;
      inferred: boolean;
      fields: string[];
      running?: true;
      instancesLeft?: number;
    };

const GENERAL_FIXES = {
  'needless-roll': "Pin the group's version until there is a real change.",
  'tag-roll': 'Tag running instances in place, and let the next real change carry the new tags.',
  'refresh-loop': 'Have the caller start a refresh only when the launch data has changed, or pass `SkipMatching`.',
};

const NODEGROUP_SOURCES: Source[] = ['templates', 'versions', 'nodegroups', 'updates'];
const GROUP_SOURCES: Source[] = ['templates', 'versions', 'groups', 'refreshes'];

/** How little the roll changed. Undefined when it may have been needed. */
function weigh(roll: Roll, context: Context) {
  const gains = roll.moves.map(({ template, from, to }) =>
    gainFromMove(from, to, versionHistory(template, context).forEks),
  );
  if (gains.some(({ kind }) => kind === 'real')) return undefined;
  const fields = uniq(gains.flatMap((gain) => gain.fields));
  return { ...roll, fields, tagsOnly: gains.some(({ kind }) => kind === 'tags') };
}

/** For a step to the next version, what made that no-op. For any other move, what little differs. */
function explain({ moves: [{ template, from, to }], fields }: Roll & { fields: string[] }, context: Context) {
  const noop = versionHistory(template, context).noops.find(({ before, version }) => before === from && version === to);
  if (noop) return repairNoops([noop], causeOfVersions([to], template, context), template, context);
  return fields.length > 0 && `The versions differ only in ${list(fields)}.`;
}

const cancel = (resource: Resource, context: Context): Advice =>
  resource.type === 'nodegroup'
    ? 'A node group update cannot be cancelled. Let it finish, and do not start another.'
    : [
        'Cancel the instance refresh. The instances that it has replaced stay as they are:',
        onGroup(context.target, resource, 'cancel-instance-refresh'),
      ];

function* observe(resource: Resource, rolls: Iterable<Roll>, context: Context): Observations<RollEvidence> {
  const isNodegroup = resource.type === 'nodegroup';
  const weighed = recent([...rolls], context).flatMap((roll) => weigh(roll, context) ?? []);
  const forNothing = weighed.filter(({ tagsOnly }) => !tagsOnly);
  const needless = forNothing.length > 0 ? forNothing : weighed;
  if (!isSome(needless)) return;
  const { at, id, moves, inferred, fields, tagsOnly, isRunning, instancesLeft } = last(needless);
  const [{ template, from, to }] = moves;
  const calls = context.succeeded(resource.id, isNodegroup ? 'UpdateNodegroupVersion' : 'StartInstanceRefresh');
  const cause = withMarks(
    orWriterOf(causeOfCalls(needless, calls), { template, version: to }, context),
    resource,
    context,
  );
  const problem = tagsOnly ? 'tag-roll' : 'needless-roll';
  const move = `from version ${from.number}${inferred ? ' (inferred)' : ''} to ${to.number} of ${template.name}`;
  const outcome = tagsOnly ? 'which differs only in tags' : 'which launches the same machine';
  const times = needless.length > 1 ? ` (the newest of ${count(needless.length, 'such roll')})` : '';
  const what = `its ${isNodegroup ? 'nodes' : 'instances'}`;
  const left =
    isRunning && instancesLeft !== undefined ? ` It has ${count(instancesLeft, 'instance')} left to replace.` : '';
  yield {
    resource,
    severity: tagsOnly ? 'low' : 'high',
    title: isRunning
      ? `A roll that started at ${formatTime(at)} is still running, and moves ${what} ${move}, ${outcome}${times}.${left}`
      : `At ${formatTime(at)} ${what} were rolled ${move}, ${outcome}${times}.`,
    evidence: {
      count: needless.length,
      rolledAt: iso(at),
      rollId: id,
      template: template.name,
      templateId: template.id,
      fromVersion: from.number,
      toVersion: to.number,
      verdict: versionHistory(template, context).compare(from, to).verdict,
      inferred,
      fields,
      running: isRunning || undefined,
      instancesLeft: isRunning ? instancesLeft : undefined,
    },
    cause,
    fix: {
      stop: isRunning && cancel(resource, context),
      repair: [explain(last(needless), context), fixFor(cause, problem, GENERAL_FIXES[problem])],
      verify: [
        'To see the two versions side by side:',
        command(context.target, 'ltaudit', 'diff', template.id, from.number, to.number),
      ],
    },
    since: needless[0].at,
    outlook: 'The next such version replaces every node again.',
    agesOutAt: at + windowMs(context),
    dependsOn: isNodegroup ? NODEGROUP_SOURCES : GROUP_SOURCES,
  };
}

function* observeLoop(group: Group, context: Context): Observations<RollEvidence> {
  const loop = refreshLoop(group, 'repeat', context);
  if (!loop) return;
  const resource = groupResource(group);
  const cause = causeOfRefreshes(loop.items, resource, context);
  const suspension = (action: string) =>
    onGroup(context.target, group, action, '--scaling-processes', 'InstanceRefresh');
  yield {
    resource,
    severity: 'high',
    title: `Its instances were refreshed ${count(loop.count, 'time')} ${describePace(loop)}, with no real change in between.`,
    evidence: { templates: uniq(group.references.flatMap(({ name, id }) => name ?? id ?? [])) },
    cause,
    fix: {
      stop: ['Keep refreshes from replacing instances:', suspension('suspend-processes')],
      repair: [fixFor(cause, 'refresh-loop', GENERAL_FIXES['refresh-loop']), offerUpgrade(cause)],
      cleanUp: ['Allow refreshes again:', suspension('resume-processes')],
    },
    loop,
    since: loop.first,
    outlook: 'No instance lives longer than the time between two refreshes.',
    dependsOn: GROUP_SOURCES,
  };
}

export const needlessRoll: Rule<RollEvidence> = {
  id: 'needless-roll',
  on: 'node group, Auto Scaling group',
  severities: 'high; low when only tags changed',
  summary: 'Every node was replaced for a version that launches the same machine.',
  means:
    "In the last 7 days, a node group update or an instance refresh moved the group to a version that is identical, equivalent or differs only in tags. Or refreshes start 24 times a day with no real change between them. A roll that is still running is reported as running, with the way to cancel it. It is not reported when the image is a `resolve:ssm:` parameter, or when the Kubernetes version, AMI release, instance types or subnets may have moved too. A refresh that names no version is judged from CloudTrail, earlier scans or, under `$Latest`, the versions' times. With no earlier roll, it came from the newest version at the group's creation, marked `inferred`.",
  matters: 'A roll evicts every pod and restarts every workload, with all the risk of a release and none of the gain.',
  confirm: [
    'aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --versions FROM TO',
    'aws autoscaling describe-scaling-activities --auto-scaling-group-name GROUP --max-items 20',
  ],
  fix: `${GENERAL_FIXES['needless-roll']} Stop the writer from making versions that change nothing.`,
  needs: [['versions'], ['updates', 'refreshes']],

  *check(context) {
    for (const nodegroup of context.inventory.nodegroups)
      yield* observe(nodegroupResource(nodegroup), nodegroupRolls(nodegroup, context), context);
    for (const group of context.ownGroups) {
      yield* observeLoop(group, context);
      yield* observe(groupResource(group), groupRolls(group, context), context);
    }
  },
};
