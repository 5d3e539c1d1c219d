/** Says what a file is when it is not saved input. It never quotes the file, which may hold user data. */
import { isRecord } from '../../core/util/collections';
import { UserError } from '../../core/util/errors';
import { clip, list, toSafeLine } from '../../core/util/text';

const VERSIONS = 'aws ec2 describe-launch-template-versions --launch-template-id ID';

/** Each command, with a mark that its output has in any format. The more particular come first. */
const COMMANDS: [mark: RegExp, command: string][] = [
  [/CloudTrailEvent|^EVENTS\t|LookupEvents/m, 'aws cloudtrail lookup-events'],
  [
    /aws:ec2launchtemplate:/,
    'aws ec2 describe-tags --filters Name=key,Values=aws:ec2launchtemplate:id,aws:ec2launchtemplate:version',
  ],
  [/ActivityId|^ACTIVITIES\t/m, 'aws autoscaling describe-scaling-activities'],
  [/SpotFleetRequest/i, 'aws ec2 describe-spot-fleet-requests'],
  [/FleetId|^FLEETS\t/m, 'aws ec2 describe-fleets'],
  [/computeEnvironment/i, 'aws batch describe-compute-environments'],
  [/InstanceRefresh/i, 'aws autoscaling describe-instance-refreshes --auto-scaling-group-name GROUP'],
  [
    /nodegroupName|^NODEGROUPS?\t|DescribeNodegroup|"(nodegroups|clusters?)"/m,
    'aws eks describe-nodegroup --cluster-name CLUSTER --nodegroup-name GROUP',
  ],
  [/AutoScalingGroup/i, 'aws autoscaling describe-auto-scaling-groups'],
  [
    /updateIds|VersionUpdate|ConfigUpdate/i,
    'aws eks describe-update --name CLUSTER --nodegroup-name GROUP --update-id ID',
  ],
  [/LatestVersionNumber|^LAUNCHTEMPLATES\t|DescribeLaunchTemplates\b/m, 'aws ec2 describe-launch-templates'],
  [/LaunchTemplateVersions|LaunchTemplateData/i, VERSIONS],
  [/"Images"|^IMAGES\t|^Images:|ImageLocation/m, 'aws ec2 describe-images --image-ids ID'],
  [/KeyPair/i, 'aws ec2 describe-key-pairs'],
  [/"SecurityGroups"|^SECURITYGROUPS\t|IpPermissions/m, 'aws ec2 describe-security-groups'],
];

const SAMPLE_LENGTH = 20_000;

/** A file that is about something else. In a folder it is left out, where broken input stops the scan. */
export class Unrelated extends UserError {}

const likelyCommand = (text: string): string | undefined =>
  COMMANDS.find(([mark]) => mark.test(text.slice(0, SAMPLE_LENGTH)))?.[1];

export function refusal(name: string, cause: string, text: string, Kind = UserError): UserError {
  const command = likelyCommand(text) ?? VERSIONS;
  return new Kind(`${name} ${cause}\nSave it again, with no --query, for example:\n  ${command} --output json > FILE`);
}

export function notJson(name: string, text: string, parserMessage: string): UserError {
  const wasMeantAsInput = /\.json$/i.test(name) || likelyCommand(text);
  return refusal(name, whyNotJson(text, parserMessage), text, wasMeantAsInput ? UserError : Unrelated);
}

function whyNotJson(text: string, parserMessage: string): string {
  const start = text.slice(0, SAMPLE_LENGTH).trimStart();
  if (start === '') return 'is empty. The command that wrote it may have failed.';
  if (/^(aws: \[ERROR\]|An error occurred|Unable to locate credentials|usage: aws)/.test(start))
    return "holds the AWS CLI's error message, not its output.";
  if (/^[-+]{4,}/.test(start)) return "is the AWS CLI's table output, not JSON.";
  if (/^[A-Z]+(\t|\r?\n[A-Z]+\t)/.test(start)) return "is the AWS CLI's text output, not JSON.";
  if (/^(---\s+)?(- )?\w+:(\s|$)/.test(start)) return 'is YAML, not JSON.';
  if (start.includes('\0')) return 'is not text: it is packed, or UTF-16 without a byte-order mark.';
  if (start.startsWith('```')) return 'starts with a Markdown fence. Remove the lines around the JSON.';
  if (!/^[[{]/.test(start)) return 'is not JSON.';
  const position = Number(parserMessage.match(/position (\d+)/)?.[1]);
  if (/end of JSON/.test(parserMessage) || position >= text.trimEnd().length)
    return 'is cut off: its JSON does not end.';
  const line = position ? ` on line ${text.slice(0, position).split('\n').length}` : '';
  return /after JSON/.test(parserMessage)
    ? `has more text after its JSON ends${line}. Save each command's output to a file of its own, with > and not >>.`
    : `is not valid JSON${line}.`;
}

/** Members of the records themselves, which are at the top only once --query has taken their wrapping off. */
const RECORD_KEYS = ['LaunchTemplateId', 'nodegroupName', 'params', 'AutoScalingGroupName', 'CloudTrailEvent'];

export function notInput(name: string, text: string, document: unknown): UserError {
  if (!isRecord(document) || RECORD_KEYS.some((key) => key in document)) {
    const shape = Array.isArray(document) ? 'array' : isRecord(document) ? 'record' : 'value';
    return refusal(name, `is a bare ${shape}, as --query prints, without the key that says what it holds.`, text);
  }
  if ('schemaVersion' in document)
    return new Unrelated(`${name} is a report from ltaudit, not saved input. \`ltaudit snapshot\` saves an account.`);
  const keys = Object.keys(document).map((key) => clip(toSafeLine(key), 40));
  const cause =
    keys.length > 0
      ? `is the output of another command: it has ${list(keys, 3)}, which no rule reads.`
      : 'holds an empty object.';
  return refusal(name, cause, text, Unrelated);
}
