/** What is known about the attributes of `aws_launch_template`, as of AWS provider 6.46. */

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** At the top level, these describe the template and are in none of its versions. */
export const NOT_VERSIONED = words(
  'arn id name name_prefix region tags tags_all default_version latest_version update_default_version',
);

/** Blocks that may be repeated. */
export const LISTS = words(
  'block_device_mappings license_specification network_interfaces secondary_interfaces tag_specifications',
);

/** Blocks that a plan writes as a list of one. */
const BLOCKS = words(`
  capacity_reservation_specification capacity_reservation_target cpu_options credit_specification ebs enclave_options
  hibernation_options iam_instance_profile instance_market_options spot_options maintenance_options metadata_options
  monitoring network_performance_options placement private_dns_name_options connection_tracking_specification
  ena_srd_specification ena_srd_udp_specification instance_requirements accelerator_count accelerator_total_memory_mib
  baseline_ebs_bandwidth_mbps memory_gib_per_vcpu memory_mib network_bandwidth_gbps network_interface_count
  total_local_storage_gb vcpu_count`);

export const isBlock = (name: unknown): boolean => LISTS.has(String(name)) || BLOCKS.has(String(name));

/** Written "true", "false", or "" for unset, which is not false. */
export const TEXT_BOOLEANS = words(
  'ebs_optimized encrypted delete_on_termination associate_public_ip_address associate_carrier_ip_address primary_ipv6',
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
export const COMPUTED = words(`
  metadata_options http_endpoint http_protocol_ipv6 http_put_response_hop_limit http_tokens instance_metadata_tags
  iops throughput volume_initialization_rate volume_size volume_type valid_until`);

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

const PLAIN = words(`
  disable_api_stop disable_api_termination image_id instance_initiated_shutdown_behavior instance_type kernel_id
  key_name ram_disk_id user_data device_name no_device virtual_name kms_key_id snapshot_id
  capacity_reservation_preference capacity_reservation_id capacity_reservation_resource_group_arn amd_sev_snp core_count
  nested_virtualization threads_per_core cpu_credits arn name market_type block_duration_minutes
  instance_interruption_behavior max_price spot_instance_type accelerator_manufacturers accelerator_names
  accelerator_types allowed_instance_types bare_metal burstable_performance cpu_manufacturers excluded_instance_types
  instance_generations local_storage local_storage_types max_spot_price_as_percentage_of_optimal_on_demand_price
  on_demand_max_price_percentage_over_lowest_price require_hibernate_support spot_max_price_percentage_over_lowest_price
  min max license_configuration_arn auto_recovery description interface_type ipv4_prefix_count ipv6_address_count
  ipv6_prefix_count network_interface_id private_ip_address subnet_id tcp_established_timeout udp_stream_timeout
  udp_timeout bandwidth_weighting affinity availability_zone group_id group_name host_id host_resource_group_arn
  partition_number spread_domain tenancy hostname_type private_ip_address_count secondary_subnet_id resource_type tags`);

const pascalCase = (name: string): string => name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());

/** EC2's name for each attribute that is known. */
export const EC2_NAMES = new Map(
  [LISTS, BLOCKS, TEXT_BOOLEANS, COMPUTED, PLAIN, ALWAYS_SENT.keys(), WRAPPED.keys(), RENAMED.keys()]
    .flatMap((names) => [...names])
    .map((name) => [name, RENAMED.get(name) ?? pascalCase(name)]),
);

export const PROVIDER_NAMES = new Map([...EC2_NAMES].map(([name, ec2Name]) => [ec2Name, name]));
