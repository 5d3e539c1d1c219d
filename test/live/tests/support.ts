/** Runs the live test against a loopback AWS that already holds resources of others. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startSandbox } from '../../support/aws/sandbox';
import { startNode } from '../../support/cli';
import { ACCOUNT, group, REGION, template } from '../../support/records';
import { ASSUMPTIONS } from '../assumptions';

export const ROOT = join(__dirname, '../../..');
export const OTHER_RUN = { 'ltaudit-live-test': '00000000' };

export let aws;
export let folder;
beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'ltaudit-live-test-'));
  aws = await startSandbox(
    template('web'),
    group('web', { uses: ['web', 1] }),
    template('ltaudit-live-00000000-loop', undefined, { tags: OTHER_RUN }),
  );
});
afterEach(async () => {
  rmSync(folder, { recursive: true });
  await aws.close();
});

export function start(args = [], { account = ACCOUNT, input = 'yes\n' } = {}) {
  const where = [...(account ? ['--account', account] : []), '--region', REGION, '--output', folder];
  const command = ['--import', 'tsx', 'test/live/run.ts', ...where, ...args];
  return startNode(command, { endpoint: aws.endpoint, cwd: ROOT, input });
}

export const existing = () => [
  ...aws.account.LaunchTemplates.map(({ LaunchTemplateName }) => LaunchTemplateName),
  ...aws.account.AutoScalingGroups.map(({ AutoScalingGroupName }) => AutoScalingGroupName),
  ...aws.stacks.keys(),
  ...aws.objects,
];
export const AT_FIRST = ['web', 'ltaudit-live-00000000-loop', 'web'];

export const idsOf = (...steps) => steps.flatMap((step) => Object.keys(ASSUMPTIONS[step]));
