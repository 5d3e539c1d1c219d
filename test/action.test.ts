/** Runs the steps of action.yml as GitHub's runner would, in clones like those of actions/checkout. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { load } from 'js-yaml';
import { folderWith } from './adapters/saved/folder';
import { repositoryWith } from './support/check';
import { commit, git, stack } from './support/git';
import { LOOPING_YAML } from './support/manifests';
import { isolated } from './support/offline';

const ROOT = join(__dirname, '..');
const action = load(readFileSync(join(ROOT, 'action.yml'), 'utf8'));

/** The build step is left out, since the tests run on a build already. */
function runAction(workspace: string, event, given = {}) {
  const defaults = Object.fromEntries(Object.entries(action.inputs).map(([name, input]) => [name, input.default]));
  const context = { inputs: { ...defaults, ...given }, github: { event }, steps: {} };
  const lookUp = (path: string) => path.split('.').reduce((value, key) => value?.[key], context);
  const fill = (text: string) =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, paths) => paths.split(' || ').map(lookUp).find(Boolean) ?? '');
  const scratch = folderWith({ summary: '', base: '', check: '' });
  let result;
  for (const step of action.runs.steps.filter(({ id }) => id !== 'build')) {
    const env = {
      ...isolated(),
      PATH: process.env.PATH,
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_OUTPUT: join(scratch, step.id),
      GITHUB_STEP_SUMMARY: join(scratch, 'summary'),
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
    };
    const cwd = join(workspace, fill(step['working-directory']));
    result = spawnSync(step.shell, ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      cwd,
      env,
      encoding: 'utf8',
    });
    const outputs = readFileSync(env.GITHUB_OUTPUT, 'utf8')
      .split('\n')
      .map((line) => line.split('='));
    context.steps[step.id] = { outputs: Object.fromEntries(outputs) };
    if (result.status !== 0) break;
  }
  const summary = readFileSync(join(scratch, 'summary'), 'utf8');
  return {
    code: result.status,
    log: result.stdout + result.stderr,
    summary,
    exitCode: fill(action.outputs['exit-code'].value),
  };
}

/** The pull request changes the image of Web. Since it began, main has changed that of Batch. */
const origin = repositoryWith({
  'infra/web.yaml': stack('ami-1'),
  'infra/batch.yaml': stack('ami-1', 'Batch'),
  'infra/old.yaml': LOOPING_YAML,
});
const start = git(origin, 'rev-parse', 'HEAD');
git(origin, 'switch', '--create', 'edit');
commit(origin, { 'infra/web.yaml': stack('ami-2') });
const head = commit(origin, { 'README.md': 'a' });
git(origin, 'switch', 'main');
const target = commit(origin, { 'infra/batch.yaml': stack('ami-3', 'Batch') });
git(origin, 'switch', '--create', 'merge');
git(origin, 'merge', '--no-edit', 'edit');
const PULL_REQUEST = { pull_request: { base: { ref: 'main' }, head: { sha: head } } };

function checkout(branch: string, depth = ['--depth=1']) {
  const workspace = folderWith();
  git(workspace, 'clone', ...depth, '--single-branch', '--branch', branch, pathToFileURL(origin).href, '.');
  return workspace;
}

test.each([
  ["a pull request's merge commit", 'merge', PULL_REQUEST],
  ["a pull request's head", 'edit', PULL_REQUEST],
  ['a merge queue', 'merge', { merge_group: { base_sha: target } }],
  ['a push', 'edit', { before: start }],
])('on %s, it reports that change alone', (_, branch, event) => {
  const { code, exitCode, log, summary } = runAction(checkout(branch), event, { 'working-directory': 'infra' });
  expect(log).toMatch(
    /^::notice title=ltaudit::This change replaces 6 nodes in Web\.\n::notice file=infra\/web\.yaml,line=/,
  );
  expect(summary).toContain('**This change replaces 6 nodes in `Web`.**');
  expect([code, exitCode]).toEqual([0, '0']);
});

test('a full clone stays full, and too large a roll fails the step', () => {
  const workspace = checkout('edit', []);
  const inputs = { 'max-nodes': '5', paths: 'infra/web.yaml\r\n  infra/batch.yaml\n' };
  expect(runAction(workspace, PULL_REQUEST, inputs)).toMatchObject({
    code: 1,
    exitCode: '1',
    log: expect.stringContaining('::error file=infra/web.yaml'),
  });
  expect(git(workspace, 'rev-parse', '--is-shallow-repository')).toBe('false');
});

test('a checkout of the target branch does not pass as an unchanged pull request', () => {
  expect(runAction(checkout('main'), PULL_REQUEST)).toMatchObject({
    code: 2,
    log: expect.stringContaining('does not hold'),
  });
});

test('with no base, as on a schedule, every finding counts unless it is excluded', () => {
  const workspace = checkout('main');
  expect(runAction(workspace, {}).code).toBe(1);
  expect(runAction(workspace, {}, { exclude: 'none\nold.yaml' }).code).toBe(0);
});

test('an input is never run as a command or read as an option', () => {
  expect(action.runs.steps.filter(({ run }) => run.includes('${{'))).toEqual([]);
  const workspace = checkout('merge');
  const text = '"; touch ran; $(touch ran) `touch ran`';
  for (const inputs of [
    ...['paths', 'base', 'base-ref', 'fail-on', 'max-nodes', 'config'].map((name) => ({ [name]: text })),
    { paths: '--output=ran' },
  ])
    expect(runAction(workspace, PULL_REQUEST, inputs)).toMatchObject({
      code: 2,
      summary: expect.stringContaining('could not run'),
    });
  expect(existsSync(join(workspace, 'ran'))).toBe(false);
});
