/** How to bring a change to an Auto Scaling group that lacks it, without rolling to a worse version or replacing too much. */

import { partition, uniqBy } from 'es-toolkit';
import { failedLaunches } from '../history/failed-launches';
import { hasFailedRefresh } from '../history/refreshes';
import { hasParameterImage } from '../launch/move';
import type { Cause, Target } from '../model/finding';
import type { ComputeEnvironment, Group, Instance } from '../model/inventory';
import { groupResource } from '../model/resources';
import type { Context } from '../usage/context';
import { isOn } from '../usage/groups';
import { instanceLags, type Lag, realDifferences, runningVersions } from '../usage/lag';
import { groupBy, type Some } from '../util/collections';
import { count } from '../util/text';
import { toolFix } from './by-tool';
import { type Command, command, onGroup, option } from './commands';
import { objectionTo } from './drawbacks';
import { setDefault } from './moves';
import type { Advice } from './steps';

const MOST_VERSIONS_LISTED = 20;

/** A refresh moves every instance that differs, so each version that runs is compared with its replacement. */
function findObjection(lag: Lag, group: Group, context: Context): string | undefined {
  const { template, version: to } = lag.wants;
  const lags = lag.instances ? instanceLags(group, context) : [lag];
  const running = lag.instances ? [] : runningVersions(group, context).filter((has) => has.template === template);
  const moves = [
    ...lags.map(({ has, wants }) => ({ template: wants.template, from: has.version, to: wants.version })),
    ...running.map(({ version }) => ({ template, from: version, to })),
  ];
  for (const move of uniqBy(moves, ({ from }) => from)) {
    const objection = objectionTo(move, context);
    if (objection) return objection;
  }
  if (!lag.instances) return undefined;
  if (context.shared(failedLaunches).some(isOn(groupResource(group))))
    return 'Its launches are failing, so an instance that is terminated would not be replaced.';
  const newest = group.refreshes.at(-1);
  const hasFailed = newest && hasFailedRefresh(newest) && (newest.at ?? 0) > to.at;
  return hasFailed ? `The last instance refresh to version ${to.number} failed or was rolled back.` : undefined;
}

/** Someone may be relying on those instances, so no command that is printed replaces them. */
function explainSkipped(skipped: { instance: Instance }[]): Advice {
  const [onStandby, withProtection] = partition(skipped, ({ instance }) => instance.state === 'Standby');
  return [
    withProtection.length > 0 &&
      `An instance refresh does not replace the ${count(withProtection.length, 'instance')} with scale-in protection. When their work can be interrupted, set \`ScaleInProtectedInstances\` to \`Refresh\` in its preferences (\`scale_in_protected_instances\` in Terraform), or remove the protection.`,
    onStandby.length > 0 &&
      `An instance refresh does not replace the ${count(onStandby.length, 'instance')} on standby. Put them back in service, or set \`StandbyInstances\` to \`Terminate\` in its preferences.`,
  ];
}

/** Lists the instances that run these versions of one template, less those that are protected or on standby. */
function listInstances(versions: Some<Lag['has']>, group: Group, target: Target): Command {
  const conditions = [
    `LaunchTemplate.LaunchTemplateId=='${versions[0].template.id}'`,
    `contains([${versions.map(({ version }) => `'${version.number}'`).join(',')}],LaunchTemplate.Version)`,
    '!ProtectedFromScaleIn',
    "LifecycleState!='Standby'",
  ];
  const query = `AutoScalingGroups[].Instances[?${conditions.join('&&')}].InstanceId[]`;
  const flags = [...option('--auto-scaling-group-names', group.name), '--query', query];
  return command(target, 'aws', 'autoscaling', 'describe-auto-scaling-groups', ...flags);
}

