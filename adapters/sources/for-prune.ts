import { partition } from 'es-toolkit';
import type { Template } from '../../core/model/inventory';
import { ROLLBACK_PERIOD } from '../../core/queries/recent-versions';
import type { LiveAccount } from './account';

const MOVES = ['CreateAutoScalingGroup', 'UpdateAutoScalingGroup', 'CreateNodegroup', 'UpdateNodegroupVersion'];

/** Reads everything that could need a version of this template, and which versions its groups used recently. */
export async function readForPrune(account: LiveAccount, template: Template): Promise<void> {
  await Promise.all([account.readUsers(), account.read('instances'), account.readEvents(MOVES)]);
  const users = account
    .itemsOf('nodegroups')
    .filter(({ template: named }) => named?.id === template.id || named?.name === template.name);
  const [updating, others] = partition(users, ({ status }) => status === 'UPDATING');
  // A refresh can move any group onto this template.
  await Promise.all([account.read('updates', updating), account.read('refreshes', account.itemsOf('groups'))]);
  const { now } = account.scan;
  for (const { name, modifiedAt = now } of others)
    if (modifiedAt >= now - ROLLBACK_PERIOD) await account.readNodegroupHistory(name);
}
