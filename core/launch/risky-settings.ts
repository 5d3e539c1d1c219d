import type { Content, LaunchData } from '../model/version';

/** The members of launch data that the security rules read, and that their fixes write. */
export interface SecurityMembers {
  MetadataOptions?: { HttpEndpoint?: string; HttpTokens?: string; State?: string };
  NetworkInterfaces?: { AssociatePublicIpAddress?: boolean; DeviceIndex?: number; Ipv6Addresses?: LaunchData[] }[];
  BlockDeviceMappings?: {
    DeviceName?: string;
    NoDevice?: string;
    Ebs?: { Encrypted?: boolean; SnapshotId?: string };
  }[];
}

export interface RiskySetting {
  rule: 'imdsv1-allowed' | 'public-ip' | 'unencrypted-volume';
  /** `info` where the setting is left to inherit. */
  severity: 'medium' | 'info';
  /** The fields of this launch data that have the setting. */
  fields(data: LaunchData): string[];
  /** Ends the sentence "Version 3 …". */
  says: string;
}

const tokensAre =
  (wanted: string) =>
  ({ MetadataOptions: options }: SecurityMembers) =>
    options?.HttpEndpoint !== 'disabled' && (options?.HttpTokens ?? '') === wanted
      ? ['MetadataOptions.HttpTokens']
      : [];

const publicAddresses = ({ NetworkInterfaces }: SecurityMembers) =>
  (NetworkInterfaces ?? [])
    .filter(({ AssociatePublicIpAddress }) => AssociatePublicIpAddress === true)
    .map(({ DeviceIndex = 0 }) => `NetworkInterfaces[${DeviceIndex}].AssociatePublicIpAddress`);

const encryptedIs =
  (wanted: false | undefined) =>
  ({ BlockDeviceMappings }: SecurityMembers) =>
    (BlockDeviceMappings ?? [])
      .filter(({ Ebs, NoDevice }) => Ebs && typeof NoDevice !== 'string' && (Ebs.Encrypted ?? undefined) === wanted)
      .map(({ DeviceName }) => `BlockDeviceMappings[${DeviceName}].Ebs.Encrypted`);

/** Within a rule, the most severe comes first. */
export const RISKY_SETTINGS: readonly RiskySetting[] = [
  { rule: 'imdsv1-allowed', severity: 'medium', fields: tokensAre('optional'), says: 'allows IMDSv1' },
  {
    rule: 'imdsv1-allowed',
    severity: 'info',
    fields: tokensAre(''),
    says: 'leaves IMDSv1 to the defaults of the account and the image',
  },
  { rule: 'public-ip', severity: 'medium', fields: publicAddresses, says: 'asks for a public address' },
  {
    rule: 'unencrypted-volume',
    severity: 'medium',
    fields: encryptedIs(false),
    says: 'asks for an unencrypted volume',
  },
  {
    rule: 'unencrypted-volume',
    severity: 'info',
    fields: encryptedIs(undefined),
    says: "leaves a volume's encryption to the account and the snapshot",
  },
];

export const riskySettingsOf = ({ launch }: Content): RiskySetting[] =>
  RISKY_SETTINGS.filter(({ fields }) => fields(launch.data).length > 0);
