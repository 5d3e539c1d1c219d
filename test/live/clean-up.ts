/** Removes what a run made: only that which has both one of the run's names and the run's tag. */
import { unlessGone } from '../../adapters/aws/client';
import { errorMessage } from '../../core/util/errors';
import { findGroup, GROUPS, TEMPLATES } from './resources';
import type { Session } from './session';
import { findStack, outputsOf, STACKS } from './stacks';

const group = (session: Session, name: string) => ({
  label: `the Auto Scaling group ${name}`,
  find: () => findGroup(session, name),
  async remove({ Status }) {
    // A group has a status only while it is being deleted.
    if (!Status)
      await session.aws.autoscaling.deleteAutoScalingGroup({ AutoScalingGroupName: name, ForceDelete: true });
    await session.waitFor('its deletion', 15, async () => !(await findGroup(session, name)));
  },
});

const template = ({ aws }: Session, name: string) => ({
  label: `the launch template ${name}`,
  async find() {
    const answer = await aws.ec2.describeLaunchTemplates({ LaunchTemplateNames: [name] }).catch(unlessGone);
    return answer?.LaunchTemplates?.find(({ LaunchTemplateName }) => LaunchTemplateName === name);
  },
  remove: ({ LaunchTemplateId }) => aws.ec2.deleteLaunchTemplate({ LaunchTemplateId }),
});

/** CloudFormation deletes only an empty bucket. */
async function emptyBucket({ aws, account }: Session, Bucket: string) {
  const bucket = { Bucket, ExpectedBucketOwner: account };
  const listed = await aws.s3.listObjectsV2(bucket).catch((error) => {
    if (error.name !== 'NoSuchBucket') throw error;
  });
  for (const { Key } of listed?.Contents ?? []) await aws.s3.deleteObject({ ...bucket, Key });
}

const stack = (session: Session, name: string) => ({
  label: `the stack ${name}`,
  find: () => findStack(session, name),
  async remove(found) {
    const { Bucket } = outputsOf(found);
    if (Bucket) await emptyBucket(session, Bucket);
    await session.aws.cloudformation.deleteStack({ StackName: name });
    await session.waitFor('its deletion', 40, async () => {
      const left = await findStack(session, name);
      if (left?.StackStatus === 'DELETE_FAILED') throw new Error(left.StackStatusReason ?? 'DELETE_FAILED');
      return !left;
    });
  },
});

/** Tries everything, whatever fails, and gives whether nothing of the run is left. */
export async function cleanUp(session: Session): Promise<boolean> {
  const { name, tag } = session;
  // Groups use the stacks' subnets, and a stack's node group uses a template.
  const candidates = [
    ...GROUPS.map((kind) => group(session, `${name}-${kind}`)),
    ...STACKS.map((kind) => stack(session, `${name}-${kind}`)),
    ...TEMPLATES.map((kind) => template(session, `${name}-${kind}`)),
  ];
  let isClean = true;
  for (const { label, find, remove } of candidates) {
    try {
      const found = await find();
      if (!found) continue;
      if (found.Tags?.some(({ Key, Value }) => Key === tag.Key && Value === tag.Value)) {
        console.log(`Removing ${label}`);
        await remove(found as never);
      } else console.log(`Leaving ${label}, because it does not have the tag ${tag.Key}=${tag.Value}.`);
    } catch (error) {
      console.log(`Could not look for or remove ${label}: ${errorMessage(error)}`);
      isClean = false;
    }
  }
  return isClean;
}
