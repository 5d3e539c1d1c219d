import { parseSettings } from '../../adapters/config/file';
import { evaluate } from '../../core/evaluate';
import { RULES } from '../../core/rules';
import { MINUTE } from '../../core/util/time';
import { brief, findingsOf, inventoryOf } from '../support/judge';
import { ACCOUNT, account, event, every, group, launchData, REGION, template, templateId } from '../support/records';
import { alarms, noops, OLD } from './rules/builders';

const looping = (count = 5, options = {}) => template('web', noops(every(10 * MINUTE, count)), options);
const evaluated = async (document, config = {}, rules = RULES) =>
  evaluate(await inventoryOf(document), parseSettings(config), rules);
const briefOf = ({ sightings }) => brief(sightings.map(({ finding }) => finding));

test('the rule ids are public', () => {
  expect(RULES.map(({ id }) => id)).toEqual([
    'noop-versions',
    'version-loop',
    'version-flapping',
    'version-churn',
    'version-quota',
    'template-quota',
    'nodegroup-update-loop',
    'needless-roll',
    'repeated-write',
    'size-reset',
    'refused-edit',
    'failing-loop',
    'nodegroup-stuck',
    'throttle-risk',
    'dangling-reference',
    'cannot-launch',
    'instance-churn',
    'refresh-stuck',
    'stale-version',
    'settings-dropped',
    'imdsv1-allowed',
    'public-ip',
    'unencrypted-volume',
    'user-data-secret',
  ]);
});

test("a finding's id stays as its evidence grows", async () => {
  for (const count of [5, 9]) {
    const [{ id }] = await findingsOf(account(looping(count)));
    expect(id).toBe(`${ACCOUNT}/${REGION}/version-loop/launch-template/${templateId('web')}`);
  }
});

test('a rule that throws becomes a gap, with none of its findings, while the rest run', async () => {
  const [noopVersions, ...rest] = RULES;
  function* check(context) {
    yield* noopVersions.check(context);
    throw new Error('out of luck');
  }
  const result = await evaluated(account(looping()), {}, [{ ...noopVersions, check }, ...rest]);
  expect(briefOf(result)).toEqual(['high version-loop web']);
  expect(result.gaps).toMatchObject([
    { source: 'rule', rule: 'noop-versions', region: REGION, message: 'Rule noop-versions failed: out of luck' },
  ]);
});

test('rules without their input are skipped and named, which is no gap', async () => {
  const result = await evaluated({ LaunchTemplateVersions: looping().LaunchTemplateVersions });
  expect(briefOf(result)).toEqual(['high version-loop web', 'low noop-versions web']);
  expect(result.gaps).toEqual([]);
  expect(result.skipped.map(({ rule }) => rule)).toEqual([
    'template-quota',
    'nodegroup-update-loop',
    'needless-roll',
    'repeated-write',
    'size-reset',
    'refused-edit',
    'failing-loop',
    'nodegroup-stuck',
    'dangling-reference',
    'cannot-launch',
    'instance-churn',
    'refresh-stuck',
    'stale-version',
  ]);
});

test.each([
  [{}, {}, []],
  [{}, { disabledRules: ['version-loop'] }, [{ rule: 'version-loop', reason: 'turned off in the config' }]],
  [{ CapturedAt: undefined }, {}, [{ rule: 'dangling-reference', reason: expect.stringContaining('CapturedAt') }]],
])('a whole account with %j and the config %j skips %j', async (change, config, skipped) => {
  const result = await evaluated({ ...account(looping()), ...change }, config);
  expect(result.skipped).toEqual(skipped);
  expect(briefOf(result).includes('high version-loop web')).toBe(!config.disabledRules);
});

test("a mute by tag marks that resource's findings and no others", async () => {
  const document = account(looping(2, { tags: { stage: 'test' } }), template('api', noops([OLD + MINUTE])));
  const findings = await findingsOf(document, { mute: [{ tag: { stage: 'test' }, reason: 'Known.' }] });
  expect(Object.fromEntries(findings.map(({ resource, muteReason }) => [resource.name, muteReason]))).toEqual({
    web: 'Known.',
    api: undefined,
  });
});

test('a finding stays small however many fields differ', async () => {
  const empty = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`Field${index}`.padEnd(3000, 'x'), '']));
  const web = template('web', [{ at: OLD }, { at: OLD + MINUTE, data: launchData(empty) }]);
  const [{ evidence, fix }] = await findingsOf(account(web));
  expect(evidence.fields).toHaveLength(50);
  expect(fix.length).toBeLessThanOrEqual(2000);
});

test('a template whose versions were not given is named as unread', async () => {
  const { LaunchTemplates } = template('api');
  const { unread, notes } = await evaluated(account(looping(), { LaunchTemplates }));
  expect(unread).toEqual(['images', 'key pairs', 'security groups', 'versions of api']);
  expect(notes).toEqual(['The versions of api were not in the input, so they were not checked.']);
});

test('what an AWS service operates gets no finding', async () => {
  const broken = (extra) => [
    template('web'),
    group('web', { uses: ['web', 7], ...extra }),
    every(MINUTE, 40).map((at) =>
      event('UpdateAutoScalingGroup', at, { request: { autoScalingGroupName: 'web' }, error: ['AccessDenied', 'No.'] }),
    ),
  ];
  expect(await alarms(broken({}))).toEqual(['critical dangling-reference web', 'high failing-loop web']);
  expect(await alarms(broken({ Operator: { Principal: 'eks.amazonaws.com' } }))).toEqual([]);
});
