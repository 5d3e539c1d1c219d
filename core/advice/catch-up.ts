/** How to bring a change to an Auto Scaling group that lacks it, without rolling to a worse version or replacing too much. */

import { failedLaunches } from '../history/failed-launches';
import { hasFailedRefresh } from '../history/refreshes';
import { hasParameterImage } from '../launch/move';
import type { Cause } from '../model/finding';
import type { Group } from '../model/inventory';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { instanceLags, type Lag, realDifferences, runningVersions } from '../usage/lag';
import { toolFix } from './by-tool';
import { command, onGroup, option } from './commands';
import { objectionTo } from './drawbacks';
import { setDefault } from './moves';
import type { Advice } from './steps';

/** A refresh moves every instance that differs, so each version that runs is compared with its replacement. */
function findObjection(lag: Lag, group: Group, context: Context): string | undefined {
  const { template, version: to } = lag.wants;
  const lags = lag.instances ? instanceLags(group, context) : [lag];
  const running = lag.instances ? [] : runningVersions(group, context).filter((has) => has.template === template);
  const moves = [
    ...lags.map(({ has, wants }) => ({ template: wants.template, from: has.version, to: wants.version })),
    ...running.map(({ version }) => ({ template, from: version, to })),
  ];
  for (const move of new Map(moves.map((one) => [one.from, one])).values()) {
    const objection = objectionTo(move, context);
    if (objection) return objection;
  }
  if (!lag.instances) return undefined;
  if (context.shared(failedLaunches).some(({ resource }) => resource.id === group.name))
    return 'Its launches are failing, so an instance that is terminated would not be replaced.';
  const newest = group.refreshes.at(-1);
  const hasFailed = newest && hasFailedRefresh(newest) && (newest.at ?? 0) > to.at;
  return hasFailed ? `The last instance refresh to version ${to.number} failed or was rolled back.` : undefined;
}

/** `SkipMatching` goes by version number, and is refused with an image from Parameter Store. */
function replaceStale({ template, version: wanted }: Lag['wants'], group: Group, context: Context): Advice {
  const { target } = context.inventory;
  const differs = (version: Version) => realDifferences(version, wanted).length > 0;
  // Overrides can launch other versions beside this one, and a refresh leaves their instances alone too.
  const isLaunched = (has: Lag['has']) =>
    group.references.some(
      (named) =>
        context.template(named) === has.template &&
        !(has.template === template && named.version === '$Default') &&
        context.resolve(has.template, named.version) === has.version,
    );
  const replaced = runningVersions(group, context).filter((has) => has.version !== wanted && !isLaunched(has));
  if (!hasParameterImage(wanted) && replaced.every(({ version }) => differs(version)))
    return [
      'Replace only the instances that differ:',
      onGroup(target, group, 'start-instance-refresh', '--preferences', JSON.stringify({ SkipMatching: true })),
    ];
  const stale = new Set(replaced.filter(({ version }) => differs(version)).map(({ version }) => version.number));
  if (stale.size === 0) return undefined;
  const isStale = [...stale].slice(0, 20).map((number) => `LaunchTemplate.Version=='${number}'`);
  const query = `AutoScalingGroups[].Instances[?${isStale.join('||')}].InstanceId[]`;
  return [
    'An instance refresh would also replace instances that are up to date. List those that differ, and terminate them one at a time:',
    command(
      target,
      'aws',
      'autoscaling',
      'describe-auto-scaling-groups',
      ...option('--auto-scaling-group-names', group.name),
      '--query',
      query,
    ),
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
      forTool,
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
