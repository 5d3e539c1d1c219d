import { described } from '../support/deployment';
import { ACCOUNT, account } from '../support/records';
import { refused, serving } from './run';

const TOPIC = `arn:aws:sns:eu-west-1:${ACCOUNT}:alerts`;

test.concurrent("sends a marked sample through the stack's topic, and names who has not confirmed", async () => {
  const aws = await serving(account());
  aws.parameters = () => ({ '/ltaudit/deployment': described({ topic: TOPIC }) });
  aws.subscriptions = [
    { Protocol: 'email', Endpoint: 'ready@example.com', SubscriptionArn: `${TOPIC}:1` },
    { Protocol: 'email', Endpoint: 'late@example.com', SubscriptionArn: 'PendingConfirmation' },
    { Protocol: 'https', Endpoint: 'https://example.com/hidden-token', SubscriptionArn: 'PendingConfirmation' },
  ];
  const { code, stdout, stderr } = await aws.run(['test-alert', '--region', 'eu-west-1']);
  expect({ code, stdout }).toEqual({ code: 0, stdout: `Sent a test alert through ${TOPIC}.\n` });
  expect(aws.published).toMatchObject([{ topicArn: TOPIC, subject: expect.stringMatching(/test/i) }]);
  expect(stderr).toMatch(/late@example.com has not confirmed.*by https has not/s);
  expect(stderr).not.toMatch(/ready@|hidden-token/);
});

test.concurrent('calls the region of --topic, and says when it is denied', async () => {
  const aws = await serving(account());
  aws.intercept = ({ action }) => (action === 'Publish' ? 'denied' : undefined);
  expect(await aws.run(['test-alert', '--topic', TOPIC])).toEqual(refused('sns:Publish was denied'));
  expect(aws.calls.at(-1)).toMatchObject({ action: 'Publish', region: 'eu-west-1' });
});

test.concurrent.each([
  ['has no subscribers', [], undefined],
  [
    'has not confirmed',
    [{ Protocol: 'email', Endpoint: 'a@example.com', SubscriptionArn: 'PendingConfirmation' }],
    undefined,
  ],
  ['could not be checked', [], 'ListSubscriptionsByTopic'],
])('ends with 3 when it says "%s" and nobody else gets it', async (words, subscriptions, denied) => {
  const aws = Object.assign(await serving(account()), { subscriptions });
  aws.intercept = ({ action }) => (action === denied ? 'denied' : undefined);
  expect(await aws.run(['test-alert', '--topic', TOPIC])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(words),
  });
});

describe('with Amazon Q', () => {
  const subscriber = (Endpoint) => ({ Protocol: 'https', Endpoint, SubscriptionArn: `${TOPIC}:1` });
  const Q = subscriber('https://global.sns-api.chatbot.amazonaws.com');
  const PAGER = subscriber('https://pager.example.com/hidden-token');

  test.concurrent.each([
    ['true', [], [Q], 0, /^$/],
    ['false', ['--amazon-q'], [Q], 0, /^$/],
    ['false', [], [Q], 3, /drops alerts that are not in its format/],
    ['true', [], [], 3, /Amazon Q does not subscribe/],
    ['true', [], [Q, PAGER], 0, /other HTTPS subscribers also get Amazon Q's format/],
  ])('set to %s, with %j and %j, ends with %i', async (amazonQ, flags, subscriptions, code, warning) => {
    const aws = Object.assign(await serving(account()), { subscriptions });
    aws.parameters = () => ({ '/ltaudit/deployment': described({ amazonQ }) });
    expect(await aws.run(['test-alert', ...flags])).toMatchObject({ code, stderr: expect.stringMatching(warning) });
    const { https } = aws.published[0].messages;
    if (amazonQ === 'false' && flags.length === 0) expect(https).toBeUndefined();
    else expect(JSON.parse(https).content.description).toMatch(/^This is a test/);
  });
});

describe('with an event bus', () => {
  const withBus = async (fields = {}) =>
    Object.assign(
      await serving(account()),
      { parameters: () => ({ '/ltaudit/deployment': described({ eventBus: 'org' }) }) },
      fields,
    );

  test.concurrent('sends a marked event too', async () => {
    const aws = await withBus();
    expect((await aws.run(['test-alert', '--owner', 'payments'])).code).toBe(0);
    expect(aws.events).toMatchObject([
      { EventBusName: 'org', detail: { test: true, change: 'opened', owner: 'payments' } },
    ]);
  });

  test.concurrent.each([
    ['There is no event bus org', { eventBuses: [] }, [1, 0]],
    ['events:PutEvents was denied', { rejectEvent: () => 'AccessDeniedException' }, [1, 0]],
    ['sns:Publish was denied', { intercept: ({ action }) => (action === 'Publish' ? 'denied' : undefined) }, [0, 1]],
  ])('ends with 2 and "%s", having tried the other channel', async (words, fields, sent) => {
    const aws = await withBus(fields);
    expect(await aws.run(['test-alert'])).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
    expect([aws.published.length, aws.events.length]).toEqual(sent);
  });
});
