import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { builtLtaudit } from '../../support/cli';
import { template } from '../../support/records';
import { ASSUMPTIONS, OUT_OF_REACH } from '../assumptions';
import { AT_FIRST, aws, existing, folder, idsOf, OTHER_RUN, start } from './support';

const idsThat = (outcome, stdout) =>
  [...stdout.matchAll(new RegExp(`^${outcome} +([\\w-]+):`, 'gm'))].map(([, id]) => id);

/** The loopback AWS enforces no policy, so this stands for the mute policy's conditions. */
const mutePolicy = ({ action, accessKey, params }) =>
  action === 'PutItem' &&
  accessKey.startsWith('ASIA') &&
  (params.Item.pk.S !== 'MUTE' || params.Item.status) &&
  'denied';

test('where AWS behaves as assumed, everything holds, the answers can be scanned, and nothing is left', async () => {
  aws.intercept = mutePolicy;
  const { code, stdout } = await start(['--node-group', '--failing-launch']).done;
  expect(idsThat('held', stdout)).toEqual(idsOf(...Object.keys(ASSUMPTIONS)));
  expect(idsThat('not checked', stdout)).toEqual(Object.keys(OUT_OF_REACH));
  expect(code).toBe(0);
  expect(existing()).toEqual(AT_FIRST);

  const answers = join(folder, readdirSync(folder)[0], 'answers');
  const scanned = await builtLtaudit(['scan', '--from', answers, '--format', 'json']);
  expect(JSON.parse(scanned.stdout).findings.map(({ rule }) => rule)).toContain('noop-versions');
});

test('a wrong assumption fails, one that could not be checked does not hold, and no instance is asked for', async () => {
  aws.intercept = ({ action }) => {
    for (const event of aws.account.Events)
      event.CloudTrailEvent = event.CloudTrailEvent.replace('"versionNumber"', '"number"');
    return action === 'SetAlarmState' && 'denied';
  };
  const { code, stdout } = await start().done;
  expect(idsThat('FAILED', stdout)).toEqual(['version-event', 'mute-policy']);
  const unchecked = ['alarm', ...idsOf('nodeGroup', 'failingLaunch'), ...Object.keys(OUT_OF_REACH)];
  expect(idsThat('not checked', stdout)).toEqual(unchecked);
  expect(code).toBe(1);
  const sizes = aws.calls.flatMap(({ params }) => params.DesiredCapacity ?? []);
  expect(new Set(sizes)).toEqual(new Set(['0']));
  expect(existing()).toEqual(AT_FIRST);
});

test('after a killed run, --clean-up removes only what has its name and its tag, and says when it could not', async () => {
  const { child, done } = start();
  aws.intercept = ({ action }) => void (action === 'UpdateAutoScalingGroup' && child.kill('SIGKILL'));
  const [, id] = /--clean-up (\w+)/.exec((await done).stdout);
  const lookalike = `ltaudit-live-${id}-failing`;
  aws.account.LaunchTemplates.push(...template(lookalike, undefined, { tags: OTHER_RUN }).LaunchTemplates);

  aws.intercept = ({ action }) => action === 'DeleteAutoScalingGroup' && 'denied';
  expect(await start(['--clean-up', id]).done).toMatchObject({ code: 2, stderr: expect.stringContaining(id) });
  expect(existing()).toContain(`ltaudit-live-${id}-empty`);

  aws.intercept = undefined;
  expect((await start(['--clean-up', id]).done).code).toBe(0);
  expect(existing().sort()).toEqual([...AT_FIRST, lookalike].sort());
});
