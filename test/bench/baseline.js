/** The least that any auditor does: page through every template and every version with the SDK, and keep nothing. */
import {
  EC2Client,
  paginateDescribeLaunchTemplates,
  paginateDescribeLaunchTemplateVersions,
} from '@aws-sdk/client-ec2';

export async function handler() {
  const client = new EC2Client();
  for await (const { LaunchTemplates } of paginateDescribeLaunchTemplates({ client, pageSize: 200 }, {})) {
    for (const { LaunchTemplateId } of LaunchTemplates) {
      for await (const page of paginateDescribeLaunchTemplateVersions(
        { client, pageSize: 200 },
        { LaunchTemplateId },
      )) {
        if (page.LaunchTemplateVersions.length === 0) throw new Error(`${LaunchTemplateId} has no versions.`);
      }
    }
  }
}
