/** A snapshot holds an event as CloudTrail would, with only the members that ltaudit reads. */
import type { FleetCall, TrailEvent } from '../../../core/model/inventory';
import { asSessionOf } from '../../../core/model/principal';
import { iso } from '../../../core/util/time';
import { writeChoice } from '../common/launch-choice';

function writeFleetCall({ template, outcome, errors }: FleetCall) {
  const LaunchTemplateSpecification = template && { LaunchTemplateId: template.id, LaunchTemplateName: template.name };
  return {
    eventSource: 'ec2.amazonaws.com',
    requestParameters: { LaunchTemplateConfigs: { LaunchTemplateSpecification } },
    responseElements: {
      fleetInstanceSet: outcome === 'launched' ? { item: { instanceIds: 'given' } } : '',
      errorSet: { item: errors.map(({ code, message }) => ({ errorCode: code, errorMessage: message })) },
    },
  };
}

function writeCall({ subject, version, asksForRelease, sets, refreshId, desiredSize }: TrailEvent) {
  if (subject?.type === 'auto-scaling-group') {
    return {
      eventSource: 'autoscaling.amazonaws.com',
      requestParameters: {
        autoScalingGroupName: subject.name,
        desiredCapacity: desiredSize,
        ...(sets && writeChoice(sets)),
      },
      responseElements: refreshId && { instanceRefreshId: refreshId },
    };
  }
  if (subject?.type === 'launch-template') {
    return {
      eventSource: 'ec2.amazonaws.com',
      requestParameters: { launchTemplateId: subject.id, launchTemplateName: subject.name },
      responseElements: version && { launchTemplateVersion: { versionNumber: version } },
    };
  }
  const [name, nodegroupName] = subject?.name?.split('/') ?? [];
  const asked = {
    launchTemplate: version && { version },
    releaseVersion: asksForRelease && 'given',
    scalingConfig: desiredSize === undefined ? undefined : { desiredSize },
  };
  return { eventSource: 'eks.amazonaws.com', requestParameters: { name, nodegroupName, ...asked } };
}

export function writeEvent(event: TrailEvent) {
  const { id, action, at, principal, sessionTool, invokedBy, userAgent, failure, fleet, requestHash, setsOnlySizes } =
    event;
  const sessionContext = sessionTool && { sessionIssuer: { arn: principal } };
  const caller = { userIdentity: { arn: asSessionOf(sessionTool, principal), sessionContext, invokedBy }, userAgent };
  const call = fleet
    ? writeFleetCall(fleet)
    : { ...writeCall(event), errorCode: failure?.code, errorMessage: failure?.message };
  return {
    EventId: id,
    EventName: action,
    EventTime: iso(at),
    CloudTrailEvent: JSON.stringify({ ...caller, ...call }),
    Fingerprint: { requestHash, setsOnlySizes },
  };
}
