/** CloudTrail's events for the calls in writes.ts. */
import assert from 'node:assert/strict';
import { diagnose } from '../../../core/errors/diagnose';
import type { Session } from '../session';
import { awaitEvents } from '../trail';
import { REPEATS } from './writes';

export async function events(session: Session, { check, writes: { templateId, group } }) {
  await check('version-event', async () => {
    const isLoop = (text: string) => text.includes(templateId);
    const found = await awaitEvents(session, 'CreateLaunchTemplateVersion', REPEATS, isLoop);
    assert.deepEqual(
      found.map(({ subject, version }) => `${subject?.id} version ${version}`).sort(),
      Array.from({ length: REPEATS }, (_, index) => `${templateId} version ${index + 2}`),
    );
    return `ltaudit read all ${REPEATS} events.`;
  });

  await check('group-event', async () => {
    const [event] = await awaitEvents(session, 'UpdateAutoScalingGroup', 1, (text) => text.includes(group));
    const { id, version } = event.sets?.references?.[0] ?? {};
    assert.deepEqual(
      { group: event.subject?.name, id, version, size: event.desiredSize },
      { group, id: templateId, version: '2', size: 0 },
    );
    return 'ltaudit read the event.';
  });

  let hasRefusals = false;
  await check('refusal-event', async () => {
    // A refusal's event might not name its group, so it is picked by leaving out the groups that were created.
    const isRefused = (text: string) => !/-(empty|failing)"|"eks-/.test(text);
    const [{ subject, failure }] = await awaitEvents(session, 'CreateAutoScalingGroup', REPEATS, isRefused);
    hasRefusals = true;
    assert.deepEqual(
      { group: subject?.name, problem: failure && diagnose(failure, 'CreateAutoScalingGroup')?.kind },
      { group: `${session.name}-refused`, problem: 'no-launch-source' },
    );
    return `CloudTrail gives the error code as ${failure?.code}.`;
  });
  return { hasRefusals };
}
