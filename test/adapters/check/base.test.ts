import { readFileSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MAX_TEXT_BYTES } from '../../../adapters/files/limits';
import { parsed, refused } from '../../cli/run';
import { check, repositoryWith, rulesIn, runCheck } from '../../support/check';
import { ltaudit } from '../../support/cli';
import { commit, git, stack, write } from '../../support/git';
import { LOOPING_YAML } from '../../support/manifests';
import { NEEDLESS_PLAN } from '../../support/plans';
import { folderWith } from '../saved/folder';

const [OLD, NEW] = [stack('ami-1'), stack('ami-2')];
const ROLL = { code: 0, findings: [{ rule: 'planned-roll', evidence: { nodes: 6 } }] };
const UNCHANGED = { code: 0, findings: [], totals: { replaced: { nodes: 0 }, removed: { nodes: 0 } } };
const gapWith = (text: string) => ({ code: 3, gaps: [{ message: expect.stringContaining(text) }] });

const UNREADABLE = [
  ['broken', `${OLD}  a: [`, 'not valid YAML'],
  ['an error message', 'Error: no such stack', 'error message'],
  ['a pointer to Git LFS', 'version https://git-lfs.github.com/spec/v1\noid sha256:0a\nsize 9\n', 'not a plan'],
  ['template text', `{% if a %}\n${OLD}{% endif %}`, 'Jinja'],
  ['nested too deep', `${OLD}a: ${'['.repeat(200)}`, 'nests deeper'],
  ['a plan', JSON.stringify(NEEDLESS_PLAN), 'it is a plan'],
];

describe('--base', () => {
  test.each([
    ['a file of another name', { 'new.yaml': NEW, 'old.yaml': OLD }, ['new.yaml', '--base', 'old.yaml']],
    ['a copy of the folder', { 'new/a/s.yaml': NEW, 'old/a/s.yaml': OLD }, ['new', '--base', 'old']],
    ['a copy inside the folder', { 's.yaml': NEW, 'old/s.yaml': OLD }, ['.', '--base', 'old']],
    [
      'a folder with the file',
      { 'new/s.yaml': NEW, 'old/s.yaml': OLD, 'old/t.yaml': OLD },
      ['new/s.yaml', '--base', 'old'],
    ],
    ['an older checkout', { 'a/s.yaml': NEW, 'old/a/s.yaml': OLD, 'old/b/t.yaml': OLD }, ['a', '--base', 'old']],
    ['a folder in which the file had another name', { 'new/s.yaml': NEW, 'old/t.yaml': OLD }, ['new', '--base', 'old']],
    [
      "the CDK's old output",
      { 'cdk.out/s.yaml': NEW, 'old/s.yaml': OLD, 'old/cdk.out': '{}' },
      ['cdk.out', '--base', 'old'],
    ],
    ['a file, beside standard input', { 'old.yaml': OLD }, ['-', '--base', 'old.yaml']],
  ])('may be %s', async (_, files, args) => {
    expect(await check(files, args, NEW)).toMatchObject(ROLL);
  });

  test('may be the same as the new side', async () => {
    expect(await check({ 'a.yaml': OLD, 'b.yaml': OLD }, ['a.yaml', '--base', 'b.yaml'])).toMatchObject(UNCHANGED);
  });

  test('may be standard input', async () => {
    expect(await check({ 'a.yaml': NEW }, ['a.yaml', '--base', '-'], OLD)).toMatchObject(ROLL);
  });

  test.each([...UNREADABLE, ['empty', '', 'empty']])('is a gap when it is %s', async (_, text, message) => {
    const files = { 'new.yaml': NEW, 'old.yaml': text };
    expect(await check(files, ['new.yaml', '--base', 'old.yaml'])).toMatchObject(gapWith(message));
    expect((await runCheck(files, ['new.yaml', '--base', 'old.yaml'])).stdout).toMatch(/^It is unknown whether/);
  });

  test('adds no gap for a file that is one already', async () => {
    const files = { 'new/a.yaml': `{% if a %}\n${NEW}`, 'old/a.yaml': `{% if a %}\n${OLD}` };
    expect(await check(files, ['new', '--base', 'old'])).toMatchObject(gapWith('Jinja'));
  });

  test('is a gap when the folder holds nothing to compare', async () => {
    expect(await check({ 'new/a.yaml': NEW, 'old/notes.txt': '' }, ['new', '--base', 'old'])).toMatchObject(
      gapWith('holds no manifest'),
    );
  });

  test.each([
    [['a.yaml', '--base', 'none'], 'no such file'],
    [['a.yaml', '--base', './a.yaml'], 'itself'],
    [['-', '--base', '-'], 'Standard input'],
    [['a.yaml', '--base', 'a', '--base-ref', 'b'], 'cannot be used with'],
    [['a.yaml', '--max-nodes', '3'], '--base'],
    [['a.yaml', '--max-nodes', 'few'], 'whole number'],
    [['a.yaml', '--base-ref', 'main'], 'needs a git repository'],
  ])('%j is refused', async (args, message) => {
    expect(await runCheck({ 'a.yaml': NEW }, args)).toEqual(refused(message));
  });

  test.each([
    ['0', 1],
    ['5', 1],
    ['6', 0],
  ])('with --max-nodes %s, a roll of six ends with %i', async (limit, code) => {
    expect(
      await check({ 'a.yaml': NEW, 'b.yaml': OLD }, ['a.yaml', '--base', 'b.yaml', '--max-nodes', limit]),
    ).toMatchObject({ code });
  });
});

