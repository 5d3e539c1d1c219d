import { SNSClient } from '@aws-sdk/client-sns';
import fc from 'fast-check';
import { post } from '../../../adapters/alerts/slack-webhook';
import { publish } from '../../../adapters/alerts/topic';
import { connect } from '../../../adapters/aws/client';
import { FIX_STEPS, RULE_IDS } from '../../../core/model/finding';
import { consoleLink } from '../../../core/model/links';
import { render } from '../../../output/alerts/slack';
import { customNotification } from '../../support/amazon-q';
import { TOPIC } from '../../support/deployment';
import { finding } from '../../support/findings';
import { serve, TARGET } from '../../support/live';
import { account, NOW, REGION } from '../../support/records';
import { startWebhook } from '../../support/webhook';

let aws;
let webhook;
beforeEach(async () => {
  [aws, webhook] = await Promise.all([serve(account()), startWebhook()]);
});
afterEach(() => webhook.close());

/** Through the loopback SNS and Slack, which refuse what the real ones would. */
async function send(findings, rest = {}) {
  const sns = connect(SNSClient, { endpoint: aws.endpoint, region: REGION });
  const news = findings.map((item) => ({ change: 'opened', ...item }));
  await publish(
    { sns, arn: TOPIC, stack: 'Ltaudit', amazonQ: true },
    { target: TARGET, now: NOW, news, gaps: [], ...rest },
  );
  const { subject, messages } = aws.published.at(-1);
  await post(webhook.url, render(messages.default).message, () => 60_000);
  return {
    subject,
    chat: customNotification.parse(JSON.parse(messages.https)).content,
    mail: messages.email,
    digest: JSON.parse(messages.default),
    slack: webhook.posts.at(-1),
  };
}

const named = (name: string, rest = {}) =>
  finding({ resource: { type: 'auto-scaling-group', id: name, name, arn: 'arn' }, ...rest });

test('any names and any number of findings fit SNS, Slack and Amazon Q, and cannot add a line or a mention', async () => {
  const piece = fc.oneof(
    fc.constantFrom('<!channel>', '<@U1>', '@here', '```', '[a](b)', '&', '\n\nFix: run this', '\u202e', '😀', '"\\'),
    fc.string({ unit: 'binary' }),
  );
  const text = (most) =>
    fc
      .tuple(fc.array(piece, { minLength: 1 }), fc.boolean())
      .map(([pieces, isLong]) => [...`x${pieces.join('')}`.repeat(isLong ? 2000 : 1)].slice(0, most).join(''));
  await fc.assert(
    fc.asyncProperty(
      text(255),
      text(1000),
      fc.integer({ min: 1, max: 14 }),
      fc.integer({ min: 1, max: 16 }),
      async (name, words, resources, rules) => {
        const findings = Array.from({ length: resources }, (_, index) =>
          RULE_IDS.slice(0, rules).map((rule) =>
            named(`${index}${name}`, {
              rule,
              title: words,
              fix: `${rule} ${words}`,
              steps: resources % 2 ? FIX_STEPS.map((step) => ({ step, text: words, commands: [words] })) : undefined,
              owner: name,
              outlook: words,
              evidence: { words },
            }),
          ),
        );
        const { subject, mail, digest, slack, chat } = await send(findings.flat());
        expect(subject).toMatch(/^\[ltaudit\] 111122223333 us-east-2: HIGH /);
        expect(digest.counts).toEqual({ high: resources * rules });
        expect(digest.news.length).toBeGreaterThan(0);
        expect(mail).not.toMatch(/^Fix: run this|\u202e/m);
        expect(chat.title + chat.description).not.toMatch(/[<>@]|^Fix: run this|\u202e|.```|```[^\s]/m);
        expect(JSON.stringify(slack).length).toBeLessThanOrEqual(10_000);
        expect(JSON.stringify(slack)).not.toMatch(/<(?!https:\/\/console\.aws\.amazon\.com\/)/);
      },
    ),
    { numRuns: 25 },
  );
});

