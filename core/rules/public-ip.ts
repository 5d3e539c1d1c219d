import { settingRule } from './setting-check';

export const publicIp = settingRule({
  id: 'public-ip',
  on: 'template',
  severities: 'medium; low when only an unused default version still has the setting',
  summary: 'A version in use asks for a public address.',
  means:
    'A version in use sets `AssociatePublicIpAddress: true`, so each of its instances gets a public address, whatever the subnet says.',
  matters: 'Only the security groups then stand between each instance and the internet.',
  confirm: [
    "aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --versions VERSION --query 'LaunchTemplateVersions[].LaunchTemplateData.NetworkInterfaces'",
  ],
  fix: 'Make a version with `AssociatePublicIpAddress` set to `false`, and move the groups to it. The instances then need a NAT gateway or VPC endpoints to reach out, and a load balancer or Session Manager to be reached.',
});
