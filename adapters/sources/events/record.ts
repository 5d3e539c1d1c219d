import { omitBy, uniqBy, upperFirst } from 'es-toolkit';
import * as z from 'zod';
import { isThrottle } from '../../../core/errors/diagnose';
import type { Failure, TrailEvent } from '../../../core/model/inventory';
import { sessionName, toolOfSession, withoutSession } from '../../../core/model/principal';
import { isRecord } from '../../../core/util/collections';
import { hashBytes, hashValue } from '../../../core/util/hash';
import { parseTime } from '../../../core/util/time';
import { OWN_AGENT } from '../../aws/client';
import { launchChoice, readChoice } from '../common/launch-choice';
import { failure, optional, time } from '../common/values';

const IS_OWN = new RegExp(`(^|[ [])(app/)?${OWN_AGENT}([/ \\]]|$)`);

/** Reads, and Auto Scaling calls that concern an instance or a launch configuration and not a group. */
const NO_WRITE = /^(Describe|List|Get)|LifecycleAction|InstanceHealth|LaunchConfiguration/;

/** A member at any depth of these names. CloudTrail's casing differs between services, and within one event. */
function pick(value: unknown, ...names: string[]): unknown {
  return names.reduce<unknown>((parent, name) => {
    const wanted = name.toLowerCase();
    return isRecord(parent) ? Object.entries(parent).find(([key]) => key.toLowerCase() === wanted)?.[1] : undefined;
  }, value);
}

function textAt(value: unknown, ...names: string[]): string | undefined {
  const found = pick(value, ...names);
  return (typeof found === 'string' && found !== '') || typeof found === 'number' ? String(found) : undefined;
}

function numberAt(value: unknown, ...names: string[]): number | undefined {
  const found = textAt(value, ...names);
  return found !== undefined && /^\d+$/.test(found) ? Number(found) : undefined;
}

type Details = Omit<TrailEvent, 'id' | 'action' | 'at'>;

function templateDetails(request: unknown, response: unknown): Details {
  const made = pick(response, 'launchTemplateVersion') ?? pick(response, 'launchTemplate');
  const [id, name] = ['launchTemplateId', 'launchTemplateName'].map((key) => textAt(made, key) ?? textAt(request, key));
  return { subject: { type: 'launch-template', id, name }, version: textAt(made, 'versionNumber') };
}

function nodegroupDetails(request: unknown): Details {
  const cluster = textAt(request, 'clusterName') ?? textAt(request, 'name');
  const group = textAt(request, 'nodegroupName');
  const template = pick(request, 'launchTemplate');
  return {
    subject: { type: 'nodegroup', name: cluster && group && `${cluster}/${group}` },
    version: template ? (textAt(template, 'version') ?? '$Default') : undefined,
    asksForRelease: (textAt(request, 'version') ?? textAt(request, 'releaseVersion')) ? true : undefined,
    desiredSize: numberAt(request, 'scalingConfig', 'desiredSize'),
  };
}

/** CloudTrail logs Auto Scaling's names with the first letter in lower case, as in `vPCZoneIdentifier`. */
function inApiCasing(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inApiCasing);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [upperFirst(name), inApiCasing(member)]));
}

function settingsSent(request: unknown): TrailEvent['sets'] {
  const sent = launchChoice.safeParse(inApiCasing(request)).data;
  if (!sent) return undefined;
  const { references, policy, subnets } = readChoice(sent);
  if (references.length === 0) return policy || subnets ? { policy, subnets } : undefined;
  return { references, policy, subnets };
}

const groupDetails = (action: string, request: unknown, response: unknown): Details => ({
  subject: { type: 'auto-scaling-group', name: textAt(request, 'autoScalingGroupName') },
  sets: /^(Create|Update)AutoScalingGroup$/.test(action) ? settingsSent(request) : undefined,
  refreshId: action === 'StartInstanceRefresh' ? textAt(response, 'instanceRefreshId') : undefined,
  desiredSize: /^(UpdateAutoScalingGroup|SetDesiredCapacity)$/.test(action)
    ? numberAt(request, 'desiredCapacity')
    : undefined,
});

const SIZE_MEMBERS = /^(autoScalingGroupName|minSize|maxSize|desiredCapacity|newInstancesProtectedFromScaleIn)$/i;

/** What shows that a request repeats the one before it. Nothing, where CloudTrail did not log the request. */
function fingerprint(action: string, request: unknown): Details {
  if (!/^(UpdateAutoScalingGroup|ModifyLaunchTemplate)$/.test(action) || !isRecord(request) || request.omitted)
    return {};
  const members = omitBy(request, (_, name) => /^clientToken$/i.test(name));
  const setsOnlySizes =
    action === 'UpdateAutoScalingGroup' && Object.keys(members).every((name) => SIZE_MEMBERS.test(name));
  return { requestHash: hashValue(members), setsOnlySizes: setsOnlySizes || undefined };
}

/** In EC2's events one item stands alone, several are a list, and an empty set is an empty string. */
const itemsIn = (set: unknown): unknown[] => [pick(set, 'item') ?? pick(set, 'items') ?? set].flat().filter(isRecord);

