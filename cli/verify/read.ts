/** Reads what a name stands for, and as little else as will do: CloudTrail and a node group's updates are slow to read. */
import type { LiveAccount } from '../../adapters/aws/account';
import type { MemoryStore } from '../../adapters/aws/memory/memory';
import type { TrailEvent } from '../../core/model/inventory';
import type { Context } from '../../core/usage/context';
import { isNodegroupName, isTemplateId, readPart, referenceTo, type SubjectOptions } from '../subject';

interface Depth {
  /** Whether what has been read so far gives an answer that nothing more could change. */
  isAnswer(context: Context): boolean;
  mostUpdates?: number;
  store?: MemoryStore;
}

const WRITES = {
  template: ['CreateLaunchTemplateVersion', 'ModifyLaunchTemplate', 'CreateLaunchTemplate'],
  templateDeletion: ['DeleteLaunchTemplateVersions', 'DeleteLaunchTemplate'],
  nodegroup: ['UpdateNodegroupVersion', 'UpdateNodegroupConfig', 'CreateNodegroup', 'DeleteNodegroup'],
  group: ['CreateAutoScalingGroup', 'UpdateAutoScalingGroup', 'StartInstanceRefresh', 'DeleteAutoScalingGroup'],
};

/** A resource's newest calls of an action show its rhythm, and whether it has succeeded since it last failed. */
const ENOUGH_CALLS = 20;

export function readNamed(name: string, options: SubjectOptions, depth: Depth): Promise<Context> {
  const { isAnswer, mostUpdates, store } = depth;
  // A call may give a template's name or its id.
  const names = new Set<string | undefined>([name]);
  let callsWanted = ENOUGH_CALLS;
  const hasEnough = (events: readonly TrailEvent[]) =>
    events.filter(({ subject }) => names.has(subject?.id) || names.has(subject?.name)).length >= callsWanted;

  async function read(account: LiveAccount, soFar: () => Context): Promise<void> {
    if (isNodegroupName(name)) {
      await account.readNodegroup(name);
      if (account.inventory().nodegroups.length > 0)
        return isAnswer(soFar()) ? undefined : account.readEvents(WRITES.nodegroup);
    }
    await account.templates.readOne(referenceTo(name));
    const [template] = account.templates.templates;
    if (template) names.add(template.id).add(template.name);
    if (!isTemplateId(name)) await account.readGroup(name);
    if (isAnswer(soFar())) return;

    const isGroup = account.inventory().groups.length > 0;
    if (!isGroup && !isTemplateId(name) && !isNodegroupName(name)) {
      // A group that cannot be created is the likeliest trouble that only CloudTrail shows. One page may show it.
      callsWanted = 0;
      await account.readEvents(['CreateAutoScalingGroup']);
      if (isAnswer(soFar())) return;
      callsWanted = ENOUGH_CALLS;
    }
    const isNothing = !template && !isGroup;
    await account.readEvents([
      ...(isNothing && isNodegroupName(name) ? WRITES.nodegroup : []),
      ...(template || isNothing ? WRITES.template : []),
      ...(template ? WRITES.templateDeletion : []),
      ...(isTemplateId(name) ? [] : WRITES.group),
    ]);
  }
  return readPart(options, read, { focus: { hasEnough, mostUpdates }, store });
}
