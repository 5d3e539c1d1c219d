/** EC2 tags every instance with the template and version that it was launched from. Reading only those tags is cheap. */
import { paginateDescribeTags } from '@aws-sdk/client-ec2';
import * as z from 'zod';
import type { TemplateInstance } from '../../core/model/inventory';
import { collect } from '../aws/client';
import { distinct } from './common/distinct';
import { savedList } from './common/saved-list';
import { optional, text } from './common/values';
import { idOrName, type SourceAdapter } from './source';

const TEMPLATE_TAG = 'aws:ec2launchtemplate:id';
const VERSION_TAG = 'aws:ec2launchtemplate:version';

const record = z
  .object({ ResourceId: text, Key: z.string(), Value: optional(text) })
  .transform(({ ResourceId: id, Key, Value }): TemplateInstance | undefined => {
    if (!id.startsWith('i-')) return undefined;
    if (Key === TEMPLATE_TAG) return { id, templateId: Value };
    return Key === VERSION_TAG ? { id, version: Value } : undefined;
  });

const write = ({ id, templateId, version }: TemplateInstance) =>
  Object.entries({ [TEMPLATE_TAG]: templateId, [VERSION_TAG]: version })
    .filter(([, Value]) => Value !== undefined)
    .map(([Key, Value]) => ({ ResourceId: id, ResourceType: 'instance', Key, Value }));

const Filters = [
  { Name: 'resource-type', Values: ['instance'] },
  { Name: 'key', Values: [TEMPLATE_TAG, VERSION_TAG] },
];

/** The two tags of an instance may come on different pages, or in different files. */
const merge = (tags: TemplateInstance[]): TemplateInstance => Object.assign({}, ...tags);

export const instances: SourceAdapter<TemplateInstance> = {
  async read({ scan, attempt, parse, put }) {
    const pages = paginateDescribeTags({ client: scan.ec2 }, { Filters, MaxResults: 1000 });
    await attempt(async () => put(distinct(parse(record, await collect(pages, (page) => page.Tags)), idOrName, merge)));
  },
  ...savedList('instances', record, write),
  merge,
};