describe('--base-ref', () => {
  const run = (cwd: string, args = ['.'], revision = 'HEAD', input = '') =>
    ltaudit(['check', ...args, '--base-ref', revision, '--format', 'json'], { cwd, input });
  const against = async (...args) => parsed(await run(...args));

  test('compares the work tree with the revision, from any folder, and changes nothing', async () => {
    const repository = repositoryWith({
      'in fra/[a]/s.yaml': OLD,
      'other/t.yaml': OLD,
      'in fra/loop.yaml': LOOPING_YAML,
    });
    write(repository, { 'in fra/[a]/s.yaml': NEW });
    const index = readFileSync(join(repository, '.git/index'));
    expect(await against(repository)).toMatchObject({ ...ROLL, alreadyInBase: 1 });
    expect(await against(join(repository, 'in fra'))).toMatchObject(ROLL);
    expect(await against(join(repository, 'other'), ['../in fra/[a]/s.yaml'])).toMatchObject(ROLL);
    expect(await against(folderWith(), [join(repository, 'in fra')])).toMatchObject(ROLL);
    expect(await against(repository, ['other'])).toMatchObject(UNCHANGED);
    expect(readFileSync(join(repository, '.git/index'))).toEqual(index);
    expect(git(repository, 'status', '--short')).toBe('M "in fra/[a]/s.yaml"');
  });

  test('sees what is added and deleted, also when the deleted file is named', async () => {
    const repository = repositoryWith({ 'gone/s.yaml': OLD });
    rmSync(join(repository, 'gone'), { recursive: true });
    write(repository, { 'loop.yaml': LOOPING_YAML });
    expect(rulesIn(await against(repository))).toEqual(['nodegroup-update-loop high', 'planned-removal info']);
    expect(rulesIn(await against(repository, ['gone/s.yaml']))).toEqual(['planned-removal info']);
    expect(await run(repository, ['never.yaml'])).toEqual(refused('no such file'));
  });

  test('follows a file that was renamed', async () => {
    const repository = repositoryWith({ 'a/s.yaml': OLD });
    rmSync(join(repository, 'a'), { recursive: true });
    commit(repository, { 'b/t.yaml': NEW });
    expect(await against(repository, ['.'], 'HEAD~1')).toMatchObject(ROLL);
    expect(await against(repository, ['b/t.yaml'], 'HEAD~1')).toMatchObject(ROLL);
  });

  test('follows a link, to where it led then', async () => {
    const repository = repositoryWith({ 'z/1.yaml': OLD, 'z/2.yaml': NEW, 'prod/notes.txt': '' });
    const link = join(repository, 'prod/s.yaml');
    symlinkSync('../z/1.yaml', link);
    commit(repository);
    expect(await against(repository, ['prod'])).toMatchObject(UNCHANGED);
    expect(await against(repository)).toMatchObject(UNCHANGED);
    rmSync(link);
    symlinkSync('../z/2.yaml', link);
    expect(await against(repository, ['prod'])).toMatchObject(ROLL);
  });

  test('leaves out of the base what it leaves out of the work tree', async () => {
    const repository = repositoryWith({
      'a.yaml': OLD,
      'test/b.yaml': OLD,
      'node_modules/c.yaml': OLD,
      'd.gen.yaml': OLD,
    });
    write(repository, { '.gitignore': '*.gen.yaml' });
    expect(await against(repository, ['.', '--exclude', 'test'])).toMatchObject(UNCHANGED);
  });

  test('asks for --base where git has no old side, but not for a plan', async () => {
    const repository = repositoryWith({ '.gitignore': 'cdk.out\nplan.json' });
    write(repository, { 'cdk.out/S.template.json': NEW, 'plan.json': NEEDLESS_PLAN });
    expect(await against(repository, ['cdk.out'])).toMatchObject(gapWith('pass it with --base'));
    expect(await against(repository, ['-'], 'HEAD', NEW)).toMatchObject(gapWith('pass it with --base'));
    expect(await against(repository, [folderWith({ 'a.yaml': NEW })])).toMatchObject(gapWith('pass it with --base'));
    expect(await against(repository, ['plan.json'])).toMatchObject({ code: 1, gaps: [] });
  });

  test('asks for --base for an ignored folder from which all groups are gone', async () => {
    const repository = repositoryWith({ '.gitignore': 'out' });
    write(repository, { 'out/S.template.json': { Resources: { A: { Type: 'AWS::SQS::Queue' } } } });
    expect(await against(repository, ['out'])).toMatchObject(gapWith('pass it with --base'));
  });

  test.each(UNREADABLE)('is a gap when the file was %s', async (_, text, message) => {
    const repository = repositoryWith({ 'a.yaml': text });
    write(repository, { 'a.yaml': NEW });
    expect(await against(repository)).toMatchObject(gapWith(message));
  });

  test('holds the base to the same size', async () => {
    const repository = repositoryWith({ 'a.yaml': `${OLD}${' '.repeat(MAX_TEXT_BYTES)}` });
    truncateSync(join(repository, 'a.yaml'), OLD.length);
    expect(await against(repository)).toMatchObject(gapWith('larger than 32 MiB'));
  });

  test.each(['origin/main', 'main', 'HEAD~1', 'its id'])(
    'gives a command that fetches %s into a shallow clone',
    async (name) => {
      const origin = repositoryWith({ 'a.yaml': OLD });
      const revision = name === 'its id' ? git(origin, 'rev-parse', 'HEAD') : name;
      git(origin, 'switch', '--create', 'edit');
      commit(origin, { 'a.yaml': NEW });
      const clone = folderWith();
      git(clone, 'clone', '--depth=1', pathToFileURL(origin).href, '.');
      const { code, stderr } = await run(clone, ['.'], revision);
      expect(code).toBe(2);
      git(clone, ...stderr.match(/^ {2}git (fetch .*)/m)[1].split(' '));
      expect(await against(clone, ['.'], revision)).toMatchObject(ROLL);
    },
  );
});