/** `SkipMatching` goes by version number, and is refused with an image from Parameter Store. */
function replaceStale({ template, version: wanted }: Lag['wants'], group: Group, context: Context): Advice {
  const { target } = context;
  // Overrides can launch other versions beside this one, and a refresh leaves their instances alone too.
  const isLaunched = (has: Lag['has']) =>
    group.references.some(
      (named) =>
        context.template(named) === has.template &&
        !(has.template === template && named.version === '$Default') &&
        context.resolve(has.template, named.version) === has.version,
    );
  const replaced = runningVersions(group, context).filter((has) => has.version !== wanted && !isLaunched(has));
  const skipped = replaced.filter(({ instance }) => instance.isProtected || instance.state === 'Standby');
  if (skipped.length > 0 && skipped.length === replaced.length) return explainSkipped(skipped);
  const [stale, upToDate] = partition(
    uniqBy(replaced, ({ version }) => version),
    ({ version }) => realDifferences(version, wanted).length > 0,
  );
  if (!hasParameterImage(wanted) && upToDate.length === 0) {
    // By default a refresh waits an hour for such instances, and then fails.
    const leaveThem = skipped.length > 0 && { ScaleInProtectedInstances: 'Ignore', StandbyInstances: 'Ignore' };
    const preferences = JSON.stringify({ SkipMatching: true, ...leaveThem });
    return [
      explainSkipped(skipped),
      `Replace only the ${skipped.length > 0 ? 'other ' : ''}instances that differ:`,
      onGroup(target, group, 'start-instance-refresh', '--preferences', preferences),
    ];
  }
  if (stale.length === 0) return undefined;
  const byTemplate = groupBy(stale.slice(0, MOST_VERSIONS_LISTED), (has) => has.template);
  return [
    explainSkipped(skipped),
    'An instance refresh would also replace instances that are up to date. List those that differ, and terminate them one at a time:',
    [...byTemplate.values()].map((versions) => listInstances(versions, group, target)),
  ];
}

export function catchUp(lag: Lag, group: Group, { tool }: Cause, context: Context): Advice {
  const { template, version } = lag.wants;
  const objection = findObjection(lag, group, context);
  const forTool = toolFix(tool, lag.instances ? 'instances-never-replaced' : 'default-never-moves');
  if (objection)
    return [
      lag.instances ? 'Do not replace the instances yet.' : `Do not make version ${version.number} the default.`,
      objection,
      `Write a corrected version and move the group to that, or ${lag.instances ? 'point the group at' : 'write one more version like'} version ${lag.has.version.number} if that is the one you want.`,
      forTool && ['Once the latest version is a good one, keep this from happening again.', forTool],
    ];
  if (lag.instances)
    return [
      'A new version reaches only the instances that are launched after it.',
      // If a refresh has succeeded since the edit, the tool does start them, and needs no advice on that.
      !group.refreshes.some(({ status, at = 0 }) => status === 'Successful' && at > version.at) && forTool,
      replaceStale(lag.wants, group, context),
    ];
  return [
    'A new version does not become the default by itself.',
    forTool,
    `Make version ${version.number} the default, for every group that follows it:`,
    setDefault(template, version.number, context),
    replaceStale(lag.wants, group, context),
  ];
}

export function updateEnvironment({ has, wants }: Lag, environment: ComputeEnvironment, context: Context): Advice {
  const { template, version } = wants;
  const objection = objectionTo({ template, from: has.version, to: version }, context);
  if (objection)
    return ['Do not update the environment yet.', objection, 'Write a corrected version, and give it that one.'];
  return [
    'Batch copies the template once, and does not read `$Latest` or `$Default` again by itself.',
    `Give the environment the version number, ${version.number}, in its definition or with \`update-compute-environment\`, and raise it with each edit.`,
    environment.allocationStrategy === 'BEST_FIT'
      ? 'With the allocation strategy `BEST_FIT` that cannot be changed in place, so replace the environment.'
      : "That starts an infrastructure update, which replaces its instances and needs Batch's service-linked role.",
  ];
}
