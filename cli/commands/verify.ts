import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { HOUR, MINUTE } from '../../core/util/time';
import { allStoppedAt, describeFuture, overallState, verifyJson, verifyText } from '../../output/verify';
import { EXIT, type Finish } from '../exit';
import { fromOption, regionOption, textOrJsonOption, withReading } from '../options';
import type { SubjectOptions } from '../subject';
import { emit, say, sayGaps } from '../terminal';
import type { Look } from '../verify/judge';
import { lookOnce, watcher } from '../verify/look';

interface Options extends SubjectOptions {
  wait?: boolean;
  format: 'table' | 'json';
}

const EXIT_CODES = { 'goes-on': EXIT.failed, stopped: EXIT.done, 'too-early': EXIT.gaps, unknown: EXIT.gaps };

/** Each look asks an API that the loop is already straining, so looks are kept apart. */
const PAUSE = { shortest: MINUTE, longest: HOUR };

function pauseAfter(latest: Look, stoppedAt: number): number {
  const gaps = latest.troubles.flatMap(({ state, rhythm }) => (state === 'too-early' && rhythm ? rhythm.gap : []));
  return Math.min(Math.max(Math.min(...gaps), PAUSE.shortest), PAUSE.longest, stoppedAt - latest.now);
}

/** Ctrl-C during a read ends only that read. */
const wasInterrupted = ({ gaps }: Look): boolean => gaps.some(({ reason }) => reason === 'out-of-time');

/** Looks until the trouble happens again, or has been silent for long enough. */
async function watch(name: string, options: Options): Promise<Look> {
  const look = watcher(name, options);
  for (;;) {
    const latest = await look();
    const stoppedAt = allStoppedAt(latest);
    if (overallState(latest) !== 'too-early' || stoppedAt === undefined || wasInterrupted(latest)) return latest;
    say(`Watching. If it does not happen again, it has stopped at ${describeFuture(stoppedAt, latest.now)}.`);
    await sleep(pauseAfter(latest, stoppedAt));
  }
}

async function verify(name: string, options: Options): Promise<number> {
  const result = await (options.wait ? watch(name, options) : lookOnce(name, options));
  emit(options.format === 'json' ? verifyJson(result) : verifyText(result, !options.wait && !options.from));
  sayGaps(result.gaps);
  return EXIT_CODES[overallState(result)];
}

const GUIDE = `
Trouble is a loop, churn or launches that fail. It has stopped once it has been
silent for three of its usual gaps.

Exit codes: 0 it has stopped, 1 it goes on, 2 could not run, 3 it cannot be told
yet, or something could not be read.`;

export function addVerify(program: Command, finish: Finish): void {
  withReading(program.command('verify'))
    .description('tell whether the trouble of one template or group has stopped')
    .argument('<name>', "a template's name or id, CLUSTER/GROUP, or an Auto Scaling group's name")
    .addOption(new Option('--wait', 'keep looking until it happens again or has stopped').conflicts('from'))
    .addOption(regionOption())
    .addOption(fromOption())
    .addOption(textOrJsonOption())
    .addHelpText('after', GUIDE)
    .action(async (name: string, options: Options) => finish(await verify(name, options)));
}
