import { sumBy, uniq } from 'es-toolkit';
import { toolFix } from '../advice/by-tool';
import { awsSays, diagnose, isAwsFault, repairRefresh } from '../advice/failures';
import { type Advice, type Fix, verifyAdvice } from '../advice/steps';
import { prune } from '../advice/writes';
import { causeOfCalls, causeOfEvents, UNKNOWN } from '../attribution/culprit';
import { withMarks } from '../attribution/marks';
import { causeOfUpdates } from '../attribution/updates';
import { type FailingLoop, failingLoops } from '../history/failures';
import type { Loop } from '../history/loops';
import { type Cause, resourceKey } from '../model/finding';
import { sampleIn } from '../model/read';
import { regionResource } from '../model/resources';
import type { Source } from '../model/sources';
import type { Context } from '../usage/context';
import { groupBy, type Some } from '../util/collections';
import { cadence, clip, count, duration } from '../util/text';
import { iso } from '../util/time';
import { fixFor, type Observation, type ObservedLoop, type Rule } from './rule';

type FailingEvidence = {
  action: string;
  errorCode: string;
  errorMessage: string;
  coveredSince?: string;
  /** For loops that were merged into one. */
  names?: string[];
  /** Who is calling, where the fault is AWS's and so nobody is the cause. */
  caller?: string;
  /** The resource's other failing loops, which are milder or shorter. */
  otherLoops?: { action: string; errorCode: string; count: number; principal?: string }[];
};

type Incident = Pick<FailingLoop, 'resource' | 'action' | 'source' | 'failure'> & {
  loop: Loop;
  cause: Cause;
  /** The loops that were merged into this one. */
  parts?: Incident[];
};

const NAMES_TO_MERGE = 5;
const CORRECT_IT = "Correct what AWS's message names: the same request will not start to work.";

/** Not the look-alike about launchTemplateId and LaunchTemplateName, which means that both were given. */
const NO_TEMPLATE = /must contain either LaunchTemplate,/;

const RESTS_ON: Partial<Record<Source, Source[]>> = {
  updates: ['nodegroups', 'updates'],
  refreshes: ['groups', 'refreshes'],
};

function callerOf(failing: FailingLoop, context: Context): Cause {
  if (failing.source === 'events') return causeOfEvents(failing.loop.items);
  if (failing.source === 'updates') return causeOfUpdates(failing.loop.items, failing.nodegroup, context);
  return causeOfCalls(failing.loop.items, context.succeeded(failing.resource.id, failing.action));
}

const namesOf = (loops: Incident[]): string[] => uniq(loops.map(({ resource }) => resource.name)).sort();

/** One caller that gets one error on many resources is one incident, on the region. */
function merged(loops: Incident[], context: Context): Incident[] {
  const alike = groupBy(loops, (failing) => {
    const { cause, failure, source } = failing;
    // A refresh has only a status for a code, so its reason tells errors apart.
    const error = source === 'refreshes' ? failure.message : failure.code;
    return cause.principal && !cause.inferred ? `${cause.principal} ${error}` : failing;
  });
  return [...alike.values()].flatMap((same): Incident[] => {
    if (namesOf(same).length < NAMES_TO_MERGE) return same;
    const all = same.map((failing) => failing.loop);
    const loop = {
      ...same[0].loop,
      count: sumBy(all, (one) => one.count),
      perDay: sumBy(all, ({ perDay }) => perDay),
      first: Math.min(...all.map(({ first }) => first)),
      last: Math.max(...all.map(({ last }) => last)),
      estimated: all.find(({ estimated }) => estimated)?.estimated,
    };
    return [{ ...same[0], resource: regionResource(context.inventory.target), loop, parts: same }];
  });
}

function repairFor({ action, failure, resource, source }: Incident, cause: Cause, context: Context): Advice {
  if (source === 'refreshes') return repairRefresh(failure.message);
  if (NO_TEMPLATE.test(failure.message))
    return fixFor(
      cause,
      'missing-launch-template',
      'The request names no launch template: put it back into the definition of the group.',
    );
  if (action === 'CreateLaunchTemplate' && /LimitExceeded/.test(failure.code))
    return [
      'The region holds all the templates that it may.',
      fixFor(cause, 'template-leak', 'Delete those that are no longer used.'),
    ];
  const template = context.template(resource);
  if (action === 'CreateLaunchTemplateVersion' && /LimitExceeded/.test(failure.code) && template)
    return [
      'The template holds all the versions that it may. This prints the commands that delete all but the newest 100 and those in use:',
      prune(template, context, '--keep-last', 100),
    ];
  if (source === 'events' && /AccessDenied|Unauthorized/.test(failure.code))
    return `Allow ${action}, and whatever else the message names, for that caller; or stop it if it should not make this call.`;
  if (/AlreadyExists/.test(failure.code) || /already exists/i.test(failure.message))
    return 'The caller does not know that this exists already. Have it import it, or choose another name.';
  if (/InProgress|ResourceInUse|ResourceContention/.test(failure.code))
    return 'The resource is busy with another change. Have the caller wait for it to end, and find out why if it does not.';
  // A refused request names its faulty parameter in words that a failed launch would use for something that is gone.
  const isRequestFault = source === 'events' && !/does not exist|not found|MIME/i.test(failure.message);
  return (!isRequestFault && diagnose(failure)?.repair) || fixFor(cause, 'failing-write', CORRECT_IT);
}

