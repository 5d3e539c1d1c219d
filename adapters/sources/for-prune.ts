import type { Template } from '../../core/model/inventory';
import { ROLLBACK_PERIOD } from '../../core/queries/recent-versions';
import type { LiveAccount } from './account';

const MOVES = ['CreateAutoScalingGroup', 'UpdateAutoScalingGroup', 'CreateNodegroup', 'UpdateNodegroupVersion'];

/** Reads everything that could need a version of this template, and which versions its groups used recently. */
export async function readForPrune(account: LiveAccount, template: Template): Promise<void> {
  await Promise.all([account.readUsers(), account.readInstances(), account.readEvents(MOVES)]);
  await account.readRollsOf(template);
  const { nodegroups, now } = account.inventory();
  const recentlyUpdated = nodegroups.filter(
    ({ template: named, status, modifiedAt = now }) =>
      (named?.id === template.id || named?.name === template.name) &&
      status !== 'UPDATING' &&
      modifiedAt >= now - ROLLBACK_PERIOD,
  );
  for (const { name } of recentlyUpdated) await account.readNodegroupHistory(name);
}
