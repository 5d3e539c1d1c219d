import { memoize, uniq } from 'es-toolkit';
import type { Dated } from '../history/loops';
import { updateAction } from '../history/updates';
import type { Cause, Resource } from '../model/finding';
import { byTime, type Nodegroup, type Template, type TrailEvent, type Update } from '../model/inventory';
import { shortPrincipal } from '../model/principal';
import { templateResource } from '../model/resources';
import type { Version } from '../model/version';
import type { Context, TemplateVersion } from '../usage/context';
import { askedByUpdate } from '../usage/groups';
import { countWhile } from '../util/bisect';
import { commonest, groupBy, last, type Some } from '../util/collections';
import { MINUTE } from '../util/time';
import { withMarks } from './marks';
import { TOOL_NAMES, toolFromAgent } from './tools';

export const UNKNOWN: Cause = { tool: 'unknown' };

/** How far apart a call and what it made may be dated. */
const SAME_CALL = 2 * MINUTE;

/** The newest writes tell who is at it now. */
const WRITES_WEIGHED = 200;

function toCause({ userAgent, invokedBy, principal, sessionTool = 'unknown' }: TrailEvent): Cause {
  const tool = toolFromAgent(userAgent, invokedBy);
  return { tool: tool === 'unknown' ? sessionTool : tool, principal };
}

/** Who made most of these calls, which come oldest first; of equals, who was last. */
export function causeOfEvents(events: readonly TrailEvent[]): Cause {
  const causes = events.slice(-WRITES_WEIGHED).map(toCause).reverse();
  return commonest(causes, ({ tool, principal }) => `${tool} ${principal}`)[0]?.[0] ?? UNKNOWN;
}

/** The same for calls on one resource, whose marks can tell the tool where the calls do not. */
export const callerOn = (resource: Resource, events: readonly TrailEvent[], context: Context): Cause =>
  withMarks(causeOfEvents(events), resource, context);

/** For each of these updates, refreshes or versions, the call nearest to when it appeared. Both come oldest first. */
function callsBehind(results: readonly Dated[], calls: readonly TrailEvent[]): TrailEvent[] {
  return results.slice(-WRITES_WEIGHED).flatMap(({ at }) => {
    const distance = (call: TrailEvent) => Math.abs(call.at - at);
    const next = countWhile(calls, (call) => call.at < at);
    const around = calls.slice(Math.max(next - 1, 0), next + 1).filter((call) => distance(call) <= SAME_CALL);
    return around.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
  });
}

/** Who started these updates or refreshes; for a series, else whoever made that call on the resource since it began. */
export function causeOfCalls(results: readonly Dated[], calls: readonly TrailEvent[]): Cause {
  const behind = callsBehind(results, calls);
  const [first] = results;
  if (behind.length > 0 || !first || results.length === 1) return causeOfEvents(behind);
  return causeOfEvents(calls.filter(({ at }) => at >= first.at));
}

/** The calls that wrote a template, filed for the look-ups that a long history makes for each of its edits. */
const writeIndex = (context: Context) =>
  memoize((template: Template) => {
    const writes = context.succeeded(template.id, 'CreateLaunchTemplate', 'CreateLaunchTemplateVersion');
    return {
      byNumber: groupBy(writes, ({ version }) => version),
      possiblyBy: memoize((writer: string | undefined) =>
        writes.filter(({ principal }) => !writer || !principal || shortPrincipal(principal) === writer),
      ),
    };
  });

/**
 * Who wrote most of these versions. A call that gives a version's number tells. Otherwise the versions name the role,
 * and only that role's calls on this template name the tool: those made at their times or, for choosing a fix, any.
 */
export function causeOfVersions(
  versions: readonly Version[],
  template: Template,
  context: Context,
  toolFrom: 'own calls' | 'any call' = 'any call',
): Cause {
  const [written] = commonest(versions.slice(-WRITES_WEIGHED).reverse(), ({ by }) => by);
  if (!written) return UNKNOWN;
  const { by, sessionTool = 'unknown' } = written[0];
  const { byNumber, possiblyBy } = context.shared(writeIndex)(template);
  const calls = possiblyBy(by && shortPrincipal(by));
  const numbered = written.flatMap(({ number }) => byNumber.get(String(number)) ?? []).sort(byTime);
  const matched = numbered.length > 0 ? numbered : callsBehind(written.toReversed(), calls);
  const cause = causeOfEvents(matched.length > 0 || toolFrom === 'own calls' ? matched : calls);
  const tool = cause.tool === 'unknown' ? sessionTool : cause.tool;
  return withMarks({ tool, principal: cause.principal ?? by }, templateResource(template), context);
}

/** Updates and refreshes name no caller. Without CloudTrail, the writer of the version that they asked for is the lead. */
export function orWriterOf(cause: Cause, asked: TemplateVersion | undefined, context: Context): Cause {
  if (cause.principal || cause.tool !== 'unknown' || !asked) return cause;
  const writer = causeOfVersions([asked.version], asked.template, context);
  return writer.principal ? { ...writer, inferred: true } : cause;
}

/** Who started these updates, which come oldest first. */
export function causeOfUpdates(updates: Some<Update>, nodegroup: Nodegroup, context: Context): Cause {
  const update = last(updates);
  const asked = askedByUpdate(update, nodegroup, context);
  const [version] = context.versions(asked ? [asked] : []);
  return orWriterOf(causeOfCalls(updates, context.succeeded(nodegroup.name, updateAction(update))), version, context);
}

/** Who started these refreshes of an Auto Scaling group, which come oldest first. */
export const causeOfRefreshes = (refreshes: readonly Dated[], group: Resource, context: Context): Cause =>
  withMarks(causeOfCalls(refreshes, context.succeeded(group.id, 'StartInstanceRefresh')), group, context);

/** "Crossplane, as role/crossplane". */
export function describeCause({ tool, principal, inferred }: Cause): string | undefined {
  const parts = [tool !== 'unknown' && TOOL_NAMES[tool], principal && shortPrincipal(principal)].filter(Boolean);
  return parts.length > 0 ? `${inferred ? 'probably ' : ''}${parts.join(', as ')}` : undefined;
}

/** The culprits of several findings on one resource, each named once. */
export const describeCauses = (findings: readonly { cause: Cause }[]): string =>
  uniq(findings.flatMap(({ cause }) => describeCause(cause) ?? [])).join('; ');
