/** `npm run test:live`: checks ltaudit's assumptions against a sandbox account. See docs/live-test.md. */
import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { EXIT } from '../../cli/exit';
import { errorMessage } from '../../core/util/errors';
import { iso } from '../../core/util/time';
import { version } from '../../package.json';
import { cleanUp } from './clean-up';
import { requireAccount, requirePerson, requireYes, usesStandIn } from './guards';
import { cleanUpCommand, cleanUpPlan, runPlan } from './plan';
import { startResults } from './results';
import { type Run, type Session, startSession } from './session';
import { baseStack, createStack } from './stacks';
import { deployment } from './steps/deployment';
import { events } from './steps/events';
import { failingLaunch } from './steps/failing-launch';
import { nodeGroup } from './steps/node-group';
import { scan } from './steps/scan';
import { writes } from './steps/writes';

const INTERRUPTED = 130;

const base = (session: Session) => createStack(session, 'base', baseStack(session));

/** Each step is given what the steps before it returned, and does not run without the one that it needs. */
const STEPS = [
  { run: base, id: 'base', says: 'Creating the network and the bucket' },
  { run: writes, id: 'writes', needs: 'base', says: 'Writing versions and groups' },
  { run: events, id: 'events', needs: 'writes', says: 'Waiting for CloudTrail' },
  { run: scan, id: 'scan', needs: 'events', says: 'Scanning the region' },
  { run: deployment, id: 'deployment', needs: 'base', says: 'Deploying ltaudit, and waiting for its first scan' },
  { run: failingLaunch, id: 'failingLaunch', needs: 'base', says: 'Making a launch fail' },
  { run: nodeGroup, id: 'nodeGroup', needs: 'base', says: 'Creating and updating a node group' },
];

const matching = (pattern: RegExp, wanted: string) => (value: string) => {
  if (!pattern.test(value)) throw new InvalidArgumentError(`Expected ${wanted}.`);
  return value;
};

const readOptions = () =>
  new Command('npm run test:live --')
    .description("checks ltaudit's assumptions against a sandbox account, where it creates and deletes resources")
    .requiredOption('--account <id>', 'the account of your credentials', matching(/^\d{12}$/, '12 digits'))
    .requiredOption('--region <region>', 'the region to use', matching(/^[a-z]+(-[a-z]+)+-\d+$/, 'a region code'))
    .option('--node-group', 'also create an EKS cluster with one node')
    .option('--failing-launch', 'also have a group try a launch that fails')
    .option('--output <dir>', "where to put the run's folder (default: test/live/results)")
    .option('--clean-up <run>', 'only remove what an earlier run left', matching(/^[\da-f]{8}$/, "the run's id"))
    .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.couldNotRun))
    .parse()
    .opts();

/** Later signals change nothing: npm passes on the Ctrl-C that the terminal has already sent, so one arrives as two. */
function stopOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => controller.abort(new Error('The run was interrupted.')));
  // A closed terminal or pipe must not end the clean-up.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  return controller.signal;
}

async function checkAssumptions(run: Run, options): Promise<number> {
  const signal = stopOnSignals();
  const session = startSession(run, signal);
  const leftOut = {
    nodeGroup: options.nodeGroup ? undefined : 'It needs --node-group.',
    failingLaunch: options.failingLaunch ? undefined : 'It needs --failing-launch.',
  };
  const results = startResults(leftOut);
  const given = { check: results.check };
  const errors = {};
  // This keeps the run's id on disk, and finds out that the folder cannot be written before anything is created.
  session.save('report.txt', `This run has not finished. Its id is ${run.id}, and its region is ${run.region}.`);

  for (const { id, run: step, needs = '', says } of STEPS.filter(({ id }) => !leftOut[id])) {
    try {
      signal.throwIfAborted();
      if (errors[needs]) throw errors[needs];
      console.log(`${says}...`);
      given[id] = await step(session, given as never);
    } catch (error) {
      errors[id] = error;
      results.stepFailed(id, error);
    }
  }

  const against = run.standIn ? 'a stand-in, so this says nothing about AWS' : `AWS in ${run.region}`;
  const report = `ltaudit ${version} was checked at ${iso(session.startedAt)} against ${against}.\n\n${results.report()}`;
  console.log(`\n${report}\n`);
  try {
    session.save('report.txt', report);
    console.log(`The report and the answers are in ${run.folder}`);
  } catch (error) {
    console.log(`Could not save the report: ${errorMessage(error)}`);
  }
  return signal.aborted ? INTERRUPTED : results.exitCode();
}

async function main(): Promise<number> {
  const options = readOptions();
  const id = options.cleanUp ?? randomBytes(4).toString('hex');
  const session = startSession({
    id,
    account: options.account,
    region: options.region,
    folder: resolve(options.output ?? join(__dirname, 'results'), id),
    standIn: usesStandIn(process.env) ? process.env.AWS_ENDPOINT_URL : undefined,
  });
  let code: number = EXIT.done;
  try {
    requirePerson(process.env, process.stdin.isTTY);
    await requireAccount(session);
    await requireYes(options.cleanUp ? cleanUpPlan(session) : runPlan(session, options));
    if (!options.cleanUp) code = await checkAssumptions(session, options);
  } catch (error) {
    console.error(`${errorMessage(error)}\nNothing was created or removed.`);
    return EXIT.couldNotRun;
  }

  console.log('Cleaning up. Please let this finish.');
  if (await cleanUp(session)) {
    console.log(`Nothing of run ${id} is left in ${session.region}.`);
    return code;
  }
  console.error(`Some resources may be left, and may cost money. Try again with:\n  ${cleanUpCommand(session)}`);
  return EXIT.couldNotRun;
}

main().then((code) => {
  process.exitCode = code;
});