function planFix(incident: Incident, cause: Cause, context: Context): Fix {
  const said = awsSays(incident.failure.message);
  const verify = verifyAdvice(context.inventory.target, incident.resource);
  if (isAwsFault(incident.failure)) {
    const wait =
      'The fault is on the side of AWS, and the caller has nothing to change. Look at AWS Health for this region, and open a support case if it shows nothing.';
    return { repair: [said, wait], verify };
  }
  return { stop: toolFix(cause.tool, 'pause'), repair: [said, repairFor(incident, cause, context)].flat(), verify };
}

const describePart = ({ resource, action, loop, failure }: Incident): ObservedLoop => ({
  resource,
  loop,
  title: `${action} failed ${count(loop.count, 'time')} (${cadence(loop.perDay)}): ${clip(failure.message || failure.code, 300)}`,
});

function observe([incident, ...others]: Some<Incident>, context: Context): Observation<FailingEvidence> {
  const { resource, action, source, loop, failure, parts } = incident;
  const names = parts && namesOf(parts);
  const isAws = isAwsFault(failure);
  const cause = isAws ? UNKNOWN : withMarks(incident.cause, resource, context);
  const readSince = source === 'events' ? sampleIn(context.read('events', action))?.exactSince : undefined;
  const times = `${loop.estimated ? 'about ' : readSince ? 'at least ' : ''}${count(loop.count, 'time')}`;
  // A refresh has a status in place of a code, and "failed with Failed" says nothing.
  const code = failure.code === 'Failed' ? '' : ` with ${failure.code}`;
  const where = names ? `, on ${count(names.length, 'name')}` : '';
  const more = others.length > 0 ? ` The evidence lists ${count(others.length, 'more failing loop')}.` : '';
  return {
    resource,
    severity: isAws ? 'medium' : 'high',
    title: `${action} failed ${times} in ${duration(loop.last - loop.first)} (${cadence(loop.perDay)})${code}${where}.${more}`,
    evidence: {
      action,
      errorCode: failure.code,
      errorMessage: failure.message,
      coveredSince: readSince ? iso(readSince) : undefined,
      names,
      caller: isAws ? incident.cause.principal : undefined,
      otherLoops: more
        ? others.map((other) => ({
            action: other.action,
            errorCode: other.failure.code,
            count: other.loop.count,
            principal: other.cause.principal,
          }))
        : undefined,
    },
    cause,
    fix: planFix(incident, cause, context),
    loop,
    loops: [incident, ...others].flatMap((one) => one.parts ?? one).map(describePart),
    since: loop.first,
    outlook: `The change stays unmade for as long as ${isAws ? 'the fault lasts' : 'the request stays the same'}.`,
    restsOn: RESTS_ON[source] ?? [source],
  };
}

export const failingLoop: Rule<FailingEvidence> = {
  id: 'failing-loop',
  on: 'what the call names, else the region',
  severities: 'high; medium when AWS itself fails',
  summary: 'The same write keeps failing.',
  means:
    'A tool keeps retrying a write to a template, node group or Auto Scaling group, and none has worked since. ltaudit sees this in CloudTrail, in failed updates and in failed instance refreshes; dry runs and throttled calls do not count. One caller with one error on five names or more is one finding, on the region.',
  matters: 'The change that someone asked for is not being made, and the controller that retries it tells nobody.',
  confirm: [
    'aws cloudtrail lookup-events --lookup-attributes AttributeKey=EventName,AttributeValue=ACTION --max-items 5',
  ],
  fix: `${CORRECT_IT} Where the error is AWS's own, look at AWS Health.`,
  needs: [['events', 'updates', 'refreshes']],

  *check(context) {
    const worstFirst = (a: Incident, b: Incident) =>
      Number(isAwsFault(a.failure)) - Number(isAwsFault(b.failure)) || b.loop.count - a.loop.count;
    const loops = context.shared(failingLoops).map((failing) => ({ ...failing, cause: callerOf(failing, context) }));
    const incidents = merged(loops.sort(worstFirst), context).sort(worstFirst);
    for (const onOne of groupBy(incidents, ({ resource }) => resourceKey(resource)).values())
      yield observe(onOne, context);
  },
};
