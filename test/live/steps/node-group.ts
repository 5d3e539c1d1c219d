/** An EKS node group that is twice updated to the version that it already has: by number, and as $Latest. */
import assert from 'node:assert/strict';
import { updateRecord } from '../../../adapters/sources/updates/record';
import { createTemplate, findGroup, launchData } from '../resources';
import type { Session } from '../session';
import { createStack, nodesStack } from '../stacks';
import { awaitEvents } from '../trail';

export async function nodeGroup(session: Session, { check, base }) {
  const { name, aws } = session;
  const id = await createTemplate(session, 'nodes', launchData(session));
  await createStack(session, 'nodes', nodesStack(session, base, id));
  const updates: object[] = [];

  /** What an update might change. ltaudit works either way, so these are reported and not asserted. */
  async function observe() {
    const { nodegroup } = await aws.eks.describeNodegroup({ clusterName: name, nodegroupName: name });
    session.save('answers/nodegroups.json', { Nodegroups: [{ nodegroup, updates }] });
    const group = await findGroup(session, nodegroup?.resources?.autoScalingGroups?.[0]?.name ?? name);
    const copy = group?.LaunchTemplate ?? group?.MixedInstancesPolicy?.LaunchTemplate?.LaunchTemplateSpecification;
    return {
      'The nodes': group?.Instances?.map(({ InstanceId }) => InstanceId).join(' '),
      "The version of EKS's copy of the template": copy?.Version,
      modifiedAt: nodegroup?.modifiedAt?.toISOString(),
    };
  }

  async function updateTo(version: string) {
    const before = await observe();
    const request = { clusterName: name, nodegroupName: name, launchTemplate: { id, version } };
    const started = await aws.eks.updateNodegroupVersion(request).catch((error) => {
      assert(!/^Invalid(Parameter|Request)Exception$/.test(error.name), `EKS refused it: ${error.message}`);
      throw error;
    });
    const updateId = started.update?.id as string;
    const ended = await session.waitFor('the update to end', 40, async () => {
      const { update } = await aws.eks.describeUpdate({ name, nodegroupName: name, updateId });
      return update?.status !== 'InProgress' && update;
    });
    updates.push(ended);
    const changes = Object.entries(await observe()).map(
      ([what, after]) => `${what}: ${before[what] ?? 'unknown'} before, ${after ?? 'unknown'} after.`,
    );
    const recorded = updateRecord.safeParse(ended).data?.params.LaunchTemplateVersion;
    const seen = [`The update ended as ${ended.status}, with the version ${recorded}.`, ...changes].join('\n');
    return { updateId, recorded, status: ended.status, seen };
  }

  await check('repeated-update', async () => {
    const { updateId, recorded, status, seen } = await updateTo('1');
    const { updateIds } = await aws.eks.listUpdates({ name, nodegroupName: name });
    assert(updateIds?.includes(updateId), 'ListUpdates does not list the update.');
    assert(status === 'Successful' && recorded === '1', seen);
    return seen;
  });

  await check('update-alias', async () => {
    const { recorded, seen } = await updateTo('$Latest');
    assert(recorded === '$Latest' || recorded === '1', seen);
    return seen;
  });

  await check('update-event', async () => {
    if (updates.length < 2) throw new Error('The two updates did not both run.');
    const found = await awaitEvents(session, 'UpdateNodegroupVersion', 2);
    assert.deepEqual(
      found.map(({ subject, version }) => `${subject?.name} to ${version}`).sort(),
      ['$Latest', '1'].map((version) => `${name}/${name} to ${version}`),
    );
    return 'ltaudit read both events.';
  });
}
