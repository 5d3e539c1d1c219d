/** A fix is a few steps in a fixed order, each with commands that can be pasted as they are. */
import type { Finding, FixStep, Resource, Target } from '../model/finding';
import { clip } from '../util/text';
import { type Access, addAccess, type Command, command } from './commands';

/** Sentences and commands, in order. A command follows the sentence that introduces it. `false` and `undefined` are left out. */
export type Advice = string | Command | false | undefined | Advice[];

export interface Fix {
  /** What ends the harm at once, before its cause is fixed. */
  stop?: Advice;
  repair: Advice;
  cleanUp?: Advice;
  verify?: Advice;
}

/** The last step for a problem that is still happening. For a region there is no single name to watch. */
export function verifyAdvice(target: Target, { type, id, name }: Resource): Advice {
  // A name that starts with a dash would be taken for a flag.
  const isWatchable = ['launch-template', 'nodegroup', 'auto-scaling-group'].includes(type) && !id.startsWith('-');
  return isWatchable
    ? ['See whether it has stopped:', command(target, 'ltaudit', 'verify', type === 'launch-template' ? id : name)]
    : scanAgain(target);
}

/** The last step for a state that a fresh read settles. */
export const scanAgain = (target: Target): Advice => ['Scan again:', command(target, 'ltaudit', 'scan')];

/** A sentence can quote long names from the account. */
const LONGEST_PART = 1000;

const flatten = (advice: Advice): (string | Command)[] =>
  Array.isArray(advice) ? advice.flatMap(flatten) : advice ? [advice] : [];

/** A finding is passed on in alerts and reports, to readers whose credentials may be for another account. */
function nameAccount(text: string, { account, region }: Target): string {
  const where =
    account === 'unknown'
      ? `in the account${region === 'unknown' ? ' and region' : ''} that the input was saved from`
      : `in account ${account}`;
  return `${text.replace(/[:.]$/, '')} (${where}):`;
}

/** A sentence after a command starts another step of the same kind, so that each command stays under its own sentence. */
function toSteps(step: FixStep['step'], advice: Advice): FixStep[] {
  const steps: FixStep[] = [];
  for (const part of flatten(advice)) {
    const open = steps.at(-1);
    if (typeof part === 'string') {
      if (open && !open.commands) open.text += ` ${clip(part, LONGEST_PART)}`;
      else steps.push({ step, text: clip(part, LONGEST_PART) });
    } else if (open) {
      if (!open.commands && part.target) open.text = nameAccount(open.text, part.target);
      open.commands = [...(open.commands ?? []), part.command];
    }
  }
  return steps;
}

function withText(steps: FixStep[]): { fix: string; steps: FixStep[] } {
  const inOneLine = ({ text, commands }: FixStep) =>
    commands ? `${text} ${commands.map((line) => `\`${line}\``).join(', then ')}.` : text;
  return { fix: steps.map(inOneLine).join(' '), steps };
}

/** A finding's `steps`, and its `fix`, which is the same as one text. */
export const writeFix = ({ stop, repair, cleanUp, verify }: Fix) =>
  withText([
    ...toSteps('stop', stop),
    ...toSteps('repair', repair),
    ...toSteps('clean-up', cleanUp),
    ...toSteps('verify', verify),
  ]);

/** The finding for the person who ran ltaudit: its commands carry the profile and role that they used. */
export function withAccess<F extends Finding>(finding: F, access: Access): F {
  if (!finding.steps || !(access.profile || access.roleArn)) return finding;
  const steps = finding.steps.map((step) =>
    step.commands ? { ...step, commands: step.commands.map((line) => addAccess(line, access)) } : step,
  );
  return { ...finding, ...withText(steps) };
}
