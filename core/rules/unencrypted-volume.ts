import { settingRule } from './setting-check';

export const unencryptedVolume = settingRule({
  id: 'unencrypted-volume',
  on: 'template',
  severities:
    'medium; low when only an unused default version still has the setting; info when the version does not set it',
  summary: 'A version in use asks for an unencrypted volume.',
  means:
    "A version in use sets `Encrypted: false` on a disk. If it does not set `Encrypted` at all, the account and the disk's snapshot decide, and the finding is info.",
  matters: 'Unless the account encrypts by default, the volume and every snapshot of it hold their data in the clear.',
  confirm: [
    "aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --versions VERSION --query 'LaunchTemplateVersions[].LaunchTemplateData.BlockDeviceMappings'",
    'aws ec2 get-ebs-encryption-by-default',
  ],
  fix: 'Make a version with `Ebs.Encrypted` set to `true` on every volume, and move the groups to it.',
});
