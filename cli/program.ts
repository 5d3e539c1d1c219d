import { Command, CommanderError } from 'commander';
import { errorMessage, thrown, UserError } from '../core/util/errors';
import { version } from '../package.json';
import { refuseAmbiguousOptions } from './ambiguity';
import { EXIT } from './exit';
import { print, say } from './terminal';

/** A file in `commands/`. */
interface CommandModule {
  define(command: Command): Command;
  /** Gets the command's arguments and then its options, and gives the exit code. */
  run(...parsed: unknown[]): number | Promise<number>;
}

/** Only the command that is asked for is loaded, so a command that calls no AWS API loads no AWS client. */
const COMMANDS = new Map<string, () => Promise<CommandModule>>([
  ['scan', () => import('./commands/scan')],
  ['check', () => import('./commands/check')],
  ['findings', () => import('./commands/findings')],
  ['mute', () => import('./commands/mute')],
  ['unmute', () => import('./commands/unmute')],
  ['history', () => import('./commands/history')],
  ['diff', () => import('./commands/diff')],
  ['verify', () => import('./commands/verify')],
  ['prune', () => import('./commands/prune')],
  ['snapshot', () => import('./commands/snapshot')],
  ['rules', () => import('./commands/rules')],
  ['test-alert', () => import('./commands/test-alert')],
  ['template', () => import('./commands/template')],
]);

const GUIDE = `
Start with:
  ltaudit scan --region us-east-1
  ltaudit scan --from versions.json
  terraform show -json plan.out | ltaudit check -

Exit codes: 0 done, 1 a finding reached --fail-on, 2 could not run, 3 ran but
could not read everything.`;

/** Runs one command, and gives its exit code. */
export async function main(argv: string[]): Promise<number> {
  let code: number = EXIT.done;
  const program = new Command('ltaudit')
    .description('Finds tools that are stuck rewriting EC2 launch templates and EKS node groups. It only reads.')
    .version(version)
    .addHelpText('after', GUIDE)
    .configureOutput({ writeOut: print })
    .exitOverride();
  const named = [...COMMANDS].filter(([name]) => name === argv[2]);
  for (const [name, load] of named.length > 0 ? named : COMMANDS) {
    const { define, run } = await load();
    const command = define(program.command(name)).action(async (...parsed) => {
      code = await run(...parsed);
    });
    refuseAmbiguousOptions(command);
  }
  try {
    await program.parseAsync(argv);
    return code;
  } catch (error) {
    if (error instanceof CommanderError) {
      if (error.code === 'commander.missingArgument' && argv.includes('--from'))
        say('Give it before --from, which treats every word after it as a path.');
      return error.exitCode === 0 ? EXIT.done : EXIT.couldNotRun;
    }
    say(`ltaudit: ${errorMessage(error)}`);
    if (!(error instanceof UserError))
      say((process.env.LTAUDIT_DEBUG && thrown(error).stack) || 'Set LTAUDIT_DEBUG=1 to see where this came from.');
    return EXIT.couldNotRun;
  }
}
