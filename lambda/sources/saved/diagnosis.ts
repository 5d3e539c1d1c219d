/** Says what a file is when it is not saved input. It never quotes the file, which may hold user data. */
import { isRecord } from '../../collections';
import { UserError } from '../../errors';
import { clip, inline, list } from '../../text';

/** Each command, with a mark that its output has in any format. The more particular come first. */
const COMMANDS: [mark: RegExp, command: string][] = [
  [/CloudTrailEvent|^EVENTS\t|LookupEvents/m, 'aws cloudtrail lookup-events'],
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
];
const LIKELIEST = 'aws ec2 describe-launch-template-versions --launch-template-id ID';

const SAMPLE_LENGTH = 20_000;

export function refusal(name: string, cause: string, text: string): UserError {
  const start = text.slice(0, SAMPLE_LENGTH);
  const command = COMMANDS.find(([mark]) => mark.test(start))?.[1] ?? LIKELIEST;
  return new UserError(
    `${name} ${cause}\nSave it again, with no --query, for example:\n  ${command} --output json > FILE`,
  );
}

export function whyNotJson(text: string, parserMessage: string): string {
  const start = text.slice(0, SAMPLE_LENGTH).trimStart();
  if (start === '') return 'is empty. The command that wrote it may have failed.';
  if (/^(aws: \[ERROR\]|An error occurred|Unable to locate credentials|usage: aws)/.test(start))
    return "holds the AWS CLI's error message, not its output.";
  if (/^[-+]{4,}/.test(start)) return "is the AWS CLI's table output, not JSON.";
  if (/^[A-Z]+(\t|\r?\n[A-Z]+\t)/.test(start)) return "is the AWS CLI's text output, not JSON.";
  if (/^(---\s+)?(- )?\w+:(\s|$)/.test(start)) return 'is YAML, not JSON.';
  if (start.includes('\0')) return 'is not text: it is packed, or UTF-16 without a byte-order mark.';
  if (!/^[[{]/.test(start)) return 'is not JSON.';
  const position = Number(parserMessage.match(/position (\d+)/)?.[1]);
  if (/end of JSON/.test(parserMessage) || position >= text.trimEnd().length)
    return 'is cut off: its JSON does not end.';
  const line = position ? ` on line ${text.slice(0, position).split('\n').length}` : '';
  return /after JSON/.test(parserMessage)
    ? `goes on after its JSON ends${line}. Save each command's output to a file of its own, with > and not >>.`
    : `is not valid JSON${line}.`;
}

export function whyNotInput(document: unknown): string {
  if (!isRecord(document))
    return `is a bare ${Array.isArray(document) ? 'array' : 'value'}, as --query prints, so nothing says what it holds.`;
  if ('findings' in document) return 'is a report from ltaudit, not saved input.';
  const keys = Object.keys(document).map((key) => clip(inline(key), 40));
  return keys.length > 0
    ? `is the output of another command: it has ${list(keys, 3)}, which no rule reads.`
    : 'holds an empty object.';
}
