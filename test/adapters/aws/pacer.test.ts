import { DescribeLaunchTemplatesCommand, EC2Client } from '@aws-sdk/client-ec2';
import { connect } from '../../../adapters/aws/client';
import { Memory } from '../../../adapters/aws/memory/memory';
import { Pacer } from '../../../adapters/aws/pacer';
import { Scan } from '../../../adapters/aws/scan';
import { parseSettings } from '../../../adapters/config/file';
import { serve, TARGET } from '../../support/live';
import { account, REGION } from '../../support/records';

/** Time passes only while the pacer sleeps, so the tests see its schedule and not this machine's speed. */
let mockNow = 0;
jest.mock('node:timers/promises', () => ({
  setTimeout: async (wait) => {
    mockNow += wait;
  },
}));
beforeEach(() => {
  jest.spyOn(performance, 'now').mockImplementation(() => mockNow);
  // The SDK's own wait before a retry is random, and real.
  jest.spyOn(Math, 'random').mockReturnValue(0);
});
afterEach(() => jest.restoreAllMocks());

const gapsBetween = (calls) => calls.slice(1).map(({ at }, index) => at - calls[index].at);

async function paced() {
  const aws = await serve(account());
  const client = new Pacer(5, () => new AbortController().signal).pace(
    connect(EC2Client, { endpoint: aws.endpoint, region: REGION }),
  );
  return { aws, call: () => client.send(new DescribeLaunchTemplatesCommand()) };
}

test('calls that are made at once leave one by one', async () => {
  const { call } = await paced();
  const start = mockNow;
  await Promise.all(Array.from({ length: 11 }, call));
  expect(mockNow - start).toBe(10 * 210);
});

test('retries wait their turn too, and throttling slows the calls until it has passed', async () => {
  const { aws, call } = await paced();
  const faults = [undefined, 'error', 'throttle', 'throttle'];
  aws.intercept = () => faults.shift();
  for (let made = 0; made < 20; made += 1) await call();
  const gaps = gapsBetween(aws.calls);
  expect(gaps.slice(0, 5)).toEqual([210, 210, 420, 840, 756]);
  expect(gaps.at(-1)).toBe(210);
});

test.each([
  [{}, { ec2: 5, eks: 5, autoscaling: 2, cloudtrail: 0.5, batch: 1 }],
  [{ maxRate: 1 }, { ec2: 1, eks: 1, autoscaling: 0.4, cloudtrail: 0.1, batch: 0.2 }],
])('with %j the services get just under %j calls a second', async (config, rates) => {
  const scan = new Scan({
    target: TARGET,
    settings: parseSettings(config),
    memory: await Memory.open(TARGET),
    clock: Date.now,
  });
  for (const [service, rate] of Object.entries(rates)) {
    scan.pacers[service].expect(100);
    expect(100_000 / scan.pacers[service].timeLeft).toBeCloseTo(rate / 1.05);
  }
  scan.close();
});