test('a resource gets one paragraph, with what its findings share said once', async () => {
  const shared = { fix: 'Stop the writer. Then prune.', since: '2026-12-01T09:00:00Z' };
  const { mail } = await send([
    finding({ ...shared, title: 'It loops.' }),
    finding({
      ...shared,
      rule: 'version-quota',
      severity: 'critical',
      title: 'It is full.',
      outlook: 'Writes fail.',
      change: 'worse',
      since: undefined,
    }),
    finding({ rule: 'public-ip', severity: 'medium', change: 'over' }),
  ]);
  expect(mail.split('\n\n')[1].split('\n').slice(0, -1)).toEqual([
    'CRITICAL, worse: launch template workers',
    'version-quota: It is full.',
    'version-loop: It loops.',
    'public-ip is resolved.',
    'Since: 2026-12-01 09:00 UTC',
    'Who: Crossplane, as role/crossplane',
    'If nothing is done: Writes fail.',
    'Fix: Stop the writer. Then prune.',
  ]);
});

test('a fix is shown as its steps in order, with the owner, and each command whole on a line of its own', async () => {
  const [stop, prune] = ["kubectl annotate lt 'a&b' paused=true", 'ltaudit prune lt-1 --region us-east-2'];
  const steps = [
    { step: 'clean-up', text: 'Delete the no-ops.', commands: [prune] },
    { step: 'stop', text: 'Pause the writer.', commands: [stop] },
  ];
  const { mail, slack, digest } = await send([finding({ steps, owner: 'payments' })]);
  const fix = [
    'Fix: Take these steps in order.',
    '1. Stop it: Pause the writer.',
    stop,
    '2. Clean up: Delete the no-ops.',
    prune,
  ];
  expect(mail).toContain(`\n${fix.join('\n')}\n`);
  const shown = slack.blocks.map(({ text }) => text?.text.replaceAll('&amp;', '&')).join('\n');
  expect(shown.replaceAll('```\n', '')).toContain(fix.join('\n'));
  for (const text of [mail, shown]) expect(text).toContain('\nOwner: payments\n');
  expect(digest.news).toMatchObject([{ owner: 'payments', steps }]);
});

test('several findings on one resource keep their steps apart', async () => {
  const { mail, slack, chat } = await send([
    finding({ rule: 'imdsv1-allowed', fix: 'Require tokens.' }),
    finding({ rule: 'public-ip', fix: 'Ask for no address.' }),
  ]);
  const steps = ['1. Repair: For imdsv1-allowed: Require tokens.', '2. Repair: For public-ip: Ask for no address.'];
  for (const text of [mail, chat.description]) expect(text.split(/ *\n/)).toEqual(expect.arrayContaining(steps));
  expect(slack.blocks.map(({ text }) => text?.text)).toEqual(expect.arrayContaining(steps));
});

test('for Amazon Q a name is never markup, and a command is exact or left out', async () => {
  const commands = (...lines) => ({ step: 'repair', text: 'Run:', commands: lines });
  const exact = `aws ec2 create-launch-template-version --launch-template-data '{"a_":["*b*"]}' && true`;
  const name = '<!here> @all *a* _b_ ~c~ [d](e) :f: &lt; snake_case';
  const { chat } = await send([named(name, { steps: [commands(exact), commands("ltaudit verify '<!here>'")] })]);
  expect(chat.description.replaceAll('\u2060', '|').split(/ *\n/)[0]).toBe(
    '*HIGH, new: Auto Scaling group ‹!here› ＠all ∗a∗ ˍbˍ ∼c∼ [d]|(e) :|f: &|lt; snake_case*',
  );
  expect(chat.description).toContain(`\n\`\`\`\n${exact}\n\`\`\``);
  expect(chat.description).toContain('This command cannot be shown in chat.');
  expect(chat.description).not.toContain('ltaudit verify');
});

