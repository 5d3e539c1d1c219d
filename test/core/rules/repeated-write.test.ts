import { HOUR, MINUTE } from '../../../core/util/time';
import { AGENTS, event, every, group, template, templateId } from '../../support/records';
import { groupUpdate } from '../../support/troubles';
import { ago, changes, judgeBy } from './builders';

const { finding, severity } = judgeBy('repeated-write');
const web = (extra = {}) => [template('web'), group('web', { uses: ['web', '$Latest'], ...extra })];
const sent = (times: number[], request = () => ({ defaultCooldown: 300 }), options = {}) =>
  times.map((at, index) => groupUpdate('web', at, request(index), options));
const often = every(MINUTE, 60);

test.each([
  ['24 repeats', sent(every(30 * MINUTE, 25)), 'medium'],
  ['23 repeats', sent(every(30 * MINUTE, 24)), undefined],
  ['repeats that have stopped', sent(every(MINUTE, 60, ago(HOUR))), undefined],
  [
    'requests that differ only in their token',
    sent(often, (n) => ({ defaultCooldown: 1, clientToken: `t${n}` })),
    'medium',
  ],
  ['requests that take turns', sent(often, (n) => ({ defaultCooldown: n % 2 })), undefined],
  ['requests that set only sizes', sent(often, () => ({ minSize: 1, desiredCapacity: 4 })), undefined],
  ["a service's own requests", sent(often, undefined, { by: 'AWSServiceRoleForECS' }), undefined],
  [
    "repeats with an autoscaler's requests between them",
    [sent(often), sent(every(MINUTE, 60, ago(9000)), (n) => ({ desiredCapacity: n }))],
    'medium',
  ],
])('%s', async (_, calls, expected) => {
  expect(await severity([web(), calls])).toBe(expected);
});

test('a request is no repeat when a new version came before it', async () => {
  const versions = template('web', changes(often.map((at) => at - 5000)));
  expect(await severity([versions, group('web', { uses: ['web', '$Latest'] }), sent(often)])).toBeUndefined();
});

test('a default that is set again and again is reported on the template', async () => {
  const request = { ModifyLaunchTemplateRequest: { LaunchTemplateId: templateId('web'), SetDefaultVersion: 1 } };
  const calls = often.map((at) => event('ModifyLaunchTemplate', at, { request }));
  expect(await finding([web(), calls])).toMatchObject({
    resource: { type: 'launch-template' },
    evidence: { count: 59 },
  });
});

describe('the pause for Crossplane', () => {
  const firstStep = async (tags) =>
    (await finding([web({ tags }), sent(often, undefined, { agent: AGENTS.crossplane })])).steps[0];
  const kind = 'autoscalinggroup.autoscaling.aws.upbound.io';

  test('is a command where tags name the resource', async () => {
    expect((await firstStep({ 'crossplane-kind': kind, 'crossplane-name': 'web-x7k2' })).commands).toEqual([
      `kubectl annotate ${kind} web-x7k2 crossplane.io/paused=true --overwrite`,
    ]);
  });

  test.each([
    ['a name that is not one', { 'crossplane-kind': kind, 'crossplane-name': '--all' }],
    ['shell text', { 'crossplane-kind': kind, 'crossplane-name': 'a; rm -rf x' }],
    ['the kind of another resource', { 'crossplane-kind': 'nodegroup.eks.aws.upbound.io', 'crossplane-name': 'web' }],
    [
      'no namespace where one is needed',
      { 'crossplane-kind': kind.replace('aws.', 'aws.m.'), 'crossplane-name': 'web' },
    ],
  ])('is only words where they hold %s', async (_, tags) => {
    expect(await firstStep(tags)).toEqual({ step: 'stop', text: expect.stringContaining('crossplane.io/paused') });
  });
});
