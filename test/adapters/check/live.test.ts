import { DAY } from '../../../core/util/time';
import { FAST, parsed, refused, serving } from '../../cli/run';
import { check, rulesIn, runCheck } from '../../support/check';
import { builtLtaudit, ltaudit } from '../../support/cli';
import { on, plan, nodegroup as plannedGroup, template as plannedTemplate } from '../../support/plans';
import { ACCOUNT, account, launchData, NOW, nodegroup, template, templateId } from '../../support/records';

const id = templateId('workers');
/** The plan moves three nodes from version 2 to version 40. It holds only the latter. */
const planIn = (owner = ACCOUNT) =>
  plan([
    plannedTemplate({ before: { id, latest_version: 40 } }),
    plannedGroup({
      before: {
        ...on('2', { id }),
        cluster_name: 'prod',
        node_group_name: 'web',
        arn: `arn:aws:eks:us-east-2:${owner}:nodegroup/prod/web/1`,
      },
      after: on('40', { id }),
    }),
  ]);
const writes = Array.from({ length: 40 }, (_, index) => ({ at: NOW - (50 - index) * DAY, data: launchData() }));
const scalingConfig = { minSize: 1, maxSize: 20, desiredSize: 11 };
const running = nodegroup('prod/web', { uses: ['workers', 2], scalingConfig });
const ACCOUNT_DATA = account(template('workers', writes), template('other'), running, nodegroup('prod/other'));
const NEEDLESS = { code: 1, findings: [{ rule: 'needless-roll', evidence: { nodes: 11 } }], gaps: [] };

const live = async (aws, input = planIn(), run = ltaudit) =>
  parsed(
    await run(['check', '-', '--live', '--format', 'json', ...FAST], {
      endpoint: aws.endpoint,
      input: JSON.stringify(input),
    }),
  );

test('without the flag it makes no call, and does not know that the versions are alike', async () => {
  const aws = await serving(ACCOUNT_DATA);
  const report = parsed(
    await ltaudit(['check', '-', '--format', 'json'], { endpoint: aws.endpoint, input: JSON.stringify(planIn()) }),
  );
  expect([rulesIn(report), aws.calls]).toEqual([['planned-roll info'], []]);
});

test('--live reads only the group and the versions that the change names', async () => {
  const aws = await serving(ACCOUNT_DATA);
  expect(await live(aws)).toMatchObject(NEEDLESS);
  expect(aws.calls.map(({ action }) => action).sort()).toEqual([
    'DescribeLaunchTemplateVersions',
    'DescribeLaunchTemplates',
    'DescribeNodegroup',
    'GetCallerIdentity',
  ]);
  expect(aws.calls.at(-1).params).toEqual({ LaunchTemplateId: id, Versions: ['40', '1', '2'] });
});

test('so does the built command, whose bundle for check has no client', async () => {
  expect(await live(await serving(ACCOUNT_DATA), planIn(), builtLtaudit)).toMatchObject(NEEDLESS);
});

test('a change that touches no group needs no call', async () => {
  const aws = await serving(ACCOUNT_DATA);
  expect([(await live(aws, plan([plannedTemplate()]))).code, aws.calls]).toEqual([0, []]);
});

test.each(['DescribeLaunchTemplates', 'DescribeLaunchTemplateVersions', 'DescribeNodegroup'])(
  'a denied %s is a gap',
  async (denied) => {
    const aws = await serving(ACCOUNT_DATA);
    aws.intercept = ({ action }) => (action === denied ? 'denied' : undefined);
    expect(await live(aws)).toMatchObject({
      complete: false,
      gaps: [{ reason: 'denied', action: expect.stringContaining(denied) }],
    });
  },
);

test('a deleted version leaves the roll a real one', async () => {
  const withoutSecond = writes.map((write, index) => ({ ...write, number: index + 1 })).toSpliced(1, 1);
  const report = await live(await serving(account(template('workers', withoutSecond), running)));
  expect(report).toMatchObject({ code: 0, findings: [{ rule: 'planned-roll' }] });
});

test('the credentials of another account give a gap', async () => {
  const aws = await serving(ACCOUNT_DATA);
  expect(await live(aws, planIn('444455556666'))).toMatchObject({
    code: 3,
    gaps: [{ message: expect.stringContaining('444455556666') }],
  });
  expect(aws.calls.map(({ action }) => action)).toEqual(['GetCallerIdentity']);
  expect(await live(await serving(account()))).toMatchObject({
    code: 3,
    gaps: [{ source: 'templates' }, { source: 'nodegroups' }],
  });
});

test('--from gives the same from saved output', async () => {
  const files = { 'plan.json': planIn(), 'saved/account.json': ACCOUNT_DATA };
  expect(await check(files, ['--from', 'saved', 'plan.json'])).toMatchObject(NEEDLESS);
  const cutShort = { ...files, 'saved/account.json': { ...ACCOUNT_DATA, NextToken: 'a' } };
  expect(await check(cutShort, ['plan.json', '--from', 'saved'])).toMatchObject({ complete: false });
});

test('credentials without --live are refused, since they would not be used', async () => {
  expect(await runCheck({ 'plan.json': planIn() }, ['plan.json', '--profile', 'prod'])).toEqual(refused('--live'));
});
