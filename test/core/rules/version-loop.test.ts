import { gzipSync } from 'node:zlib';
import { parseSettings } from '../../../adapters/config/file';
import { evaluate } from '../../../core/evaluate';
import { sampled } from '../../../core/model/read';
import { DAY, HOUR, iso, MINUTE } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import {
  AGENTS,
  account,
  base64,
  every,
  launchData,
  NOW,
  REGION,
  roleArn,
  template,
  templateId,
  versionEvent,
} from '../../support/records';
import { ago, alarms, changes, image, judgeBy, LOOP_EDGES, noops } from './builders';

const { finding, severity } = judgeBy('version-loop');

test.each(LOOP_EDGES)('no-ops %s', async (_, times, expected) => {
  expect(await severity(template('web', noops(times)))).toBe(expected);
});

test('real changes are no loop, and one among no-ops does not end it', async () => {
  const times = every(10 * MINUTE, 8);
  expect(await severity(template('web', changes(times)))).toBeUndefined();
  const edited = times.map((at, index) => ({ at, data: image(index < 4 ? 1 : 2) }));
  expect((await finding(template('web', edited))).evidence.count).toBe(6);
});

test.each([
  [{ loopCount: 5 }, undefined],
  [{ loopMinutes: 31 }, undefined],
  [{ fastPerDay: 145 }, 'medium'],
  [{ stoppedMinutes: 5, stoppedGaps: 2 }, undefined],
  [{ stoppedMinutes: 5 }, 'high'],
  [{ windowDays: 0.02 }, undefined],
])('follows the thresholds %j', async (thresholds, expected) => {
  const web = template('web', noops(every(10 * MINUTE, 4, ago(20 * MINUTE))));
  expect(await severity(web, { thresholds })).toBe(expected);
});

test.each([
  ['crossplane', /paused.*iamInstanceProfile: \{\}.*Observe/],
  ['terraform', /Pause the pipeline.*placement \{\}/],
  ['unknown', /runs as role\/robot.*compare its launch data/],
])('gives the numbers, and the fix for %s', async (tool, fix) => {
  const found = await finding([
    template('web', noops(every(10 * MINUTE, 7), { by: 'robot' })),
    tool in AGENTS ? versionEvent('web', 8, NOW, { by: 'robot', agent: AGENTS[tool] }) : [],
  ]);
  expect(found).toMatchObject({
    title: '7 versions that change nothing were written in 1 hour, one every 10 minutes.',
    evidence: { count: 7, perDay: 144, lastAt: iso(NOW) },
    cause: { tool, principal: roleArn('robot') },
    since: iso(ago(HOUR)),
    fix: expect.stringMatching(fix),
  });
});

describe('where a controller prunes as it writes', () => {
  /** Version 1, made 10 days before the newest, and the newest two. */
  const pruned = ({ latest = 5000, age = MINUTE, gap = MINUTE, data } = {}) =>
    template('web', [
      { at: ago(age + 10 * DAY) },
      { at: ago(age + gap), number: latest - 1 },
      { at: ago(age), ...(data && { data }) },
    ]);

  test.each([
    ['the numbers rise by 24 a day', { latest: 241 }, 'high'],
    ['the numbers rise by less', { latest: 240 }, undefined],
    ['the newest is 59 minutes old', { age: 59 * MINUTE }, 'high'],
    ['the newest is an hour old', { age: HOUR }, undefined],
    ['the newest is a change', { data: image(2) }, undefined],
    ['the numbers come from a loop that ended hours ago', { gap: 8 * HOUR }, undefined],
    ['the numbers come from a loop that ended days ago', { gap: 3 * DAY }, undefined],
  ])('%s', async (_, options, expected) => {
    expect(await severity(pruned(options))).toBe(expected);
  });

  test("the template's creation stands in for a deleted version 1", async () => {
    const web = pruned();
    web.LaunchTemplateVersions.shift();
    web.LaunchTemplates[0].DefaultVersionNumber = 5000;
    expect(await alarms(web)).toEqual(['high version-loop web', 'low noop-versions web']);
  });

  test('CloudTrail shows a young loop on an old template', async () => {
    const calls = every(MINUTE, 40, ago(MINUTE)).map((at, index) => versionEvent('web', 61 + index, at));
    expect(await severity(pruned({ latest: 100 }))).toBeUndefined();
    expect((await finding([pruned({ latest: 100 }), calls])).evidence).toMatchObject({ pruned: true, perDay: 1440 });
  });

  test('a count from a sample of CloudTrail does not look exact', async () => {
    const calls = every(MINUTE, 40, ago(MINUTE)).map((at, index) => versionEvent('web', 61 + index, at));
    const inventory = await inventoryOf(account(pruned({ latest: 100 }), calls));
    const loop = () => evaluate(inventory, parseSettings({})).sightings[0].finding;
    expect(loop().title).toMatch(/^40 versions/);
    inventory.reads.events = { extent: 'whole', byKey: { CreateLaunchTemplateVersion: sampled(ago(40 * MINUTE)) } };
    expect(loop()).toMatchObject({
      title: expect.stringMatching(/^At least 40 versions/),
      evidence: { atLeast: true },
    });
  });

  test('there is nothing to clean up', async () => {
    expect((await finding(pruned())).steps.map(({ step }) => step)).toEqual(['stop', 'repair', 'verify']);
  });
});

describe('the fix', () => {
  const TIMES = every(10 * MINUTE, 8);
  const packed = (level) => launchData({ UserData: base64(gzipSync('#!/bin/sh\nexec /opt/start\n', { level })) });
  const writtenBy = (tool, dataAt) =>
    finding([
      template(
        'web',
        TIMES.map((at, index) => ({ at, data: dataAt(index) })),
      ),
      versionEvent('web', 8, NOW, { agent: AGENTS[tool] }),
    ]);

  test.each([
    ['identical versions', () => launchData(), /placement \{\}/, /spelling|packed/],
    ['user data that was packed anew once', (index) => packed(index ? 1 : 9), /placement \{\}/, /UserData/],
    ['user data that is packed anew each time', (index) => packed(index % 2 ? 1 : 9), /packed anew/, /placement/],
    [
      'a default that comes and goes',
      (index) => launchData(index % 2 ? { Monitoring: { Enabled: false } } : {}),
      /how Monitoring.Enabled is written/,
      /placement/,
    ],
  ])('fits %s', async (_, dataAt, wanted, unwanted) => {
    const { fix } = await writtenBy('terraform', dataAt);
    expect(fix).toMatch(wanted);
    expect(fix).not.toMatch(unwanted);
  });

  test('does not call a template imported that Crossplane created', async () => {
    const { fix } = await writtenBy('crossplane', () => launchData());
    expect(fix).toContain('iamInstanceProfile: {}');
    expect(fix).not.toMatch(/import|Observe/);
  });

  test('has four steps, with commands for this template', async () => {
    const { steps } = await writtenBy('terraform', () => launchData());
    expect(steps.map(({ step, commands }) => [step, commands])).toEqual([
      ['stop', undefined],
      ['repair', undefined],
      ['clean-up', [`ltaudit prune ${templateId('web')} --region ${REGION}`]],
      ['verify', [`ltaudit verify ${templateId('web')} --region ${REGION}`]],
    ]);
  });
});
