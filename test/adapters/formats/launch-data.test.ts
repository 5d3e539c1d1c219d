import { UNKNOWN } from '../../../adapters/formats/terraform/entries';
import { spell, toLaunchData } from '../../../adapters/formats/terraform/launch-data';

test.each([
  [
    { vpc_security_group_ids: ['sg-1'], security_group_names: ['a'] },
    { SecurityGroupIds: ['sg-1'], SecurityGroups: ['a'] },
  ],
  [{ key_name: '', disable_api_stop: false, ebs_optimized: '', placement: [], kernel_id: null }, {}],
  [
    { ebs_optimized: 'false', monitoring: [{ enabled: true }] },
    { EbsOptimized: false, Monitoring: { Enabled: true } },
  ],
  [
    { tag_specifications: [{ resource_type: 'instance', tags: { Empty: '' } }] },
    { TagSpecifications: [{ ResourceType: 'instance', Tags: [{ Key: 'Empty', Value: '' }] }] },
  ],
  [
    {
      instance_requirements: [{ vcpu_count: [{ min: 2, max: 0 }], memory_gib_per_vcpu: [{ min: 1 }], memory_mib: [] }],
    },
    { InstanceRequirements: { VCpuCount: { Min: 2 }, MemoryGiBPerVCpu: { Min: 1 } } },
  ],
  [
    {
      network_interfaces: [
        { device_index: null, private_ip_address: 'a', ipv4_addresses: ['a'], ipv6_prefixes: ['b'] },
      ],
    },
    {
      NetworkInterfaces: [
        {
          DeviceIndex: 0,
          PrivateIpAddress: 'a',
          PrivateIpAddresses: [{ Primary: true, PrivateIpAddress: 'a' }],
          Ipv6Prefixes: [{ Ipv6Prefix: 'b' }],
        },
      ],
    },
  ],
  [
    { instance_type: 'trn1.2xlarge', credit_specification: [{ cpu_credits: 'standard' }] },
    { InstanceType: 'trn1.2xlarge' },
  ],
  [
    { instance_type: 't4g.nano', credit_specification: [{ cpu_credits: 'standard' }] },
    { InstanceType: 't4g.nano', CreditSpecification: { CpuCredits: 'standard' } },
  ],
])('%j is sent as %j', (attributes, data) => {
  expect(toLaunchData(attributes).data).toEqual(data);
});

test('an unknown is named as a difference is, and both lead back to the attribute', () => {
  const attributes = {
    block_device_mappings: [{ device_name: 'a' }, { device_name: '/dev/x.y', ebs: [{ iops: UNKNOWN }] }],
  };
  const [field] = toLaunchData(attributes).unknown;
  expect(field).toBe('BlockDeviceMappings[/dev/x.y].Ebs.Iops');
  expect(spell(field, { after: attributes, isSensitive: () => false })).toMatchObject({
    name: 'block_device_mappings[/dev/x.y].ebs.iops',
    path: ['block_device_mappings', 1, 'ebs', 0, 'iops'],
  });
});
