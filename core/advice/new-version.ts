/** The one corrected version that all the findings on a template share, and how to bring it into use. */

import { omit, uniq } from 'es-toolkit';
import { type Drop, recentDrop } from '../history/dropped-settings';
import { isRancherTemplate } from '../history/template-history';
import { canonical } from '../launch/canonical';
import { type RiskySetting, riskySettingsOf, type SecurityMembers } from '../launch/risky-settings';
import { atLeast } from '../model/finding';
import type { Template } from '../model/inventory';
import { templateResource } from '../model/resources';
import type { LaunchData, Version } from '../model/version';
import type { Context } from '../usage/context';
import { versionsInUse } from '../usage/in-use';
import { holdsSecret } from '../usage/stored-versions';
import { list } from '../util/text';
import { objectionTo, regressions } from './drawbacks';
import { bringIntoUse, follows, namesOf, onTemplate } from './moves';
import type { Advice } from './steps';

export const HOP_LIMIT = 'Containers that use the instance role need a hop limit of 2.';

/** A finding's texts are cut at 2,000 characters, and a command must never be. */
const LONGEST_DATA = 1500;

interface Correction {
  /** Ends the sentence "Write one new version that …". */
  does: string;
  caution?: string;
  /** The whole member that holds the setting, since AWS does not say whether a part would be merged. */
  members(data: SecurityMembers): SecurityMembers;
}

/** `State` and `IsPrimaryIpv6` exist only in responses, and a request that holds them is refused. */
const CORRECTIONS: Record<RiskySetting['rule'], Correction> = {
  'imdsv1-allowed': {
    does: 'requires IMDSv2',
    caution: HOP_LIMIT,
    members: ({ MetadataOptions = {} }) => ({
      MetadataOptions: { ...omit(MetadataOptions, ['State']), HttpTokens: 'required' },
    }),
  },
  'public-ip': {
    does: 'asks for no public address',
    caution: 'Without a public address, instances need a NAT gateway or VPC endpoints to reach out.',
    members: ({ NetworkInterfaces = [] }) => ({
      NetworkInterfaces: NetworkInterfaces.map((card) => ({
        ...card,
        ...(card.AssociatePublicIpAddress && { AssociatePublicIpAddress: false }),
        Ipv6Addresses: card.Ipv6Addresses?.map((address) => omit(address, ['IsPrimaryIpv6'])),
      })),
    }),
  },
  'unencrypted-volume': {
    does: 'encrypts its volumes',
    members: ({ BlockDeviceMappings = [] }) => ({
      BlockDeviceMappings: BlockDeviceMappings.map((device) =>
        device.Ebs ? { ...device, Ebs: { ...device.Ebs, Encrypted: true } } : device,
      ),
    }),
  },
};

interface Editing {
  /** How to make the edit, in the terms of the tool that writes the template. */
  edit: Advice;
  /** No tool manages the template. One that does would write over a version made with the AWS CLI. */
  isByHand: boolean;
}

/** A version in use, with what is reported about it. */
interface Faulty {
  template: Template;
  version: Version;
  settings: RiskySetting[];
  drop?: Drop;
}

const reportedSettings = (version: Version, template: Template, context: Context): RiskySetting[] =>
  riskySettingsOf(version).filter(({ rule }) => context.reports(rule, templateResource(template)));

function describeFaults(version: Version, template: Template, context: Context): Faulty {
  const drop = recentDrop(version, template, context);
  return {
    template,
    version,
    settings: reportedSettings(version, template, context),
    drop: drop && context.reports('settings-dropped', templateResource(template)) ? drop : undefined,
  };
}

const isSerious = ({ severity }: RiskySetting): boolean => severity !== 'info';

/** The latest version, where it is newer than this one and has neither the setting nor a worse one of the same rule. */
export function endedBy(setting: RiskySetting, version: Version, template: Template, context: Context) {
  const latest = context.resolve(template, '$Latest');
  if (!latest || latest.number <= version.number || isRancherTemplate(template)) return undefined;
  const remains = ({ rule, severity }: RiskySetting) => rule === setting.rule && atLeast(severity, setting.severity);
  return riskySettingsOf(latest).some(remains) ? undefined : latest;
}

/** What an edit that dropped settings meant to set. Unknown when it holds user data or tag values, which are not kept. */
function intendedMembers({ launch, userData }: Version): LaunchData | undefined {
  const data = canonical(launch.data);
  const members = Object.entries(launch.data).filter(([name]) => name !== 'Operator');
  const isPlain = !userData && members.every(([name, value]) => typeof value !== 'object' || !(name in data));
  const plain = members.filter(([, value]) => typeof value !== 'object');
  return isPlain && plain.length > 0 ? Object.fromEntries(plain) : undefined;
}

