import * as z from 'zod';
import type { Target } from '../../core/model/finding';
import type { Group } from '../../core/model/inventory';
import { SOURCE_NAMES, SOURCES, type Source } from '../../core/model/sources';
import { isRecord } from '../../core/util/collections';
import { errorMessage, UserError } from '../../core/util/errors';
import { MAX_NESTING, nestsTooDeep } from '../files/json-text';
import { eventRecord, loggedRecord } from '../records/events';
import { groupRecord, refreshRecord } from '../records/groups';
import { nodegroupRecord, updateRecord } from '../records/nodegroups';
import { templateRecord, versionRecord } from '../records/templates';
import { listOf, optional, time } from '../records/values';
import { LIST_NAMES, listSource, mapLists } from '../sources';
import type { Lists } from '../sources/source';
import { notInput, notJson, refusal } from './diagnosis';
import { snapshotHeader } from './snapshot-header';

const schema = z.object({
  Account: optional(
    z.union(
      [z.string().regex(/^\d{12}$/), z.int().transform((id) => String(id).padStart(12, '0'))],
      'Expected a 12-digit account id',
    ),
  ),
  Region: optional(z.string()),
  CapturedAt: optional(time),
  Snapshot: optional(snapshotHeader),
  LaunchTemplates: listOf(templateRecord),
  LaunchTemplateVersions: listOf(versionRecord),
  AutoScalingGroups: listOf(groupRecord),
  InstanceRefreshes: listOf(refreshRecord),
  Events: listOf(eventRecord),
  Records: listOf(loggedRecord),
  Nodegroups: listOf(
    z.object({
      nodegroup: nodegroupRecord,
      updates: listOf(z.preprocess((value) => (isRecord(value) && value.update) || value, updateRecord)),
      listedAt: optional(time),
      sample: optional(z.object({ total: z.int(), exactSince: time })),
    }),
  ),
  nodegroup: optional(nodegroupRecord),
  update: optional(updateRecord),
});

const listsSchema = z.object(
  Object.fromEntries(LIST_NAMES.map((name) => [SOURCES[name].savedKeys[0], listOf(listSource(name).record)])),
);

export type SavedDocument = Omit<z.output<typeof schema>, 'Records'> & {
  lists: Lists;
  /** Where the events of a CloudTrail log file happened. */
  loggedIn: Partial<Target>[];
  given: Source[];
  /** The AWS CLI stopped before the last page. */
  truncated: boolean;
};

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

/** Format 1 kept only the templates of a mixed policy, so its images and the rest of it are unknown. */
const withUnknownPolicy = (group: Group): Group =>
  group.policy ? { ...group, policy: undefined, launchOptions: [] } : group;

export function parseDocument(name: string, text: string): SavedDocument {
  const json = parseJson(name, text);
  const top: Record<string, unknown> = isRecord(json) ? (isTrailRecord(json) ? { Records: [json] } : { ...json }) : {};
  if (!holdsEc2Tags(top)) top.Tags = undefined;
  const given = SOURCE_NAMES.filter(
    (source) => SOURCES[source].savedKeys.some((key) => top[key]) || (source === 'events' && top.Records),
  );
  const describesCapture = top.Account || top.Region || top.CapturedAt;
  if (given.length === 0 && !describesCapture) throw notInput(name, text, json);

  function check<T>(shape: z.ZodType<T>): T {
    const result = shape.safeParse(top);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    throw refusal(name, `has a bad value at ${z.core.toDotPath(issue?.path ?? [])}. ${issue?.message}.`, text);
  }
  const { Records, Events, AutoScalingGroups: groups, ...document } = check(schema);
  const records = check(listsSchema);
  const logged = Records.filter(({ event }) => event);
  return {
    ...document,
    AutoScalingGroups: document.Snapshot?.format === 1 ? groups.map(withUnknownPolicy) : groups,
    Events: [
      ...((document.Snapshot?.format ?? 3) < 3
        ? Events.map((event) => event && { ...event, requestHash: undefined, setsOnlySizes: undefined })
        : Events),
      ...logged.map(({ event }) => event),
    ],
    loggedIn: logged.map(({ account, region }) => ({ account, region })),
    lists: mapLists((list) => records[SOURCES[list].savedKeys[0]]?.filter((item) => item !== undefined) ?? []),
    given,
    truncated: Boolean(top.NextToken || top.nextToken),
  };
}
