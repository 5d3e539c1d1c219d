/** What the commands that are about one template or group read from AWS. */

import { UPDATE_ACTIONS } from '../../core/history/updates';
import type { Template } from '../../core/model/inventory';
import type { MemoryStore } from '../aws/memory/memory';
import type { Focus } from '../aws/scan';
import type { LiveAccount } from './account';

export interface ReadPlan {
  read(account: LiveAccount): Promise<unknown>;
  /** Keeps user data and the names of role sessions, to be shown. */
  keepText?: boolean;
  focus?: Focus;
  store?: MemoryStore;
}

/** What else to read once it is known whether a template has the name. */
export interface ReadMore extends Pick<ReadPlan, 'keepText'> {
  template(account: LiveAccount, template: Template): Promise<unknown>;
  otherwise?(account: LiveAccount): Promise<unknown>;
}

export const isNodegroupName = (name: string): boolean => /^[\w-]+\/[\w-]+$/.test(name);

export const isTemplateId = (name: string): boolean => /^lt-[\da-f]{8,17}$/.test(name);

export const referenceTo = (name: string) => (isTemplateId(name) ? { id: name } : { name });

export const templateFirst = (name: string, more: ReadMore): ReadPlan => ({
  keepText: more.keepText,
  async read(account) {
    const template = await account.readTemplate(referenceTo(name));
    await (template ? more.template(account, template) : more.otherwise?.(account));
  },
});

export const forDiff: ReadMore = {
  keepText: true,
  // Its users matter only for the few fields that are compared differently in a node group's template.
  template: async (account, { versions }) => versions.some(({ launch }) => launch.eksHash) && account.readUsers(),
};

export const GROUP_WRITES = [
  'CreateAutoScalingGroup',
  'UpdateAutoScalingGroup',
  'StartInstanceRefresh',
  'DeleteAutoScalingGroup',
];

export function forHistory(name: string, isGroup = false): ReadMore {
  async function readGroup(account: LiveAccount): Promise<unknown> {
    if (isNodegroupName(name) && !isGroup) {
      await account.readNodegroupHistory(name);
      if (account.inventory().nodegroups.length > 0) return account.readEvents(UPDATE_ACTIONS);
    }
    if (!isTemplateId(name)) await account.readGroup(name);
    return account.inventory().groups.length > 0 && account.readEvents(GROUP_WRITES);
  }
  const readTemplate = (account: LiveAccount) =>
    Promise.all([account.readUsers(), account.readEvents(['CreateLaunchTemplateVersion', 'CreateLaunchTemplate'])]);
  return { keepText: true, template: isGroup ? readGroup : readTemplate, otherwise: readGroup };
}
