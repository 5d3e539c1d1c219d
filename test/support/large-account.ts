/** The benchmark's account: thousands of healthy resources, five looping templates and one looping node group. */

import { uniq } from 'es-toolkit';
import { DAY, HOUR, iso, MINUTE } from '../../core/util/time';
import {
  AGENTS,
  account,
  activity,
  base64,
  computeEnvironment,
  every,
  fleet,
  fleetEvent,
  group,
  image,
  instances,
  keyPair,
  launchData,
  launchNeeds,
  NOW,
  nodegroup,
  nodegroupEvent,
  securityGroup,
  spotFleet,
  template,
  update,
  uuid,
  version,
  versionEvent,
  versionUpdate,
} from './records';
import { shortLives } from './troubles';

const CROSSPLANE = { by: 'crossplane', agent: AGENTS.crossplane };
const VERSION_QUOTA = 10_000;
const AT_QUOTA = [
  'Client.LaunchTemplateVersionLimitExceeded',
  'The launch template has reached its limit of versions.',
];

/** Where the loops stand among the templates by age and by name: away from both ends. */
const LOOP_PLACES = [0.3, 0.4, 0.5, 0.6, 0.7];
const LOOPING = /-sync$/;

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const numbered = (prefix: string, index: number) => `${prefix}-${String(index).padStart(4, '0')}`;

const hex = (seed: string) => uuid(seed).replaceAll('-', '').slice(0, 16);

/** A service has a security group of its own, and shares its team's images and, for one in three, a key pair. */
function healthyTemplate(name: string, index: number, created: number, count: number) {
  const team = numbered('team', Math.floor(index / 10));
  const writes = range(count).map((release) => ({
    at: created + release * 20 * DAY,
    data: launchData({
      ImageId: `ami-0${hex(`${team} ${release}`)}`,
      SecurityGroupIds: ['sg-01', `sg-0${hex(name)}`],
      ...(index % 3 === 0 && { KeyName: team }),
      UserData: base64(`#!/bin/sh\nexec /opt/start ${name} --release ${release + 1}\n`),
    }),
  }));
  return template(name, writes);
}

/** Every image, key pair and security group that these templates name. */
function namedBy(templates) {
  const data = templates.flatMap((one) => one.LaunchTemplateVersions.map((written) => written.LaunchTemplateData));
  const named = (member: string) => uniq(data.flatMap((one) => one[member] ?? []));
  return [
    named('ImageId').map((id) => image(id)),
    named('KeyName').map((name) => keyPair(name)),
    named('SecurityGroupIds').map((id) => securityGroup(id)),
  ];
}

/** Three instances and a launch every other day. One group in a hundred is scaling out, whenever it is looked at. */
function busyGroup(index: number, uses, now: number) {
  const name = numbered('fleet', index);
  const starting = index % 100 === 1 ? instances(1, uses, 'Pending') : [];
  const Instances = [...instances(3, uses), ...starting];
  return [
    group(name, { uses, at: now - 100 * DAY + index * HOUR, sizes: [1, 6, Instances.length], Instances }),
    every(2 * DAY, 20, now - index * MINUTE).map((at) => activity(name, at)),
  ];
}

/** Version 1 is as old as its neighbours, or the loops would be the newest templates. */
function loopingTemplate(name: string, created: number, times: number[], rotating: boolean) {
  const steps = range(200).map((step) => `/opt/setup ${name} --step ${step}\n`);
  const withHead = (head: string) =>
    launchData({ UserData: base64(`#!/bin/sh\n${head}${steps.join('')}`.slice(0, 4096)) });
  const same = withHead('');
  const data = (at: number) => (rotating ? withHead(joinCommand(name, at)) : same);
  return template(name, [
    { at: created, data: data(created) },
    ...times.map((at) => ({ at, data: data(at), by: CROSSPLANE.by })),
  ]);
}

function joinCommand(name: string, at: number) {
  const random = hex(`${name} ${at}`);
  return `kubeadm join 10.0.0.10:6443 --token ${random.slice(-6)}.${random}\n`;
}

/** Templates of 9,000 versions, each version with an image of its own and otherwise the same. */
export function rebuiltImages({ templates, tags = 1, now = NOW }) {
  const build = (name: string) => {
    const Tags = range(tags).map((index) => ({ Key: numbered('cost-allocation', index), Value: uuid(name + index) }));
    const shared = launchData({ TagSpecifications: [{ ResourceType: 'instance', Tags }] });
    return template(
      name,
      every(HOUR, 9000, now).map((at) => ({ at, data: { ...shared, ImageId: `ami-0${hex(`${name} ${at}`)}` } })),
    );
  };
  return { ...account(range(templates).map((index) => build(numbered('image', index)))), CapturedAt: iso(now) };
}

function repeatEvent({ clusterName, nodegroupName, launchTemplate }, at: number) {
  const request = { launchTemplate: { id: launchTemplate.id, version: '$Default' } };
  return nodegroupEvent('UpdateNodegroupVersion', `${clusterName}/${nodegroupName}`, at, { ...CROSSPLANE, request });
}

/**
 * `scale` multiplies the number of records of each kind. The loops stay five and one while their histories shrink, and
 * clusters keep 10 node groups of 10 updates, since scaling both factors would give a hundredth. With `rotating`, each
 * version of a loop has a new join token in its user data.
 */
