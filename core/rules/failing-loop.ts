import { sumBy, uniq } from 'es-toolkit';
import { fixFor, toolFix } from '../advice/by-tool';
import { awsSays, CORRECT_THE_REQUEST, repairCall, repairLaunch, repairRefresh } from '../advice/failures';
import { pauseAdvice } from '../advice/pause';
import type { Advice } from '../advice/steps';
import { causeOfCalls, causeOfEvents, causeOfUpdates, UNKNOWN } from '../attribution/culprit';
import { withMarks } from '../attribution/marks';
import { diagnose } from '../errors/diagnose';
import { type FailingLoop, failingLoops } from '../history/failures';
import { describePace, type Loop } from '../history/loops';
import { type Trouble, troubleOfCall, troubleOfRefresh, troubleOfUpdate } from '../history/suspects';
import type { Cause } from '../model/finding';
import { regionResource } from '../model/resources';
import type { Source } from '../model/sources';
import type { Context } from '../usage/context';
import { byResource } from '../usage/groups';
import { groupBy, type Some } from '../util/collections';
import { cadence, clip, count } from '../util/text';
import { iso } from '../util/time';
import { type FailureEvidence, type FailureObservation, withSuspect } from './failure';
import type { ObservedLoop, Rule } from './rule';

type FailingEvidence = FailureEvidence & {
  action: string;
  errorCode: string;
  errorMessage: string;
  coveredSince?: string;
  /** For loops that were merged into one. */
  names?: string[];
  /** The resource's other failing loops, which are milder or shorter. */
  otherLoops?: { action: string; errorCode: string; count: number; principal?: string }[];
};

type Incident = Pick<FailingLoop, 'resource' | 'action' | 'source' | 'failure'> & {
  loop: Loop;
  cause: Cause;
  trouble: Trouble;
  /** The loops that were merged into this one. */
  parts?: Incident[];
};

const NAMES_TO_MERGE = 5;

const DEPENDS_ON: Partial<Record<Source, Source[]>> = {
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
    return [{ ...same[0], resource: regionResource(context.target), loop, parts: same }];
  });
}

function attemptsOf(failing: FailingLoop, context: Context): Trouble[] {
  if (failing.source === 'events') return failing.loop.items.map(troubleOfCall);
  if (failing.source === 'refreshes') return failing.loop.items.map(troubleOfRefresh);
  return failing.loop.items.map((update) => troubleOfUpdate(update, failing.nodegroup, context));
}

/** Its newest error and version, dated by the first attempt that asked for that version. */
function troubleOf(failing: FailingLoop, context: Context): Trouble {
  const attempts = attemptsOf(failing, context);
  const newest = attempts.at(-1);
  const first = attempts.find(({ asked }) => asked?.version === newest?.asked?.version);
  const diagnosis = failing.source === 'events' ? diagnose(failing.failure, failing.action) : newest?.diagnosis;
  return { ...newest, diagnosis, asked: first?.asked, began: failing.loop.first };
}

const isAwsFault = (incident: Incident): boolean => incident.trouble.diagnosis?.class === 'aws fault';

/** Someone has to act on a fleet's quota, but its caller goes on with the instance types that are left. */
const isMild = (incident: Incident): boolean =>
  isAwsFault(incident) || (incident.action === 'CreateFleet' && incident.trouble.diagnosis?.class === 'limit');

function repair(incident: Incident, cause: Cause, context: Context): Advice {
  const { resource, source, failure, trouble } = incident;
  if (source === 'refreshes') return repairRefresh(failure.message);
  if (source !== 'updates' && !isAwsFault(incident)) return repairCall(incident, cause, context);
  return repairLaunch(trouble.diagnosis, resource, context) ?? fixFor(cause, 'failing-write', CORRECT_THE_REQUEST);
}

const describePart = ({ resource, action, loop, failure }: Incident): ObservedLoop => ({
  resource,
  loop,
  title: `${action} failed ${count(loop.count, 'time')} (${cadence(loop.perDay)}): ${clip(failure.message || failure.code, 300)}`,
});

