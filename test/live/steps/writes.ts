/** A template, a group of size zero, and two short loops: identical versions, and a call that AWS refuses. */
import assert from 'node:assert/strict';
import { gapReason } from '../../../adapters/aws/client';
import { groupRecord } from '../../../adapters/sources/groups/record';
import { versionRecord } from '../../../adapters/sources/versions/record';
import { diagnose } from '../../../core/errors/diagnose';
import type { Failure } from '../../../core/model/inventory';
import { createGroup, createTemplate, findGroup, findImage, launchData } from '../resources';
import type { Session } from '../session';

/** How often each loop writes. A scan takes four times for a loop. */
export const REPEATS = 5;

/** Gives AWS's refusal, or nothing if it created the group. A denied or throttled call is not the refusal meant here. */
const askForInvalidGroup = (session: Session, subnet: string) =>
  createGroup(session, 'refused', subnet).then(
    () => undefined,
    (error) => {
      if (error.$fault !== 'client' || gapReason(error) !== 'failed') throw error;
      return { code: error.name, message: error.message };
    },
  );

export async function writes(session: Session, { check, base }) {
  const { ec2, autoscaling } = session.aws;
  const data = launchData(session, { ImageId: await findImage(session), UserData: btoa('#!/bin/sh\ntrue\n') });
  const LaunchTemplateId = await createTemplate(session, 'loop', data);
  let refusal: Failure | undefined;
  for (let sent = 0; sent < REPEATS; sent += 1) {
    await session.pause();
    await ec2.createLaunchTemplateVersion({ LaunchTemplateId, LaunchTemplateData: data });
    refusal = await askForInvalidGroup(session, base.Subnet0);
  }
  const group = await createGroup(session, 'empty', base.Subnet0, LaunchTemplateId);
  await session.pause();

  await check('identical-versions', async () => {
    const answer = await ec2.describeLaunchTemplateVersions({ LaunchTemplateId });
    session.save('answers/versions.json', answer);
    session.save(
      'answers/templates.json',
      await ec2.describeLaunchTemplates({ LaunchTemplateIds: [LaunchTemplateId] }),
    );
    const versions = (answer.LaunchTemplateVersions ?? []).map((version) => versionRecord.safeParse(version).data);
    assert.equal(versions.length, REPEATS + 1, `${REPEATS + 1} writes left ${versions.length} versions.`);
    for (const version of versions) {
      assert(version, 'ltaudit cannot read a version.');
      assert.equal(version.data.UserData, data.UserData);
      assert.deepEqual(version.data, versions[0]?.data);
    }
    return `The versions came in the order ${versions.map((version) => version?.number).join(', ')}.`;
  });

  await check('min-version', async () => {
    const answer = await ec2.describeLaunchTemplateVersions({ LaunchTemplateId, MinVersion: '2', MaxVersion: '5' });
    const numbers = (answer.LaunchTemplateVersions ?? []).map(({ VersionNumber }) => VersionNumber).sort();
    const seen = `MinVersion 2 and MaxVersion 5 gave versions [${numbers.join(', ')}].`;
    assert(/^2?345?$/.test(numbers.join('')), seen);
    return seen;
  });

  await check('group-alias', async () => {
    const found = await session.waitFor('the group', 2, () => findGroup(session, group));
    session.save('answers/groups.json', { AutoScalingGroups: [found] });
    const version = groupRecord.safeParse(found).data?.references[0]?.version;
    const seen = `ltaudit reads the group's version as ${version}.`;
    assert.equal(version, '$Latest', seen);
    return seen;
  });

  await check('refusal', () => {
    assert(refusal, 'AWS created the group.');
    const seen = `${refusal.code}: ${refusal.message}`;
    assert.equal(diagnose(refusal, 'CreateAutoScalingGroup')?.kind, 'no-launch-source', seen);
    return seen;
  });

  await autoscaling.updateAutoScalingGroup({
    AutoScalingGroupName: group,
    LaunchTemplate: { LaunchTemplateId, Version: '2' },
    DesiredCapacity: 0,
  });
  return { templateId: LaunchTemplateId, group };
}
