/** Reads one saved file. Each source takes its own keys from it. */

import { isNil } from 'es-toolkit';
import * as z from 'zod';
import type { Digester } from '../../core/launch/digester';
import type { Target } from '../../core/model/finding';
import { SOURCE_NAMES, SOURCES, type Source } from '../../core/model/sources';
import { isRecord } from '../../core/util/collections';
import { errorMessage, UserError } from '../../core/util/errors';
import { MAX_NESTING, nestsTooDeep } from '../files/json-text';
import { adapterFor, mapSources, withoutSecrets } from '../sources';
import { listOf, optional, time } from '../sources/common/values';
import { loggedRecord } from '../sources/events/record';
import type { Items, SavedJson } from '../sources/source';
import { notInput, notJson, refusal } from './diagnosis';
import { migrate } from './older-snapshots';
import { snapshotHeader } from './snapshot';

const header = z.object({
  Account: optional(
    z.union(
      [z.string().regex(/^\d{12}$/), z.int().transform((id) => String(id).padStart(12, '0'))],
      'Expected a 12-digit account id',
    ),
  ),
  Region: optional(z.string()),
  CapturedAt: optional(time),
  Snapshot: optional(snapshotHeader),
});

const anyList = listOf(z.unknown());

export interface SavedDocument extends z.output<typeof header> {
  name: string;
  folder: string;
  items: Items;
  /** The sources whose keys it has. */
  given: Source[];
  /** Where the events of a CloudTrail log file happened. */
  loggedIn: Partial<Target>[];
  /** The AWS CLI stopped before the last page. */
  truncated: boolean;
}

function parseJson(name: string, text: string): unknown {
  if (nestsTooDeep(text))
    throw new UserError(`${name} nests deeper than ${MAX_NESTING} levels, which no AWS output does.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw notJson(name, text, errorMessage(error));
  }
}

const isTrailRecord = (value: unknown): boolean => isRecord(value) && 'eventName' in value && 'eventSource' in value;

/** Many other commands print `Tags` too, and so does a bare record of a template or group. */
const holdsEc2Tags = ({ Tags, LaunchTemplateId, AutoScalingGroupName }: Record<string, unknown>): boolean =>
  !LaunchTemplateId &&
  !AutoScalingGroupName &&
  Array.isArray(Tags) &&
  Tags.every((tag) => isRecord(tag) && tag.ResourceId && tag.ResourceType !== 'auto-scaling-group');

export function parseDocument(
  { name, folder }: { name: string; folder: string },
  text: string,
  digester: Digester,
): SavedDocument {
  const json = parseJson(name, text);
  const top: Record<string, unknown> = isRecord(json) ? (isTrailRecord(json) ? { Records: [json] } : { ...json }) : {};
  if (!holdsEc2Tags(top)) top.Tags = undefined;
  const given = SOURCE_NAMES.filter(
    (source) => SOURCES[source].savedKeys.some((key) => top[key]) || (source === 'events' && top.Records),
  );
  const describesCapture = top.Account || top.Region || top.CapturedAt;
  if (given.length === 0 && !describesCapture) throw notInput(name, text, json);

  function check<T>(value: unknown, schema: z.ZodType<T>, ...path: PropertyKey[]): T {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    const where = z.core.toDotPath([...path, ...(issue?.path ?? [])]);
    throw refusal(name, `has a bad value at ${where}. ${issue?.message}.`, text);
  }
  const about = check(top, header);
  const file: SavedJson = {
    one: (key, record) => (isNil(top[key]) ? undefined : check(top[key], record, key)),
    list: (key, record) =>
      check(top[key], anyList, key).flatMap((value, index) => check(value, record, key, index) ?? []),
    digester,
    isSnapshot: about.Snapshot !== undefined,
  };
  const items = mapSources((source) =>
    given.includes(source) ? withoutSecrets(source, adapterFor(source).load(file)) : [],
  );
  const logged = withoutSecrets('events', file.list('Records', loggedRecord));
  const events = [...items.events, ...logged.map(({ event }) => event)];
  return {
    ...about,
    name,
    folder,
    items: migrate({ ...items, events }, about.Snapshot?.format),
    given,
    loggedIn: logged.map(({ place }) => place),
    truncated: Boolean(top.NextToken || top.nextToken),
  };
}