function observe([incident, ...others]: Some<Incident>, context: Context): FailureObservation<FailingEvidence> {
  const { resource, action, source, loop, failure, parts } = incident;
  const names = parts && namesOf(parts);
  const isAws = isAwsFault(incident);
  const cause = isAws ? UNKNOWN : withMarks(incident.cause, resource, context);
  // Pausing whatever launches fleets would stop every node from starting.
  const canPause = action !== 'CreateFleet' && !isAws && toolFix(cause.tool, 'pause');
  const readSince = source === 'events' && context.eventsReadSince(action);
  const times = `${loop.estimated ? 'about ' : readSince ? 'at least ' : ''}${count(loop.count, 'time')}`;
  // A refresh has a status in place of a code, and "failed with Failed" says nothing.
  const code = failure.code === 'Failed' ? '' : ` with ${failure.code}`;
  const where = names ? `, on ${count(names.length, 'name')}` : '';
  const more = others.length > 0 ? ` The evidence lists ${count(others.length, 'more failing loop')}.` : '';
  const otherLoops = others.map((other) => ({
    action: other.action,
    errorCode: other.failure.code,
    count: other.loop.count,
    principal: other.cause.principal,
  }));
  return {
    resource,
    severity: isMild(incident) ? 'medium' : 'high',
    title: `${action} failed ${times} ${describePace(loop)}${code}${where}.${more}`,
    evidence: {
      action,
      errorCode: failure.code,
      errorMessage: failure.message,
      coveredSince: readSince ? iso(readSince) : undefined,
      names,
      caller: isAws ? incident.cause.principal : undefined,
      otherLoops: others.length > 0 ? otherLoops : undefined,
    },
    cause,
    fix: {
      stop: canPause && pauseAdvice(cause, resource, context),
      repair: [awsSays(failure.message), repair(incident, cause, context)],
    },
    loop,
    loops: [incident, ...others].flatMap((one) => one.parts ?? one).map(describePart),
    since: loop.first,
    outlook: `${action === 'CreateFleet' ? 'This caller will not get any instance' : 'The change will not be applied'} for as long as ${isAws ? 'the fault lasts' : 'the request stays the same'}.`,
    dependsOn: DEPENDS_ON[source] ?? [source],
    trouble: incident.trouble,
  };
}

export const failingLoop: Rule<FailingEvidence> = {
  id: 'failing-loop',
  on: 'what the call names, else the region',
  severities: 'high; medium when AWS itself fails, or a fleet lacks quota, addresses or a high enough Spot price',
  summary: 'The same write keeps failing.',
  means:
    'A tool keeps retrying a write to a template, node group or Auto Scaling group, and none has worked since. ltaudit sees this in CloudTrail, in failed updates and in failed instance refreshes. It also covers a caller, such as Karpenter, whose `CreateFleet` calls keep launching nothing for a reason other than capacity. Dry runs and throttled calls do not count. One caller with one error on five names or more is one finding, on the region.',
  matters: 'The change that someone asked for is not being made, and the controller that retries it tells nobody.',
  confirm: [
    'aws cloudtrail lookup-events --lookup-attributes AttributeKey=EventName,AttributeValue=ACTION --max-items 5',
  ],
  fix: `${CORRECT_THE_REQUEST} Where the error is AWS's own, look at AWS Health.`,
  needs: [['events', 'updates', 'refreshes']],

  *check(context) {
    const worstFirst = (a: Incident, b: Incident) =>
      Number(isMild(a)) - Number(isMild(b)) || b.loop.count - a.loop.count;
    const loops = context
      .shared(failingLoops)
      .map((failing) => ({ ...failing, cause: callerOf(failing, context), trouble: troubleOf(failing, context) }));
    const incidents = merged(loops.sort(worstFirst), context).sort(worstFirst);
    for (const onOne of byResource(incidents)) yield withSuspect(observe(onOne, context), context);
  },
};
