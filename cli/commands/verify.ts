import { type Command, Option } from 'commander';
import type { ReadPlan } from '../../adapters/sources/one-resource';
import { verifyOnce, verifyUntilKnown } from '../../adapters/sources/verify';
import { savedInputNote } from '../../core/queries/named';
import { type Verification, verify } from '../../core/queries/verify';
import { verifyJson, verifyText, waitingText } from '../../output/verify';
import { EXIT } from '../exit';
import { fromOption, regionOption, type TextOrJson, textOrJsonOption, withReading } from '../options';
import { readPart, readSavedPart, type SubjectOptions } from '../subject';
import { emit, say, sayGaps } from '../terminal';

interface Options extends SubjectOptions, TextOrJson {
  wait?: boolean;
}

const EXIT_CODES = { 'goes-on': EXIT.failed, stopped: EXIT.done, 'too-early': EXIT.gaps, unknown: EXIT.gaps };

async function answer(name: string, options: Options): Promise<Verification> {
  const read = (plan: ReadPlan) => readPart(options, plan);
  if (options.from) {
    const context = await readSavedPart(options.from, options);
    const result = verify(name, context);
    return { ...result, notes: [...result.notes, savedInputNote(context)] };
  }
  return options.wait ? verifyUntilKnown(name, read, (latest) => say(waitingText(latest))) : verifyOnce(name, read);
}

const GUIDE = `
It looks for loops, churn and failing launches. A loop has stopped once it has
been silent for three of its usual intervals. Failing launches have stopped only when
a launch works, or the group has all the instances it wants.

Exit codes: 0 it has stopped, 1 it is still happening, 2 could not run, 3 it is
too early to say, or something could not be read.`;

export const define = (command: Command) =>
  withReading(command)
    .description('check whether a loop or failing launch has stopped after a fix')
    .argument('<name>', "a template's name or id, CLUSTER/GROUP, or an Auto Scaling group's name")
    .addOption(new Option('--wait', 'keep checking until it happens again or has stopped').conflicts('from'))
    .addOption(regionOption())
    .addOption(fromOption())
    .addOption(textOrJsonOption())
    .addHelpText('after', GUIDE);

export async function run(name: string, options: Options): Promise<number> {
  const result = await answer(name, options);
  emit(options.format === 'json' ? verifyJson(result) : verifyText(result, !options.wait && !options.from));
  sayGaps(result.gaps);
  return EXIT_CODES[result.state];
}
