import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { every, group, image, launched, nodegroup, template, uuid } from '../../support/records';
import { ELB, shortLives } from '../../support/troubles';
import { ago, judgeBy, keptByEks, OLD } from './builders';

const { finding, severity } = judgeBy('instance-churn');
const web = (extra = {}) => [template('web'), group('web', { uses: ['web', 1], ...extra })];
const often = every(5 * MINUTE, 20);
const healthy = (count: number) => every(MINUTE, count).map((at, index) => launched('web', at, `i-0aa${index}`));

test.each([
  ['4 over 30 minutes', shortLives('web', every(10 * MINUTE, 4)), 'high'],
  ['3 over an hour', shortLives('web', every(30 * MINUTE, 3)), undefined],
  ['20 within 20 minutes', shortLives('web', every(MINUTE, 20)), undefined],
  ['ended over 2 hours ago', shortLives('web', every(5 * MINUTE, 20, ago(121 * MINUTE))), undefined],
  ['that lived for 31 minutes', shortLives('web', often, ELB, 31 * MINUTE), undefined],
  ['that are half of those launched', [shortLives('web', every(10 * MINUTE, 4)), healthy(4)], 'high'],
  ['that are under half of those launched', [shortLives('web', every(10 * MINUTE, 4)), healthy(5)], undefined],
])('instances %s', async (_, activities, expected) => {
  expect(await severity([web(), activities])).toBe(expected);
});

test.each([
  ['an EC2 instance status checks failure', 'high'],
  ['an EBS volume health check failure', 'high'],
  ['a health check failure of a service that is new', 'high'],
  ['a user health-check', undefined],
  ['an EC2 health check indicating it has been terminated or stopped', undefined],
  ['an EC2 Spot Instance interruption notice', undefined],
  ['an EC2 instance rebalance recommendation', undefined],
  ['an instance refresh', undefined],
  ['a difference between desired and actual capacity', undefined],
])('an end in response to %s', async (reason, expected) => {
  expect(await severity([web(), shortLives('web', often, reason)])).toBe(expected);
});

describe('instances that end themselves', () => {
  const editedAt = (at: number, groupAge = 30 * DAY) => [
    template('web', [{ at: OLD }, { at, data: image(2) }]),
    group('web', { uses: ['web', '$Latest'], at: ago(groupAge) }),
    shortLives('web', often, 'a user health-check'),
  ];

  test('count when those of the version before did not, and name the edit', async () => {
    expect((await finding(editedAt(ago(3 * HOUR)))).evidence).toMatchObject({ suspectVersion: 2, previousVersion: 1 });
  });

  test('do not count when those of the version before did too', async () => {
    const before = shortLives('web', [ago(3 * DAY)], 'a user health-check');
    expect(await severity([editedAt(ago(3 * HOUR)), before])).toBeUndefined();
  });

  test('do not count when the version before ran for under a day', async () => {
    expect(await severity(editedAt(ago(3 * HOUR), 20 * HOUR))).toBeUndefined();
  });
});

test("a node group's instances are reported on the node group", async () => {
  const parts = [nodegroup('prod/web'), keptByEks('prod/web', [{ at: OLD }])];
  const ends = shortLives(`eks-web-${uuid('prod/web')}`, often, 'an EC2 instance status checks failure');
  expect((await finding([parts, ends])).resource.name).toBe('prod/web');
});

test.each([
  [0, 4 * MINUTE, /^Its health check grace period is 0/],
  [120, 4 * MINUTE, /^If an instance needs more than 120 seconds/],
  [120, 25 * MINUTE, /^Read a new instance's console output/],
])('with a grace period of %d, the fix fits', async (HealthCheckGracePeriod, lifetime, opening) => {
  expect((await finding([web({ HealthCheckGracePeriod }), shortLives('web', often, ELB, lifetime)])).fix).toMatch(
    opening,
  );
});
