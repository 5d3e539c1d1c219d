/** What is known about the attributes of `aws_launch_template`. scripts/terraform-schema.ts generates the lists of names. */
import { words } from '../../../core/changes/model';
import schema from './schema.json';

/** At the top level, these describe the template and are in none of its versions. */
export const NOT_VERSIONED = new Set(
  words('arn id name name_prefix region tags tags_all default_version latest_version update_default_version'),
);

/** Blocks that may be repeated. */
export const LISTS = new Set(schema.repeatedBlocks);

/** Blocks that a plan writes as a list of one. */
const BLOCKS = new Set(schema.singleBlocks);

export const isBlock = (name: unknown): boolean => LISTS.has(String(name)) || BLOCKS.has(String(name));

/** Written "true", "false", or "" for unset, which is not false. */
export const TEXT_BOOLEANS = new Set(
  words(
    'ebs_optimized encrypted delete_on_termination associate_public_ip_address associate_carrier_ip_address primary_ipv6',
  ),
);

/** What the provider sends for these when their block has other members and they are not set. */
export const ALWAYS_SENT = new Map<string, false | 0>([
  ['device_index', 0],
  ['network_card_index', 0],
  ['enabled', false],
  ['configured', false],
  ['ena_srd_enabled', false],
  ['ena_srd_udp_enabled', false],
  ['enable_resource_name_dns_a_record', false],
  ['enable_resource_name_dns_aaaa_record', false],
]);

/** The provider computes these, so in a new template they are unknown when they are not set. */
export const COMPUTED = new Set([...schema.computed.filter((name) => !NOT_VERSIONED.has(name)), 'metadata_options']);

/** Lists of text that EC2 takes as lists of objects, with the member that holds the text. */
export const WRAPPED = new Map([
  ['ipv4_addresses', 'PrivateIpAddress'],
  ['private_ip_addresses', 'PrivateIpAddress'],
  ['ipv6_addresses', 'Ipv6Address'],
  ['ipv4_prefixes', 'Ipv4Prefix'],
  ['ipv6_prefixes', 'Ipv6Prefix'],
]);

const RENAMED = new Map([
  ['vpc_security_group_ids', 'SecurityGroupIds'],
  ['security_group_names', 'SecurityGroups'],
  ['security_groups', 'Groups'],
  ['license_specification', 'LicenseSpecifications'],
  ['ipv4_addresses', 'PrivateIpAddresses'],
  ['ipv4_address_count', 'SecondaryPrivateIpAddressCount'],
  ['vcpu_count', 'VCpuCount'],
  ['memory_mib', 'MemoryMiB'],
  ['accelerator_total_memory_mib', 'AcceleratorTotalMemoryMiB'],
  ['memory_gib_per_vcpu', 'MemoryGiBPerVCpu'],
  ['total_local_storage_gb', 'TotalLocalStorageGB'],
  ['enable_resource_name_dns_aaaa_record', 'EnableResourceNameDnsAAAARecord'],
]);

const pascalCase = (name: string): string => name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());

/** EC2's name for each attribute that is known. */
export const EC2_NAMES = new Map(
  [...LISTS, ...BLOCKS, ...schema.attributes].map((name) => [name, RENAMED.get(name) ?? pascalCase(name)]),
);

const PROVIDER_NAMES = new Map([...EC2_NAMES].map(([name, ec2Name]) => [ec2Name, name]));

export const providerName = (ec2Name: string): string => PROVIDER_NAMES.get(ec2Name) ?? ec2Name;