export function largeAccount({ now = NOW, scale = 1, rotating = false } = {}) {
  const scaled = (count: number) => Math.max(1, Math.round(count * scale));
  const loops = new Set(LOOP_PLACES.map((place) => Math.floor(place * scaled(3000))));
  const healthy = [];
  const templates = range(scaled(3000)).map((index) => {
    const created = now - 600 * DAY + index * HOUR;
    const name = numbered('service', index);
    if (loops.has(index))
      return loopingTemplate(`${name}-sync`, created, every(MINUTE, scaled(9000) - 1, now), rotating);
    const count = (healthy.length % 5) + 1;
    healthy.push([name, count]);
    return healthyTemplate(name, index, created, count);
  });
  // A prime stride spreads the groups over templates of every age and length.
  const used = (index: number) => healthy[(index * 7) % healthy.length];

  const loopingGroup = Math.floor(scaled(20) / 2) * 10 + 4;
  const nodegroups = range(scaled(20) * 10).map((index) => {
    const name = `${numbered('cluster', Math.floor(index / 10))}/pool-${index % 10}`;
    const shared = {
      at: now - 200 * DAY + index * HOUR,
      scalingConfig: { minSize: 1, maxSize: 12, desiredSize: 11 },
      resources: { autoScalingGroups: [] },
    };
    if (index === loopingGroup) {
      const uses = [used(index)[0], 1];
      const updates = every(MINUTE, scaled(20_000), now).map((at) => versionUpdate(at, ...uses));
      return nodegroup(`${name}-sync`, { ...shared, uses, updates });
    }
    const updates = every(9 * DAY, 10, now - DAY - index * HOUR).map((at, step) =>
      update(at, { DesiredSize: step + 2 }, { type: 'ConfigUpdate' }),
    );
    return nodegroup(name, { ...shared, uses: used(index), updates });
  });

  const groups = range(scaled(500)).map((index) => busyGroup(index, used(nodegroups.length + index), now));
  const otherUsers = range(scaled(20)).map((index) => {
    const uses = (kind: number) => ({ uses: used(nodegroups.length + groups.length + index * 3 + kind) });
    return [
      fleet(`fleet-${uuid(String(index))}`, uses(0)),
      spotFleet(`sfr-${uuid(String(index))}`, uses(1)),
      computeEnvironment(numbered('batch', index), uses(2)),
    ];
  });

  const times = every(MINUTE, scaled(DAY / MINUTE), now);
  const events = [...loops].map((index) =>
    templates[index].LaunchTemplateVersions.slice(-times.length).map((written) =>
      versionEvent(written.LaunchTemplateName, written.VersionNumber, Date.parse(written.CreateTime), CROSSPLANE),
    ),
  );
  const repeats = times.map((at) => repeatEvent(nodegroups[loopingGroup].Nodegroups[0].nodegroup, at));
  const users = [nodegroups, groups, otherUsers];
  return { ...account(templates, namedBy(templates), users, events, repeats), CapturedAt: iso(now) };
}

function advanceTemplate(large, described, times: number[]) {
  const name = described.LaunchTemplateName;
  const history = large.LaunchTemplateVersions.filter(({ LaunchTemplateName }) => LaunchTemplateName === name);
  const data = history.at(-1).LaunchTemplateData;
  for (const [index, at] of times.entries()) {
    const full = history.length + index >= VERSION_QUOTA;
    const number = full ? 0 : ++described.LatestVersionNumber;
    if (!full) large.LaunchTemplateVersions.push(version(name, { number, at, data, by: CROSSPLANE.by }));
    large.Events.push(...versionEvent(name, number, at, { ...CROSSPLANE, error: full ? AT_QUOTA : undefined }).Events);
  }
}

function advanceNodegroup(large, { nodegroup: described, updates }, times: number[]) {
  for (const at of times) {
    updates.push(versionUpdate(at, described.launchTemplate.name, described.launchTemplate.version));
    described.modifiedAt = iso(at);
    large.Events.push(...repeatEvent(described, at).Events);
  }
}

/** Moves the loops on to `now`, in place. At 10,000 versions a template's writes fail, as they do in AWS. */
export function advance(large, now: number) {
  const looping = large.Nodegroups.find(({ nodegroup: { nodegroupName } }) => LOOPING.test(nodegroupName));
  // All the loops keep the same beat, and only this one never stops.
  const lastBeat = Date.parse(looping.nodegroup.modifiedAt);
  const times = range(Math.floor((now - lastBeat) / MINUTE)).map((index) => lastBeat + (index + 1) * MINUTE);
  for (const described of large.LaunchTemplates) {
    if (LOOPING.test(described.LaunchTemplateName)) advanceTemplate(large, described, times);
  }
  advanceNodegroup(large, looping, times);
  large.CapturedAt = iso(now);
  return large;
}

/** A healthy region, up to `end`: Karpenter launches 50,000 fleets a day, and 100 groups each replace an instance every 10 minutes. */
export function busyRegion(end: number) {
  const sinceYesterday = (gap: number) => every(gap, Math.floor((end - NOW + DAY) / gap), end).map(Math.round);
  const uses = ['nodes', 1];
  const groups = range(100).map((index) => {
    const name = numbered('busy', index);
    const ends = sinceYesterday(10 * MINUTE).map((at) => at - index * 1000);
    return [
      group(name, { uses, sizes: [1, 50, 20], Instances: instances(index % 10 === 0 ? 19 : 20, uses) }),
      shortLives(name, ends, 'a difference between desired and actual capacity', 25 * MINUTE),
    ];
  });
  const fleets = sinceYesterday(DAY / 50_000).map((at) => fleetEvent(at));
  return account(template('nodes'), launchNeeds(), groups, fleets);
}
