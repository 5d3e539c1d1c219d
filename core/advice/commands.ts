/** Commands that can be pasted into a shell, and that act on the account and region which were read. */
import { join } from 'shlex';
import type { Target } from '../model/finding';

export interface Command {
  command: string;
  /** Where it has to run. Absent for a command that calls no AWS API. */
  target?: Target;
}

/** The flags with which ltaudit got its credentials. */
export interface Access {
  profile?: string;
  roleArn?: string;
}

export type Word = string | number;

/** Each word is quoted for the shell as needed, and the region is added where it is known. */
export const command = (target: Target, ...words: Word[]): Command => ({
  command: join([...words.map(String), ...(target.region === 'unknown' ? [] : ['--region', target.region])]),
  target,
});

/** A flag and its value. A value that starts with a dash would be taken for another flag, so it is attached. */
export const option = (flag: string, value: string): string[] =>
  value.startsWith('-') ? [`${flag}=${value}`] : [flag, value];

/** An AWS CLI command on one Auto Scaling group. */
export const onGroup = (target: Target, { name }: { name: string }, action: string, ...flags: Word[]): Command =>
  command(target, 'aws', 'autoscaling', action, ...option('--auto-scaling-group-name', name), ...flags);

/**
 * Adds the credentials that were used to a command. The AWS CLI has no flag for a role, and the profile that assumed
 * the role belongs to another account, so there an `aws` command gets neither.
 */
export function addAccess(line: string, { profile, roleArn }: Access): string {
  const isOwn = line.startsWith('ltaudit ');
  const takesProfile = isOwn || (line.startsWith('aws ') && !roleArn);
  const flags = [
    ...(profile && takesProfile ? option('--profile', profile) : []),
    ...(roleArn && isOwn ? ['--role-arn', roleArn] : []),
  ];
  return flags.length > 0 ? `${line} ${join(flags)}` : line;
}