/** Why no command can write these members on top of `source`, if none can. */
function reasonForNoCommand(
  { template, version }: Faulty,
  source: Version,
  members: SecurityMembers,
  context: Context,
) {
  if (holdsSecret(source) && context.reports('user-data-secret', templateResource(template)))
    return `Give it new \`UserData\` as well, or it inherits the credential in version ${source.number}.`;
  const json = JSON.stringify(members);
  // Of a description only a hash is kept, and of a credential only a mask. The command would write those in their place.
  if (json.length > LONGEST_DATA || /"Description":"[^"]|\[masked /.test(json))
    return `Copy ${list(Object.keys(members))} from version ${source.number}, since ltaudit cannot print them whole.`;
  const corrected = { ...source, launch: { ...source.launch, data: { ...source.launch.data, ...members } } };
  const worse = source === version ? [] : regressions({ template, from: version, to: corrected }, context);
  if (worse.length > 0) return `Correct this as well: version ${source.number} ${list(worse)}.`;
  const others = context.usesOf(template).filter((use) => follows(use, '$Latest'));
  if (others.length > 0 && context.numberOf(template, '$Latest') !== version.number)
    return `First pin ${namesOf(others)} to a version number: through \`$Latest\`, any new version takes effect there too.`;
  return undefined;
}

function writeVersion(faulty: Faulty, context: Context): Advice {
  const { template, version, drop } = faulty;
  const source = drop?.before ?? version;
  const data: SecurityMembers = source.launch.data;
  const corrections = uniq(reportedSettings(source, template, context).map(({ rule }) => CORRECTIONS[rule]));
  const intended = drop ? intendedMembers(version) : {};
  const snapshots = (data.BlockDeviceMappings ?? []).flatMap(({ Ebs }) => Ebs?.SnapshotId || []);
  const members: SecurityMembers = Object.assign(
    snapshots.length > 0 ? { BlockDeviceMappings: data.BlockDeviceMappings } : {},
    intended,
    ...corrections.map((correction) => correction.members(data)),
  );
  const does = [...(drop ? [`has the edit of version ${version.number}`] : []), ...corrections.map(({ does }) => does)];
  const cautions = [
    corrections.map(({ caution }) => caution),
    snapshots.length > 0 &&
      `\`--source-version\` drops the snapshots of block devices (${list(snapshots, 3)}), so the new data must name them again.`,
  ];
  const obstacle = reasonForNoCommand(faulty, source, members, context);
  if (obstacle || !intended)
    return [
      `Write one new version with \`--source-version ${source.number}\` that ${list(does)}.`,
      obstacle,
      cautions,
      `Then move the default, and whatever uses version ${version.number}, to it.`,
    ];
  const next = Math.max(template.latestVersion ?? 0, template.versions.at(-1)?.number ?? 0) + 1;
  const flags = ['--source-version', source.number, '--launch-template-data', JSON.stringify(members)];
  return [
    cautions,
    `Write one new version that ${list(does)}, and is otherwise like version ${source.number}:`,
    onTemplate(template, context, 'create-launch-template-version', ...flags),
    `That should create version ${next}; if it prints another number, use that one instead.`,
    bringIntoUse({ template, from: version, number: next, isByHand: true }, context),
  ];
}

/** Moves to the latest version where that has already made the corrections and is safe, and otherwise writes a new one. */
function correct(faulty: Faulty, { isByHand, edit }: Editing, context: Context): Advice {
  const { template, version, settings, drop } = faulty;
  const pressing = settings.some(isSerious) ? settings.filter(isSerious) : settings;
  const [latest, ...others] = pressing.map((setting) => endedBy(setting, version, template, context));
  const write = () => [edit, isByHand && writeVersion(faulty, context)];
  if (drop || !latest || !others.every(Boolean)) return write();
  const objection = objectionTo({ template, from: version, to: latest }, context);
  if (objection) return [`Do not switch to the latest version. ${objection}`, write()];
  return [
    `Version ${latest.number} no longer ${pressing.map(({ says }) => says).join(' or ')}.`,
    pressing.map(({ rule }) => CORRECTIONS[rule].caution),
    'Check what else it changes.',
    bringIntoUse({ template, from: version, number: latest.number, isByHand }, context),
  ];
}

/**
 * The steps that correct this version in use. They are the same for every finding on it, so that no command undoes
 * another. Where several versions in use need correcting, one goes first, since each new version shifts `$Latest`.
 */
export function correctVersion(version: Version, template: Template, editing: Editing, context: Context): Advice {
  const all = versionsInUse(template, context).map((inUse) => describeFaults(inUse.version, template, context));
  const first =
    all.findLast(({ drop, settings }) => drop || settings.some(isSerious)) ??
    all.findLast(({ settings }) => settings.length > 0);
  if (first?.version === version) return correct(first, editing, context);
  if (!first || !editing.isByHand) return editing.edit;
  return [
    editing.edit,
    `Version ${first.version.number} is in use too. Correct that one first, and the next scan prints the commands for version ${version.number}.`,
  ];
}
