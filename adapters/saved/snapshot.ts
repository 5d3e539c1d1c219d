/** Writes an inventory in the saved-input format. It is built from the inventory, so it cannot hold what that does not. */

import type { FleetCall, Inventory, Nodegroup, Template, TrailEvent, Update } from '../../core/model/inventory';
import { asSessionOf } from '../../core/model/principal';
import { lacksSome, sampleIn } from '../../core/model/read';
import { SOURCES } from '../../core/model/sources';
import { iso } from '../../core/util/time';
import { writeGroup, writeRefreshes } from '../records/groups';
import { writeChoice } from '../records/launch-choice';
import { writeTags, writeTime } from '../records/values';
import { LIST_NAMES, listSource } from '../sources';
import { SNAPSHOT_FORMAT } from './snapshot-header';

const templateRecord = (template: Template) => ({
  LaunchTemplateId: template.id,
  LaunchTemplateName: template.name,
  CreateTime: writeTime(template.createdAt),
  CreatedBy: template.createdBy,
  DefaultVersionNumber: template.defaultVersion,
  LatestVersionNumber: template.latestVersion,
  Tags: writeTags(template.tags),
  Operator: { Managed: template.managed },
});

const versionRecords = ({ id, name, versions, defaultVersion }: Template) =>
  versions.map(({ number, at, by, sessionTool, launch, userData }) => ({
    LaunchTemplateId: id,
    LaunchTemplateName: name,
    VersionNumber: number,
    CreateTime: iso(at),
    CreatedBy: asSessionOf(sessionTool, by),
    DefaultVersion: number === defaultVersion,
    LaunchTemplateData: launch.data,
    UserDataDigest: userData && {
      exact: userData.exact,
      hash: userData.hash,
      packed: userData.packed,
      secrets: userData.secrets,
      searched: userData.searched,
    },
  }));

const updateRecord = ({ id, type, status, at, params, failure }: Update) => ({
  id,
  type,
  status,
  createdAt: iso(at),
  params: Object.entries(params).map(([name, value]) => ({ type: name, value })),
  errors: failure ? [{ errorCode: failure.code, errorMessage: failure.message }] : [],
});

function nodegroupRecord({ name, template, sizes, read, ...nodegroup }: Nodegroup) {
  const sample = sampleIn(read);
  const [clusterName, nodegroupName] = name.split('/');
  return {
    nodegroup: {
      clusterName,
      nodegroupName,
      nodegroupArn: nodegroup.arn,
      createdAt: writeTime(nodegroup.createdAt),
      modifiedAt: writeTime(nodegroup.modifiedAt),
      status: nodegroup.status,
      tags: nodegroup.tags,
      labels: nodegroup.labels,
      launchTemplate: template && { id: template.id, name: template.name, version: template.version },
      scalingConfig: sizes && { minSize: sizes.min, maxSize: sizes.max, desiredSize: sizes.desired },
      resources: { autoScalingGroups: nodegroup.groups.map((group) => ({ name: group })) },
      health: { issues: nodegroup.health },
    },
    updates: nodegroup.updates.map(updateRecord),
    listedAt: writeTime(nodegroup.listedAt),
    sample: sample && { total: sample.total, exactSince: iso(sample.exactSince) },
  };
}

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

function eventRecord(event: TrailEvent) {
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

export function toSnapshot(inventory: Inventory) {
  const { target, now, templates, nodegroups, groups, events, reads, gaps, notes } = inventory;
  const partialTemplates = templates.filter(({ read }) => lacksSome(read)).map(({ id }) => id);
  const lists = LIST_NAMES.map((name) => [SOURCES[name].savedKeys[0], inventory[name].flatMap(listSource(name).write)]);
  return {
    Account: target.account,
    Region: target.region,
    CapturedAt: iso(now),
    Snapshot: { format: SNAPSHOT_FORMAT, gaps, notes, reads, partialTemplates },
    LaunchTemplates: templates.map(templateRecord),
    LaunchTemplateVersions: templates.flatMap(versionRecords),
    Nodegroups: nodegroups.map(nodegroupRecord),
    AutoScalingGroups: groups.map(writeGroup),
    InstanceRefreshes: groups.flatMap(writeRefreshes),
    ...Object.fromEntries(lists),
    Events: events.map(eventRecord),
  };
}
