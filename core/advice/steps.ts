/** A fix is a few steps in a fixed order, each with commands that can be pasted as they are. */
import { join } from 'shlex';
import type { FixStep, Resource, Target } from '../model/finding';

/** Sentences and commands, in order. What is false or absent is left out. */
export type Part = string | Command | false | undefined;
export type Advice = Part | Part[];

interface Command {
  command: string;
}

export interface Fix {
  /** What ends the harm at once, before its cause is mended. */
  stop?: Advice;
  repair: Advice;
  cleanUp?: Advice;
  verify?: Advice;
}

/** Each word is quoted for the shell as it needs, and the region is added where it is known. */
export const command = ({ region }: Pick<Target, 'region'>, ...words: (string | number)[]): Command => ({
  command: join([...words.map(String), ...(region === 'unknown' ? [] : ['--region', region])]),
});

/** An AWS CLI command on one Auto Scaling group. */
export const onGroup = (target: Target, { name }: { name: string }, action: string, ...flags: (string | number)[]) =>
  command(target, 'aws', 'autoscaling', action, '--auto-scaling-group-name', name, ...flags);

/** The last step for trouble that goes on. For a region there is no one name to watch. */
export function verifyAdvice(target: Target, { type, id, name }: Resource): Advice {
  // A name that starts with a dash would be taken for a flag.
  const isWatchable = ['launch-template', 'nodegroup', 'auto-scaling-group'].includes(type) && !id.startsWith('-');
  return isWatchable
    ? ['See whether it has stopped:', command(target, 'ltaudit', 'verify', type === 'launch-template' ? id : name)]
    : scanAgain(target);
}

/** The last step for a state that a fresh read settles. */
export const scanAgain = (target: Target): Advice => ['Scan again:', command(target, 'ltaudit', 'scan')];

function toStep(step: FixStep['step'], advice: Advice): FixStep[] {
  const parts = [advice].flat();
  const text = parts.filter((part) => typeof part === 'string' && part !== '').join(' ');
  const commands = parts.flatMap((part) => (part && typeof part === 'object' ? part.command : []));
  return text ? [{ step, text, ...(commands.length > 0 && { commands }) }] : [];
}

/** A finding's `steps`, and its `fix`: the same as one text. */
export function writeFix({ stop, repair, cleanUp, verify }: Fix): { fix: string; steps: FixStep[] } {
  const steps = [
    ...toStep('stop', stop),
    ...toStep('repair', repair),
    ...toStep('clean-up', cleanUp),
    ...toStep('verify', verify),
  ];
  const inOneLine = ({ text, commands }: FixStep) =>
    commands ? `${text} ${commands.map((line) => `\`${line}\``).join(', then ')}.` : text;
  return { fix: steps.map(inOneLine).join(' '), steps };
}