function fleetDetails(request: unknown, response: unknown, refusal: Failure | undefined): Details {
  const named = pick(itemsIn(pick(request, 'launchTemplateConfigs'))[0], 'launchTemplateSpecification');
  const template = named
    ? { id: textAt(named, 'launchTemplateId'), name: textAt(named, 'launchTemplateName') }
    : undefined;
  const inAnswer = uniqBy(itemsIn(pick(response, 'errorSet')), (error) => textAt(error, 'errorCode')).map((error) =>
    failure(textAt(error, 'errorCode'), textAt(error, 'errorMessage')),
  );
  const errors = refusal ? [refusal] : inAnswer;
  const hasLaunched = itemsIn(pick(response, 'fleetInstanceSet')).some((item) => pick(item, 'instanceIds'));
  const outcome = hasLaunched ? 'launched' : errors.length > 0 ? 'failed' : 'unknown';
  return { fleet: { template, outcome, errors }, failure: outcome === 'failed' ? errors[0] : undefined };
}

/** Undefined for a call that is not about templates, node groups or Auto Scaling groups. */
function callDetails(action: string, source: string, request: unknown, response: unknown): Details | undefined {
  if (action.includes('LaunchTemplate')) return templateDetails(request, response);
  if (action.includes('Nodegroup')) return nodegroupDetails(request);
  if (source.startsWith('eks.') && /^(ListUpdates|DescribeUpdate|ListClusters)$/.test(action)) return {};
  if (!source.startsWith('autoscaling.') && !/AutoScalingGroup|InstanceRefresh/.test(action)) return undefined;
  // Application Auto Scaling logs under the same source.
  return pick(request, 'serviceNamespace') ? undefined : groupDetails(action, request, response);
}

/** Some services put the error, or just its message, inside the response. */
function findFailure(event: unknown, response: unknown): Failure | undefined {
  const code = textAt(event, 'errorCode') ?? textAt(response, 'errorCode');
  const message = textAt(event, 'errorMessage') ?? textAt(response, 'errorMessage') ?? textAt(response, 'message');
  return code ? failure(code, message) : undefined;
}

function findCaller(event: unknown): Pick<TrailEvent, 'principal' | 'sessionTool' | 'userAgent' | 'invokedBy'> {
  const identity = pick(event, 'userIdentity');
  const arn = textAt(identity, 'sessionContext', 'sessionIssuer', 'arn') ?? textAt(identity, 'arn');
  return {
    principal: arn && withoutSession(arn),
    sessionTool: toolOfSession(sessionName(textAt(identity, 'arn') ?? '')),
    userAgent: textAt(event, 'userAgent'),
    invokedBy: textAt(identity, 'invokedBy'),
  };
}

const payload = z.unknown().transform((value, context) => {
  try {
    const event: unknown = typeof value === 'string' ? JSON.parse(value) : value;
    if (isRecord(event)) return event;
  } catch {
    // The parser's message would quote the event, which can hold user data.
  }
  context.addIssue('Expected the event as JSON text');
  return z.NEVER;
});

/** Keeps only who, when, on what and how it ended: a request can hold user data. Gives nothing for other events. */
export const eventRecord = z
  .object({
    EventId: optional(z.string()),
    EventName: optional(z.string()),
    EventSource: optional(z.string()),
    EventTime: optional(time),
    CloudTrailEvent: payload,
    /** Only a snapshot has this, since it does not hold the request itself. */
    Fingerprint: optional(z.object({ requestHash: optional(z.string()), setsOnlySizes: optional(z.literal(true)) })),
  })
  .transform(({ CloudTrailEvent: event, ...outer }): TrailEvent | undefined => {
    const action = textAt(event, 'eventName') ?? outer.EventName ?? '';
    const at = parseTime(event.eventTime) ?? outer.EventTime;
    const request = pick(event.requestParameters, `${action}Request`) ?? event.requestParameters;
    const response = pick(event.responseElements, `${action}Response`) ?? event.responseElements;
    const source = textAt(event, 'eventSource') ?? outer.EventSource ?? '';
    const caller = findCaller(event);
    const failed = findFailure(event, response);
    const isFleet = action === 'CreateFleet' && source.startsWith('ec2.');
    const details = isFleet ? fleetDetails(request, response, failed) : callDetails(action, source, request, response);

    const isDryRun = String(pick(request, 'dryRun')) === 'true' || failed?.code.includes('DryRun');
    const isWrite = !NO_WRITE.test(action) && !isDryRun;
    // A throttled CreateFleet says nothing about the launch, and uses none of the audited APIs' limits.
    const matters = failed && isThrottle(failed) ? !isFleet : isWrite;
    if (!details || !matters || at === undefined || IS_OWN.test(caller.userAgent ?? '')) return undefined;
    const id = textAt(event, 'eventID') ?? outer.EventId ?? hashBytes(JSON.stringify(event));
    const repeat = outer.Fingerprint ?? fingerprint(action, request);
    return { id, action, at, ...caller, failure: failed, ...details, ...repeat };
  });

/** A record of CloudTrail's own log files. One folder of them can hold many accounts and regions. */
export const loggedRecord = z
  .looseObject({ recipientAccountId: optional(z.string()), awsRegion: optional(z.string()) })
  .transform((record) => {
    const event = eventRecord.parse({ CloudTrailEvent: record });
    return event && { event, place: { account: record.recipientAccountId, region: record.awsRegion } };
  });
