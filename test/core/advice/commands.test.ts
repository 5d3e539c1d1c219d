import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import fc from 'fast-check';
import { withAccess } from '../../../core/advice/steps';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { demoAccount } from '../../support/demo-account';
import { commandsIn, findingsOf } from '../../support/judge';
import {
  ACCOUNT,
  AGENTS,
  account,
  base64,
  every,
  group,
  launchData,
  NOW,
  nodegroup,
  nodegroupEvent,
  REGION,
  template,
  versionEvent,
  versionUpdate,
} from '../../support/records';
import { ago, changes, image, noops, OLD } from '../rules/builders';

const OFTEN = every(10 * MINUTE, 6);
const PLACEHOLDER = /\b(ID|N|NAME|FILE|GROUP|CLUSTER|TEMPLATE(_ID)?|VERSION|undefined|unknown|NaN)\b|<\w+>|…|file:\/\//;

/** An account in every kind of trouble with a command, in which each name that people choose holds `text`. */
function troubled(text, agent) {
  const risky = launchData({
    MetadataOptions: { HttpTokens: 'optional' },
    NetworkInterfaces: [{ DeviceIndex: 0, AssociatePublicIpAddress: true, Groups: [text] }],
    BlockDeviceMappings: [{ DeviceName: text, Ebs: { Encrypted: false, SnapshotId: 'snap-01' } }],
  });
  const leaky = { ...risky, UserData: base64('#!/bin/sh\nexport DB_PASSWORD=r8Lw3Zq6TnY2vHx5\n') };
  const histories = {
    loop: noops(every(3 * MINUTE, 30)),
    flap: OFTEN.map((at, index) => ({ at, data: image(index % 2) })),
    churn: changes(every(HOUR, 26)),
    risky: [{ at: OLD, data: risky }],
    lagging: [{ at: OLD, data: leaky }, { at: ago(20 * DAY) }],
    dropped: [{ at: OLD }, { at: NOW, data: { ImageId: 'ami-2', KeyName: text } }],
  };
  const named = (kind) => `${text}/${kind}`;
  const updates = OFTEN.map((at) => versionUpdate(at, named('loop'), 1));
  return account(
    Object.entries(histories).map(([kind, writes]) => [
      template(named(kind), writes),
      agent ? versionEvent(named(kind), writes.length, writes.at(-1).at, { agent }) : [],
    ]),
    nodegroup(`prod/${text}`, { uses: [named('loop'), 1], updates }),
    agent ? nodegroupEvent('UpdateNodegroupVersion', `prod/${text}`, NOW, { agent }) : [],
    group(`g${text}`, { uses: [named('dropped'), '$Latest'] }),
  );
}

const FULL_REGION = { quotas: { templatesPerRegion: 6 } };

function expectPastable(findings) {
  const commands = commandsIn(findings);
  expect(commands.length).toBeGreaterThan(10);
  for (const command of commands) {
    expect(command).not.toMatch(PLACEHOLDER);
    expect(command).toMatch(new RegExp(`^(aws|ltaudit) .* --region ${REGION}$`));
  }
  // A command in the middle of a sentence would be pasted too, and has no region.
  const texts = findings.flatMap(({ steps }) => steps.map(({ text }) => text));
  expect(texts.filter((text) => /`(aws|ltaudit) /.test(text))).toEqual([]);
}

test("the demo's commands can be pasted", async () => {
  expectPastable(await findingsOf(demoAccount()));
});

test.each([undefined, ...Object.values(AGENTS)])('the commands for the agent %p can be pasted', async (agent) => {
  expectPastable(await findingsOf(troubled('web', agent), FULL_REGION));
});

/** The words that a shell gives each command. Both programs are functions that only print them. */
function wordsInShell(commands) {
  const printers = ['aws', 'ltaudit'].map((name) => `${name}() { printf '%s\\0' ${name} "$@"; printf '\\1'; }`);
  const printed = execFileSync('sh', ['-c', [...printers, ...commands].join('\n')], {
    cwd: tmpdir(),
    encoding: 'utf8',
  });
  return printed
    .split('\0\x01')
    .slice(0, -1)
    .map((command) => command.split('\0'));
}

test('whatever the names, each command has the same words as for a plain name', async () => {
  const PLAIN = 'plainname';
  async function wordsFor(text) {
    const commands = commandsIn(await findingsOf(troubled(text), FULL_REGION));
    // The builders make a template's id from its name.
    const words = wordsInShell(commands.map((command) => command.replaceAll(/lt-0[\da-f]{16}/g, 'lt-0')));
    return words.map((command) => command.map((word) => (/^\[?\{"/.test(word) ? JSON.parse(word) : word)));
  }
  const sorted = (commands) => commands.map((words) => JSON.stringify(words)).sort();
  const plain = sorted(await wordsFor(PLAIN));
  expect(plain.filter((command) => command.includes(PLAIN)).length).toBeGreaterThanOrEqual(4);

  const pieces = fc.constantFrom(...' \'"`;&|<>*?#!\\\n\t,=(){}[]~é', '$(echo)', '$HOME', '--force', 'a');
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { minLength: 1, maxLength: 8 }), async (chosen) => {
      const text = `x${chosen.join('')}x`;
      const expected = plain.map((command) => command.replaceAll(PLAIN, () => JSON.stringify(text).slice(1, -1)));
      expect(sorted(await wordsFor(text))).toEqual(expected.sort());
    }),
    { numRuns: 40, seed: 1 },
  );
});

describe('the account that a command acts on', () => {
  const ROLE = `arn:aws:iam::${ACCOUNT}:role/audit`;
  const printedFor = async (access) => (await findingsOf(troubled('web'))).map((found) => withAccess(found, access));

  test('every step with a command names it', async () => {
    const steps = (await printedFor({})).flatMap((found) => found.steps).filter(({ commands }) => commands);
    expect(steps.length).toBeGreaterThan(10);
    expect(steps.filter(({ text }) => !text.endsWith(`(in account ${ACCOUNT}):`))).toEqual([]);
  });

  test('every command carries the profile, in the steps and in the one-line fix', async () => {
    for (const finding of await printedFor({ profile: 'staging eu' }))
      for (const command of commandsIn([finding])) {
        expect(command).toMatch(/ --profile 'staging eu'$/);
        expect(finding.fix).toContain(`\`${command}\``);
      }
  });

  test("with a role, the AWS CLI does not get the profile, which is another account's", async () => {
    const commands = commandsIn(await printedFor({ profile: 'hub', roleArn: ROLE }));
    const endings = commands.map((command) => `${command.split(' ')[0]}${command.split(REGION).at(-1)}`);
    expect(new Set(endings)).toEqual(new Set(['aws', `ltaudit --profile hub --role-arn ${ROLE}`]));
  });
});
