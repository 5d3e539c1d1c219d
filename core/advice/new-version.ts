/** AWS CLI commands that correct a template which no tool manages. */

import type { LaunchData } from '../launch/canonical';
import type { RiskySetting } from '../launch/risky-settings';
import type { Version } from '../launch/version';
import type { Template } from '../model/inventory';
import type { Context } from '../usage/context';
import { list } from '../util/text';
import { type Advice, command } from './steps';

/** The members of launch data that these commands write. */
interface Members {
  MetadataOptions?: LaunchData;
  NetworkInterfaces?: { AssociatePublicIpAddress?: boolean; Description?: string }[];
  BlockDeviceMappings?: { Ebs?: { SnapshotId?: string } }[];
}

/** A finding's texts are cut at 2,000 characters, and a command must never be. */
const LONGEST_DATA = 800;

const ec2 = ({ id }: Template, context: Context, action: string, ...rest: (string | number)[]) =>
  command(context.inventory.target, 'aws', 'ec2', action, '--launch-template-id', id, ...rest);

export const setDefault = (template: Template, { number }: Version, context: Context) =>
  ec2(template, context, 'modify-launch-template', '--default-version', number);

/**
 * Makes a version like `source`, with these members in place of its own. Where they are not known or too long, it is
 * said in words. A source's snapshots are not inherited, so its block devices are given again.
 */
export function deriveVersion(
  template: Template,
  source: Version,
  members: LaunchData | undefined,
  context: Context,
): Advice[] {
  const { BlockDeviceMappings }: Members = source.launch.data;
  const snapshots = (BlockDeviceMappings ?? []).flatMap(({ Ebs }) => Ebs?.SnapshotId || []);
  const data = members && JSON.stringify({ ...(snapshots.length > 0 && { BlockDeviceMappings }), ...members });
  const warning =
    snapshots.length > 0 &&
    `\`--source-version\` drops the snapshots of block devices (${list(snapshots, 3)}), so the new data must name them again.`;
  if (!data || data.length > LONGEST_DATA)
    return [
      `Write the new version with \`--source-version ${source.number}\`, which keeps the other settings.`,
      warning,
    ];
  return [
    warning,
    `To write it by hand, from version ${source.number}:`,
    ec2(
      template,
      context,
      'create-launch-template-version',
      '--source-version',
      source.number,
      '--launch-template-data',
      data,
    ),
  ];
}

/** The whole member that holds a risky setting, with the setting ended. */
export function securedMembers(rule: RiskySetting['rule'], { launch }: Version): LaunchData | undefined {
  const { MetadataOptions, NetworkInterfaces = [], BlockDeviceMappings = [] }: Members = launch.data;
  // `State` is a status, which a request may not hold.
  if (rule === 'imdsv1-allowed')
    return { MetadataOptions: { ...MetadataOptions, State: undefined, HttpTokens: 'required' } };
  if (rule === 'unencrypted-volume')
    return {
      BlockDeviceMappings: BlockDeviceMappings.map((device) =>
        device.Ebs ? { ...device, Ebs: { ...device.Ebs, Encrypted: true } } : device,
      ),
    };
  // Only a hash of each description is kept, and the command would write that in its place.
  if (NetworkInterfaces.some(({ Description }) => Description)) return undefined;
  return {
    NetworkInterfaces: NetworkInterfaces.map((card) =>
      card.AssociatePublicIpAddress ? { ...card, AssociatePublicIpAddress: false } : card,
    ),
  };
}
