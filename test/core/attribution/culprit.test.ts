import { describeCause } from '../../../core/attribution/culprit';
import { shortPrincipal, withoutSession } from '../../../core/model/principal';
import { DAY, HOUR, MINUTE, SECOND } from '../../../core/util/time';
import {
  AGENTS,
  event,
  every,
  NOW,
  nodegroup,
  nodegroupEvent,
  roleArn,
  template,
  versionEvent,
  versionUpdate,
} from '../../support/records';
import { ago, judgeBy, noops, OLD } from '../rules/builders';

const TIMES = every(10 * MINUTE, 5);
const as = (tool, by = 'robot') => ({ by, agent: AGENTS[tool] });
const cause = (tool, role = 'robot') => ({ tool, principal: roleArn(role) });

describe("a template's culprit", () => {
  const toCause = async (...parts) => (await judgeBy('version-loop').finding(parts)).cause;
  const web = template('web', noops(TIMES, { by: 'robot' }));
  const unnumbered = (at, options) =>
    event('CreateLaunchTemplateVersion', at, { request: { LaunchTemplateName: 'web' }, ...options });

  test.each([
    ['no trail', [], 'unknown'],
    ['its own call', versionEvent('web', 6, NOW, as('crossplane')), 'crossplane'],
    ['a call by name', unnumbered(NOW, as('crossplane')), 'crossplane'],
    ['calls on another template', [template('api'), versionEvent('api', 6, NOW, as('terraform'))], 'unknown'],
    ["another role's call", unnumbered(NOW, as('terraform', 'admin')), 'unknown'],
    ['a failed call', unnumbered(NOW, { ...as('terraform'), error: ['Client.Invalid', ''] }), 'unknown'],
    [
      "its own call among the role's older ones",
      [versionEvent('web', 6, NOW, as('crossplane')), every(DAY, 3, ago(DAY)).map((at) => unnumbered(at, as('cli')))],
      'crossplane',
    ],
    [
      'calls that only their times link to the versions',
      [unnumbered(NOW - SECOND, as('crossplane')), every(DAY, 3, ago(DAY)).map((at) => unnumbered(at, as('cli')))],
      'crossplane',
    ],
  ])('with %s', async (_, calls, tool) => {
    expect(await toCause(web, calls)).toEqual(cause(tool));
  });

  test('is who wrote most of the no-ops, not who made the template or wrote last', async () => {
    const writes = [...noops(TIMES, { by: 'robot' }), { at: NOW, by: 'admin' }];
    expect(await toCause(template('web', writes), versionEvent('web', 7, NOW, as('cli', 'admin')))).toEqual(
      cause('unknown'),
    );
  });

  test("is matched though only the trail gives the role's path", async () => {
    const call = versionEvent('web', 6, NOW, as('terraform', 'teams/ci/robot'));
    expect(await toCause(web, call)).toEqual(cause('terraform', 'teams/ci/robot'));
  });

  test.each([
    ['web', 'cloudformation'],
    ['eksctl-prod-nodegroup-web', 'eksctl'],
  ])('behind a stack that writes %s is %s', async (name, tool) => {
    const call = versionEvent(name, 6, NOW, { agent: 'cloudformation.amazonaws.com' });
    expect((await toCause(template(name, noops(TIMES)), call)).tool).toBe(tool);
  });
});

describe("a node group's culprit", () => {
  const updates = TIMES.map((at) => versionUpdate(at, 'web', 1));
  const looping = [template('web', [{ at: OLD, by: 'writer' }]), nodegroup('prod/web', { uses: ['web', 1], updates })];
  const call = (name, at, options, action = 'UpdateNodegroupVersion') => nodegroupEvent(action, name, at, options);
  const INFERRED = { ...cause('unknown', 'writer'), inferred: true };

  test.each([
    ['no trail', [], INFERRED],
    ['its own call', call('prod/web', NOW + SECOND, as('crossplane')), cause('crossplane')],
    ['a call between its updates', call('prod/web', ago(5 * MINUTE), as('crossplane')), cause('crossplane')],
    ['a call from before the loop', call('prod/web', ago(2 * HOUR), as('cli')), INFERRED],
    ['a call on its namesake in another cluster', call('test/web', NOW, as('terraform')), INFERRED],
    ['a call of another kind', call('prod/web', NOW, as('cli'), 'UpdateNodegroupConfig'), INFERRED],
    [
      'a nearer and a further call',
      [call('prod/web', ago(SECOND), as('crossplane')), call('prod/web', NOW + MINUTE, as('cli', 'admin'))],
      cause('crossplane'),
    ],
  ])('with %s', async (_, calls, expected) => {
    expect((await judgeBy('nodegroup-update-loop').finding([looping, calls])).cause).toEqual(expected);
  });
});

test.each([
  ['arn:aws:sts::1:assumed-role/ci/run-42', 'arn:aws:iam::1:role/ci', 'role/ci'],
  ['arn:aws-cn:sts::1:assumed-role/ci/a@example.com', 'arn:aws-cn:iam::1:role/ci', 'role/ci'],
  ['arn:aws:iam::1:role/teams/ci', 'arn:aws:iam::1:role/teams/ci', 'role/ci'],
  ['arn:aws:iam::1:user/ana', 'arn:aws:iam::1:user/ana', 'user/ana'],
  ['arn:aws:iam::1:root', 'arn:aws:iam::1:root', 'root'],
])('%s is the principal %s, or %s for short', (arn, principal, short) => {
  expect(withoutSession(arn)).toBe(principal);
  expect(shortPrincipal(principal)).toBe(short);
});

test.each([
  [cause('crossplane'), 'Crossplane, as role/robot'],
  [{ ...cause('unknown'), inferred: true }, 'probably role/robot'],
  [{ tool: 'unknown' }, undefined],
])('%j reads as %j', (given, text) => {
  expect(describeCause(given)).toBe(text);
});
