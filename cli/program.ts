import { Command, CommanderError } from 'commander';
import { errorMessage, thrown, UserError } from '../core/util/errors';
import { version } from '../package.json';
import { refuseAmbiguousOptions } from './ambiguity';
import { EXIT, type Finish } from './exit';
import { print, say } from './terminal';

type AddCommand = (program: Command, finish: Finish) => void;

/** Only the command that is asked for is loaded, so a command that calls no AWS API loads no AWS client. */
const COMMANDS = new Map<string, () => Promise<AddCommand>>([
  ['scan', async () => (await import('./commands/scan')).addScan],
  ['check', async () => (await import('./commands/check')).addCheck],
  ['findings', async () => (await import('./commands/findings')).addFindings],
  ['mute', async () => (await import('./commands/mute')).addMute],
  ['unmute', async () => (await import('./commands/unmute')).addUnmute],
  ['history', async () => (await import('./commands/history')).addHistory],
  ['diff', async () => (await import('./commands/diff')).addDiff],
  ['verify', async () => (await import('./commands/verify')).addVerify],
  ['prune', async () => (await import('./commands/prune')).addPrune],
  ['snapshot', async () => (await import('./commands/snapshot')).addSnapshot],
  ['rules', async () => (await import('./commands/rules')).addRules],
  ['test-alert', async () => (await import('./commands/test-alert')).addTestAlert],
  ['template', async () => (await import('./commands/template')).addTemplate],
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
  const finish: Finish = (result) => {
    code = result;
  };
  const program = new Command('ltaudit')
    .description('Finds tools that are stuck rewriting EC2 launch templates and EKS node groups. It only reads.')
    .version(version)
    .addHelpText('after', GUIDE)
    .configureOutput({ writeOut: print })
    .exitOverride();
  const named = COMMANDS.get(argv[2] ?? '');
  for (const load of named ? [named] : COMMANDS.values()) (await load())(program, finish);
  program.commands.forEach(refuseAmbiguousOptions);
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