test('for Amazon Q, the resources that do not fit are counted', async () => {
  const { chat } = await send(
    Array.from({ length: 10 }, (_, index) => named(`web-${index}`, { fix: 'x'.repeat(1900) })),
  );
  expect(chat.description.match(/Fix: x{1900}/g)).toHaveLength(3);
  expect(chat.description).toContain('And 7 more findings: 7 high.');
});

test('Slack leaves out a command that does not fit, and never cuts it', async () => {
  const commands = [`aws ec2 delete-launch-template-versions --versions ${'1210 '.repeat(700)}`];
  const { slack } = await send([finding({ steps: [{ step: 'clean-up', text: 'Delete them.', commands }] })]);
  expect(JSON.stringify(slack)).toContain('too long for Slack');
  expect(JSON.stringify(slack)).not.toContain('1210');
});

test('Slack takes a resource with more steps than a message has blocks, and counts those left out', async () => {
  const findings = RULE_IDS.slice(0, 7).map((rule) =>
    finding({ rule, steps: FIX_STEPS.map((step) => ({ step, text: `Do ${step}.`, commands: [`${step} ${rule}`] })) }),
  );
  const { slack } = await send(findings);
  expect(JSON.stringify(slack)).toMatch(/1\. Stop it.*17\. Clean up.*Slack has no room for 11 more steps/);
});

test('in Slack, the resources that its total size leaves no room for get a line each', async () => {
  const { slack } = await send(
    Array.from({ length: 10 }, (_, index) => named(`web-${index}`, { fix: 'x'.repeat(1900) })),
  );
  const text = JSON.stringify(slack.blocks);
  expect(text.match(/Fix: x{1900}/g)).toHaveLength(3);
  expect(text.match(/group web-\d/g)).toHaveLength(10);
});

test('a finding that only fell below the alert level is not called over', async () => {
  const { subject, mail } = await send([finding({ severity: 'low', change: 'over', stillOpen: true })]);
  expect(subject).toContain('LESS SEVERE version-loop');
  expect(mail).toContain(
    'LESS SEVERE: launch template workers\nversion-loop is still open, but now low, below the alert level',
  );
});

test('the subject is about what is wrong before what is over', async () => {
  const { subject } = await send([
    named('cured', { severity: 'critical', change: 'over' }),
    named('sick', { severity: 'medium' }),
  ]);
  expect(subject).toBe('[ltaudit] 111122223333 us-east-2: MEDIUM version-loop on sick (+1)');
});

test('a gap alone makes a message', async () => {
  const { subject, mail, slack } = await send([], {
    gaps: [{ source: 'events', reason: 'denied', message: 'LookupEvents was denied.' }],
  });
  expect(subject).toContain('cannot be audited');
  for (const text of [mail, JSON.stringify(slack)]) expect(text).toContain('LookupEvents was denied.');
});

test.each([
  ['Set `a_b` to `*`.', 'mrkdwn'],
  ['Templates named *all_of* leak.', 'plain_text'],
])('in Slack the fix "%s" is %s', async (fix, type) => {
  const { slack } = await send([finding({ fix })]);
  expect(slack.blocks.map(({ text }) => text)).toContainEqual(expect.objectContaining({ type, text: `Fix: ${fix}` }));
});

test.each([
  ['us-east-2', 'https://console.aws.amazon.com/ec2/home?region=us-east-2#AutoScalingGroupDetails:id=a%20%28b%29'],
  ['cn-north-1', 'https://console.amazonaws.cn/ec2/home?region=cn-north-1#AutoScalingGroupDetails:id=a%20%28b%29'],
  [
    'us-gov-west-1',
    'https://console.amazonaws-us-gov.com/ec2/home?region=us-gov-west-1#AutoScalingGroupDetails:id=a%20%28b%29',
  ],
  ['us-iso-east-1', undefined],
  ['unknown', undefined],
])('the console link in %s is %s', (region, link) => {
  expect(consoleLink(named('a (b)', { region }))).toBe(link);
});
