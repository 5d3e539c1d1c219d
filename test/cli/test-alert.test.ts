import { ACCOUNT, account } from '../support/records';
import { refused, serving } from './run';

const TOPIC = `arn:aws:sns:eu-west-1:${ACCOUNT}:alerts`;

test.concurrent("sends a marked sample through the stack's topic, and names who has not confirmed", async () => {
  const aws = await serving(account());
  aws.stacks = { Ltaudit: { AuditLtauditTopicArnAB12: TOPIC } };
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
