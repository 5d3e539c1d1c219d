import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import { repositoryWith, runCheck } from '../../support/check';
import { builtLtaudit, DIST, ltaudit } from '../../support/cli';
import { ALIAS, LOOPING_YAML, NodeGroup, toYaml } from '../../support/manifests';
import { NEEDLESS_PLAN } from '../../support/plans';

const ROOT = join(__dirname, '../../..');
const HOSTILE = '`a`\n::error::b <img src=x> [c](https://d.test) @team 100%';
const REPOSITORY = {
  'my pools/a,b.yaml': LOOPING_YAML,
  'accepted.yaml': `# ltaudit:ignore nodegroup-update-loop ask @team <b>[a](https://d.test)\n${LOOPING_YAML}`,
  // A comment with no reason accepts nothing, and gives a note.
  'hostile.yaml': `# ltaudit:ignore nodegroup-update-loop\n${toYaml(NodeGroup(ALIAS, { name: HOSTILE }))}`,
  'chart.yaml': `{{ if .a }}\n${LOOPING_YAML}`,
  'plan.json': NEEDLESS_PLAN,
};
const printed = async (format: string, files = REPOSITORY) => (await runCheck(files, ['.', '--format', format])).stdout;

test('the table gives the place, the finding and the fix', async () => {
  expect(await printed('table', { 'a.yaml': LOOPING_YAML })).toMatch(
    /^workers \(a\.yaml:9\)\n {2}HIGH +nodegroup-update-loop: .*\n {2}Fix .*\n\n1 finding \(1 high\)\. Checked 1 resource in 1 file\. To see .* --base\.\n$/s,
  );
});

test.each([
  [[], 1],
  [['--fail-on', 'critical'], 3],
  [['--fail-on', 'critical', '--exclude', 'chart.yaml'], 0],
])('with %j it ends with %i', async (args, code) => {
  expect(await runCheck(REPOSITORY, ['.', ...args])).toMatchObject({ code });
});

describe('SARIF', () => {
  test("fits the standard's schema, with gaps as warnings and without accepted findings", async () => {
    const log = JSON.parse(await printed('sarif'));
    const validate = new Ajv({ schemaId: 'auto', validateSchema: false, meta: false }).compile(sarifSchema);
    validate(log);
    expect(validate.errors).toBeNull();
    expect(validate({ ...log, runs: [{}] })).toBe(false);
    const [{ results, invocations, tool }] = log.runs;
    // GitHub drops the results of a failed run, and opens an alert for a suppressed result.
    expect(invocations[0]).toMatchObject({
      executionSuccessful: true,
      toolExecutionNotifications: [{ level: 'warning' }, { level: 'note' }],
    });
    expect(new Set(tool.driver.rules.map(({ id }) => id))).toEqual(new Set(results.map(({ ruleId }) => ruleId)));
    expect(JSON.stringify(results)).not.toContain('accepted.yaml');
    expect(results.map(({ locations }) => locations[0].physicalLocation)).toContainEqual({
      artifactLocation: { uri: 'my%20pools/a%2Cb.yaml' },
      region: { startLine: 9 },
    });
  });

  test('has fingerprints that differ between resources and survive a moved line', async () => {
    const fingerprints = async (text: string) =>
      JSON.parse(await printed('sarif', { 'a.yaml': text })).runs[0].results.map(
        (result) => result.partialFingerprints,
      );
    const twice = `${LOOPING_YAML}---\n${LOOPING_YAML}`;
    const [first, second] = await fingerprints(twice);
    expect(first).not.toEqual(second);
    expect(await fingerprints(`# a comment\n${twice}`)).toEqual([first, second]);
  });
});

test('an annotation is one line, and an error only when it fails the job', async () => {
  const lines = (await printed('github')).trimEnd().split('\n');
  expect(
    lines.map((line) =>
      line
        .match(/^::(\w+)( file=[^,]+)?/)
        ?.slice(1)
        .join(''),
    ),
  ).toEqual([
    'notice',
    'warning file=chart.yaml',
    'error file=plan.json',
    'notice file=accepted.yaml',
    'error file=hostile.yaml',
    'error file=my pools/a%2Cb.yaml',
    'warning file=plan.json',
    undefined,
  ]);
  expect(lines[4]).toContain('100%25');
});

test.each([
  ['sarif', '"uri": "infra/pools/a.yaml"'],
  ['github', '::error file=infra/pools/a.yaml,line=9'],
  ['markdown', '`infra/pools/a.yaml:9`'],
])("from a subfolder, %s gives paths from the repository's root", async (format, place) => {
  const cwd = join(repositoryWith({ 'infra/pools/a.yaml': LOOPING_YAML }), 'infra');
  expect((await ltaudit(['check', '.', '--format', format], { cwd })).stdout).toContain(place);
});

describe('Markdown', () => {
  test('keeps names and reasons as text', async () => {
    const page = await printed('markdown');
    expect(page).toContain("#### `'a' ::error::b <img src=x>");
    expect(page.replace(/\\.|`[^`\n]*`/g, '')).not.toMatch(/[<[`]|@team|https:\/\//);
  });

  test('fits a GitHub comment, and says what it left out', async () => {
    const groups = Array.from({ length: 400 }, (_, index) => NodeGroup(ALIAS, { name: `grüppe-${index}` }));
    const page = await printed('markdown', { 'a.yaml': toYaml(...groups) });
    expect(Buffer.byteLength(page)).toBeLessThan(65_536);
    expect(page).toContain(`Left out for size: ${400 - page.match(/^####/gm).length} more resources`);
  });
});

test("the pre-commit hook's command judges the files that it is given, and bears unrelated ones", async () => {
  const [{ entry, files: pattern }] = load(readFileSync(join(ROOT, '.pre-commit-hooks.yaml'), 'utf8'));
  const files = { 'a.yml': LOOPING_YAML, 'tsconfig.json': '// a\n{ "a": [ }' };
  const names = Object.keys(files).filter((name) => new RegExp(pattern).test(name));
  expect(await runCheck(files, [...entry.split(' ').slice(2), ...names])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('in 1 file'),
  });
});

test("the command's own bundle holds no AWS client, and checks a plan", async () => {
  const holdsClients = (bundle) => readFileSync(join(DIST, bundle), 'utf8').includes('AWS4-HMAC-SHA256');
  expect([holdsClients('cli.js'), holdsClients('check.js')]).toEqual([true, false]);
  expect(await builtLtaudit(['check', '-'], { input: JSON.stringify(NEEDLESS_PLAN) })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('needless-roll'),
  });
});
