/** A group that is asked for one instance with a key pair that does not exist. */
import assert from 'node:assert/strict';
import { activityRecord } from '../../../adapters/sources/activities/record';
import { diagnose } from '../../../core/errors/diagnose';
import { createGroup, createTemplate, findImage, launchData } from '../resources';
import type { Session } from '../session';

export async function failingLaunch(session: Session, { check, base }) {
  const { ec2, autoscaling } = session.aws;
  const data = launchData(session, { ImageId: await findImage(session) });
  const LaunchTemplateId = await createTemplate(session, 'failing', data);
  await session.pause();
  // Auto Scaling tries the template when it creates a group, so the template is broken only afterwards.
  const AutoScalingGroupName = await createGroup(session, 'failing', base.Subnet0, LaunchTemplateId);
  const LaunchTemplateData = { ...data, KeyName: `${session.name}-missing` };
  await ec2.createLaunchTemplateVersion({ LaunchTemplateId, LaunchTemplateData });
  await session.pause();

  await autoscaling.setDesiredCapacity({ AutoScalingGroupName, DesiredCapacity: 1 });
  const ended = await session
    .waitFor('a launch to end', 10, async () => {
      const { Activities = [] } = await autoscaling.describeScalingActivities({ AutoScalingGroupName });
      return Activities.findLast(({ StatusCode = '' }) => /^(Failed|Cancelled|Successful)$/.test(StatusCode));
    })
    .finally(() => autoscaling.setDesiredCapacity({ AutoScalingGroupName, DesiredCapacity: 0 }));
  session.save('answers/activities.json', { Activities: [ended] });
  const activity = activityRecord.safeParse(ended).data;

  await check('failed-launch', () => {
    if (ended.StatusCode === 'Successful') throw new Error('The launch succeeded, so there is no message to read.');
    assert.deepEqual(
      { kind: activity?.kind, problem: diagnose({ message: activity?.message })?.kind },
      { kind: 'launch', problem: 'key-pair' },
    );
    return `${ended.StatusMessage}`;
  });

  await check('resize-cause', () => {
    const resizes = activity?.resizes?.map(({ by, from, to }) => ({ by, from, to }));
    assert.deepEqual(resizes, [{ by: 'set', from: 0, to: 1 }], `ltaudit cannot read this cause: ${ended.Cause}`);
    return `${ended.Cause}`;
  });
}
