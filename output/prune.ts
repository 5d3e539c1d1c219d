/** The commands that `ltaudit prune` prints, and what it says about them. */
import { chunk, compact } from 'es-toolkit';
import { type Access, addAccess, command } from '../core/advice/commands';
import type { Target } from '../core/model/finding';
import { includesRealChanges, type PrunePlan } from '../core/queries/prunable';
import { holdsSecret } from '../core/usage/stored-versions';
import { describeUnreadUsers } from '../core/usage/unread-users';
import { count, formatNumber, formatTime, list, ranges } from '../core/util/text';
import { known } from './view/wording';

/** The most versions that DeleteLaunchTemplateVersions takes. */
const PER_CALL = 200;

const numbersText = (numbers: number[]): string => list(ranges(numbers), 10);
const versionsText = (numbers: number[]): string => `version${numbers.length > 1 ? 's' : ''} ${numbersText(numbers)}`;

export const pruneCommands = ({ template, deleted }: PrunePlan, target: Target, access: Access): string[] =>
  chunk(deleted, PER_CALL).map((numbers) => {
    const flags = ['--launch-template-id', template.id, '--versions', ...numbers];
    return addAccess(command(target, 'aws', 'ec2', 'delete-launch-template-versions', ...flags).command, access);
  });

function whyNothing({ template, choice }: PrunePlan): string {
  if (!includesRealChanges(choice))
    return `${template.name} has no unused version that is the same as the one before it. To delete real changes too, pass --keep-last, --older-than or --with-secrets.`;
  if (choice.withSecrets && !template.versions.some(holdsSecret))
    return `No credential was found in any version of ${template.name}.`;
  return `No version of ${template.name} can be deleted. Any that match the options are version 1, the default, the latest, or were in use in the last 7 days.`;
}

export function pruneSummary(plan: PrunePlan, target: Target): string[] {
  const { template, choice, deleted, kept } = plan;
  const cutoff =
    choice.writtenBefore !== undefined && `Only versions from before ${formatTime(choice.writtenBefore)} are offered.`;
  if (deleted.length === 0) return compact([cutoff, whyNothing(plan)]);
  const commands = count(Math.ceil(deleted.length / PER_CALL), 'command');
  const account = known(target.account);
  return compact([
    cutoff,
    `Printed ${commands} to delete ${formatNumber(deleted.length)} of the ${count(template.versions.length, 'version')} of ${template.name}: ${numbersText(deleted)}. Kept: ${numbersText(kept)}.`,
    `Nothing has been deleted.${account ? ` Deleting takes credentials for account ${account}.` : ''}`,
  ]);
}

function secretWarnings({ template, kept }: PrunePlan): string[] {
  const isKept = new Set(kept);
  const remaining = template.versions.filter(({ number }) => isKept.has(number));
  const holders = remaining.filter(holdsSecret).map(({ number }) => number);
  const later = holders.filter((number) => number !== 1);
  const unsearched = remaining.filter(({ userData }) => userData?.searched === false).map(({ number }) => number);
  return compact([
    template.versions.some(holdsSecret) && 'Deleting a version does not revoke its credential. Rotate that first.',
    later.length > 0 &&
      `A credential remains in ${versionsText(later)}. Move the default and every user to a version without it, and prune again after 7 days.`,
    holders.includes(1) && 'A credential remains in version 1, which prune always keeps.',
    unsearched.length > 0 && `The user data of ${versionsText(unsearched)} could not be searched completely.`,
  ]);
}

/** `savedAt` is the time of the saved input, if the plan was made from that. */
export function pruneWarnings(plan: PrunePlan, savedAt?: number): string[] {
  const { choice, deleted, realChanges, assumed } = plan;
  const secrets = choice.withSecrets ? secretWarnings(plan) : [];
  if (deleted.length === 0) return secrets;
  return compact([
    ...secrets,
    realChanges.length > 0 &&
      `These commands permanently delete real changes, and the record of who made them, in ${versionsText(realChanges)}.`,
    assumed.length > 0 &&
      `Because of --assume-no, ltaudit assumes that these do not use the template: ${describeUnreadUsers(assumed)}.`,
    savedAt !== undefined &&
      `This is based on saved input as of ${formatTime(savedAt)}. A group may have moved to one of these versions since.`,
    'ltaudit cannot see a CloudFormation stack, a pipeline or a script that pins a version. A deleted version cannot be restored.',
  ]);
}
