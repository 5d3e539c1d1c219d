import { HOP_LIMIT } from '../advice/new-version';
import { settingRule } from './setting-check';

export const imdsv1Allowed = settingRule({
  id: 'imdsv1-allowed',
  on: 'template',
  severities:
    'medium; low when only an unused default version still has the setting; info when the version does not set it',
  summary: 'A version in use allows IMDSv1.',
  means:
    'A version in use sets `HttpTokens: optional`, so its instances answer metadata requests that carry no session token. If it does not set `HttpTokens` at all, the account and the image decide, and the finding is info. A version is in use when a group, fleet or compute environment launches from it, or it is the default of a template that none of them names.',
  matters: 'An attacker who can make the instance fetch a URL can then read the credentials of its role.',
  confirm: [
    "aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --versions VERSION --query 'LaunchTemplateVersions[].LaunchTemplateData.MetadataOptions'",
  ],
  fix: `Make a version with \`MetadataOptions.HttpTokens\` set to \`required\`, and move the groups to it. ${HOP_LIMIT}`,
});
