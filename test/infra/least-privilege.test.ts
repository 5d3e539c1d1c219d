import { WORLD } from '../stored/world';
import { ltaudit } from '../support/cli';
import { deploy, described, SLACK_SECRET } from '../support/deployment';
import { runAt, serveWithTable } from '../support/live';
import { NOW, REGION } from '../support/records';
import { variedAccount } from '../support/varied-account';
import { startWebhook } from '../support/webhook';
import { resolve } from './resolve';
import { statementsOf, synth } from './synth';

/** Lambda itself uses these, for the log and the dead-letter queue. */
const USED_BY_LAMBDA = /^logs:|^sqs:SendMessage$/;

const distinct = (actions: string[]) => [...new Set(actions)].sort();
const granted = (template, role) =>
  distinct(statementsOf(template, role).flatMap(({ Action }) => Action)).filter(
    (action) => !USED_BY_LAMBDA.test(action),
  );

test('each role is granted exactly the calls that its bundled handler makes', async () => {
  const [aws, webhook] = await Promise.all([serveWithTable(variedAccount()), startWebhook()]);
  aws.secrets[SLACK_SECRET] = webhook.url;
  const deployment = deploy(aws, { maxRate: 1e6, securityHub: true });
  const made = () => distinct(aws.calls.splice(0).map(({ service, action }) => `${service}:${action}`));
  try {
    const template = synth({ slackSecret: SLACK_SECRET, securityHub: true, eventBus: 'ops' });
    await deployment.scan({ now: NOW, env: { LTAUDIT_EVENT_BUS: 'ops', LTAUDIT_REGIONS: REGION } });
    const indexes = distinct(aws.calls.flatMap(({ params }) => params?.IndexName ?? []));
    const { Resource } = statementsOf(template, 'Scan').find(({ Action }) => Action === 'dynamodb:Query');
    expect(JSON.stringify(Resource).match(/(?<=\/index\/)[\w-]+/g)).toEqual(indexes);
    const scanCalls = made();
    expect(granted(template, 'Scan')).toEqual(scanCalls);
    expect(granted(synth({ email: ['owner@example.com'] }), 'Scan')).toEqual(
      scanCalls.filter((call) => !/^(securityhub|events):/.test(call)),
    );

    await deployment.forward(aws.published[0].messages.default);
    expect(granted(template, 'Slack')).toEqual(made());
  } finally {
    deployment.remove();
    await webhook.close();
  }
});

test('the reader and mute policies allow exactly the calls of their commands', async () => {
  const policies = resolve(synth().toJSON()).ofType('IAM::ManagedPolicy');
  const [reader, muter] = policies.map(({ PolicyDocument }) => PolicyDocument.Statement);
  const allowed = (statements) => distinct(statements.flatMap(({ Action }) => Action));
  const aws = await serveWithTable(WORLD);
  // With its parameter beneath the fixed name, a deployment takes both SSM calls to find.
  aws.parameters = () => ({ '/ltaudit/deployment/Platform-Audit': described() });
  await runAt(aws, Date.now());
  aws.calls.length = 0;
  // Anyone may ask STS who they are.
  const made = () =>
    distinct(aws.calls.filter(({ service }) => service !== 'sts').map(({ service, action }) => `${service}:${action}`));
  const run = async (...args) => expect(await ltaudit(args, { endpoint: aws.endpoint })).toMatchObject({ code: 0 });

  await run('findings');
  await run('mute', '--list');
  expect(made()).toEqual(allowed(reader));

  const [{ finding }] = (await aws.items()).filter(({ finding }) => finding);
  for (const selector of [[finding.id], ['--rule', 'imdsv1-*', '--resource', 'web', '--in-region', REGION]]) {
    await run('mute', ...selector, '--reason', 'accepted', '--until', '7d');
    await run('unmute', ...selector);
  }
  expect(made()).toEqual(allowed(muter));
  const limits = muter.at(-1).Condition['ForAllValues:StringEquals'];
  for (const written of aws.calls.flatMap(({ params }) => params?.Item ?? params?.Key ?? [])) {
    expect(limits['dynamodb:LeadingKeys']).toContain(written.pk.S);
    expect(limits['dynamodb:Attributes']).toEqual(expect.arrayContaining(Object.keys(written)));
  }
});
