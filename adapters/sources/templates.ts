import { DescribeLaunchTemplatesCommand, paginateDescribeLaunchTemplates } from '@aws-sdk/client-ec2';
import * as z from 'zod';
import type { Template } from '../../core/model/inventory';
import { NOT_GIVEN } from '../../core/model/read';
import { errorName, unlessGone } from '../aws/client';
import { newestCopy } from './common/distinct';
import { savedList } from './common/saved-list';
import { optional, principal, tagList, text, time, writeTags, writeTime } from './common/values';
import type { Job, Named, SourceAdapter } from './source';
import { VERSIONS } from './versions/log';

const record = z
  .object({
    LaunchTemplateId: text,
    LaunchTemplateName: optional(text),
    CreateTime: optional(time),
    CreatedBy: optional(principal),
    DefaultVersionNumber: optional(z.int()),
    LatestVersionNumber: optional(z.int()),
    Tags: tagList,
    Operator: optional(z.object({ Managed: optional(z.boolean()) })),
  })
  .transform(
    (record): Template => ({
      id: record.LaunchTemplateId,
      name: record.LaunchTemplateName ?? record.LaunchTemplateId,
      createdAt: record.CreateTime,
      createdBy: record.CreatedBy,
      defaultVersion: record.DefaultVersionNumber,
      latestVersion: record.LatestVersionNumber,
      tags: record.Tags,
      managed: record.Operator?.Managed === true,
      versions: [],
      read: NOT_GIVEN,
    }),
  );

const write = (template: Template) => ({
  LaunchTemplateId: template.id,
  LaunchTemplateName: template.name,
  CreateTime: writeTime(template.createdAt),
  CreatedBy: template.createdBy,
  DefaultVersionNumber: template.defaultVersion,
  LatestVersionNumber: template.latestVersion,
  Tags: writeTags(template.tags),
  Operator: { Managed: template.managed },
});

async function listAll(job: Job<Template>): Promise<void> {
  // Groups may name templates that a service owns and hides.
  const input = { MaxResults: 200, IncludeManagedResources: true };
  for await (const page of paginateDescribeLaunchTemplates({ client: job.scan.ec2 }, input))
    job.put(job.parse(record, page.LaunchTemplates));
  job.scan.memory.keepOnly(VERSIONS, [...job.items.keys()]);
}

async function lookUp({ id, name = '' }: Named, job: Job<Template>): Promise<void> {
  const command = new DescribeLaunchTemplatesCommand(
    id ? { LaunchTemplateIds: [id] } : { LaunchTemplateNames: [name] },
  );
  try {
    job.put(job.parse(record, (await job.scan.ec2.send(command)).LaunchTemplates));
  } catch (error) {
    if (!/Malformed/.test(errorName(error))) unlessGone(error);
  }
}

export const templates: SourceAdapter<Template> = {
  async read(job) {
    if (!job.only) await job.attempt(() => listAll(job));
    for (const wanted of job.only ?? []) await job.attempt(() => lookUp(wanted, job));
  },
  ...savedList('templates', record, write),
  merge: newestCopy(({ latestVersion = 0 }) => latestVersion),
};
