import { CfnParameter, NestedStack, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { EventBus } from 'aws-cdk-lib/aws-events';
import { ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import { SKIPPABLE_SOURCES } from '../../core/model/sources';
import { LaunchTemplateAudit } from '../../infra';
import { addStacks } from '../../infra/stacks';
import { resolve } from './resolve';
import { auditStack, newApp, shippedFile, warningsOf } from './synth';

const created = (stack, parameters = {}) => resolve(Template.fromStack(stack).toJSON(), parameters);

describe('the parameter that the CLI finds', () => {
  test("has the fixed name in the app's stack, and describes the deployment", () => {
    const [stack] = addStacks(newApp({ regions: 'us-east-1,eu-west-1', eventBus: 'ops', amazonQ: 'true' }));
    const [{ Name, Type, Value }] = created(stack).ofType('SSM::Parameter');
    expect([Name, Type]).toEqual(['/ltaudit/deployment', 'String']);
    expect(JSON.parse(Value)).toEqual({
      format: 1,
      table: 'AuditTable18A3095C',
      topic: 'AuditTopic1E69E6F1',
      stack: 'the-stack',
      regions: ['us-east-1', 'eu-west-1'],
      eventBus: 'ops',
      amazonQ: 'true',
    });
  });

  test('has a name of its own beneath that for each copy of the construct', () => {
    const first = auditStack();
    new LaunchTemplateAudit(first, 'Second copy');
    const others = [new Stack(first.node.root, 'Other'), new NestedStack(first, 'Nested')];
    for (const stack of others) new LaunchTemplateAudit(stack, 'Audit');
    const names = [first, ...others]
      .flatMap((stack) => created(stack).ofType('SSM::Parameter'))
      .map(({ Name }) => Name);
    expect(new Set(names).size).toBe(4);
    for (const name of names) expect(name).toMatch(/^\/ltaudit\/deployment\/[\w-]+$/);
    expect(names[3]).toContain('the-stack');
  });
});

describe('eventBus', () => {
  const own = 'arn:aws:events:us-east-2:111122223333:event-bus/ops';
  const central = 'arn:aws:events:eu-west-1:444455556666:event-bus/findings';
  const byParameter = (stack) => ({ eventBus: new CfnParameter(stack, 'Bus').valueAsString });

  test.each([
    ['a name', { eventBus: 'ops' }, 'ops', own],
    ['an ARN in the config', { config: { eventBus: central } }, central, central],
    ['a bus', (stack) => ({ eventBus: EventBus.fromEventBusArn(stack, 'Bus', central) }), central, central],
    ['a token for a name', byParameter, 'ops', own],
    ['a token for an ARN', byParameter, central, central],
  ])('as %s reaches the function, which may put events there alone', (_name, props, Bus, arn) => {
    const { statements, ofType } = created(auditStack(props), { Bus });
    expect(ofType('Lambda::Function')[0].Environment.Variables.LTAUDIT_EVENT_BUS).toBe(Bus);
    expect(statements.filter(({ Action }) => String(Action).includes('events:'))).toEqual([
      { Effect: 'Allow', Action: 'events:PutEvents', Resource: arn },
    ]);
  });

  test('alone leaves alarms unheard, which the synth says', () => {
    expect(warningsOf(auditStack({ eventBus: 'ops' }))).toEqual([
      expect.stringContaining('will be notified of alarms'),
    ]);
  });
});

test.each([
  [{ permissionsBoundary: 'guard/rails' }, 'arn:aws:iam::111122223333:policy/guard/rails'],
  [{ config: { permissionsBoundary: 'arn:aws:iam::aws:policy/Power' } }, 'arn:aws:iam::aws:policy/Power'],
  [{ permissionsBoundary: ManagedPolicy.fromAwsManagedPolicyName('Power') }, 'arn:aws:iam::aws:policy/Power'],
])('a permissions boundary is on every role (%#)', (props, arn) => {
  const roles = created(auditStack({ slackSecret: 'hook', ...props })).ofType('IAM::Role');
  expect(roles.map(({ PermissionsBoundary }) => PermissionsBoundary)).toEqual([arn, arn]);
});

test('tags, tokens too, are on every resource that takes them, and do not change the code', () => {
  const stack = auditStack(({ region }) => ({ slackSecret: 'hook', tags: { home: region, team: 'Équipe 1' } }));
  const { ofType } = created(stack);
  const types = ['DynamoDB::Table', 'SNS::Topic', 'SQS::Queue', 'Lambda::Function', 'IAM::Role', 'Logs::LogGroup'];
  for (const { Tags } of [...types, 'CloudWatch::Alarm', 'Events::Rule'].flatMap(ofType))
    expect(Tags).toEqual([
      { Key: 'home', Value: 'us-east-2' },
      { Key: 'team', Value: 'Équipe 1' },
    ]);
  expect(ofType('SSM::Parameter')[0].Tags).toEqual({ home: 'us-east-2', team: 'Équipe 1' });
  expect(shippedFile(stack, 'ltaudit.config.json')).not.toContain('Équipe');
});

test.each([
  [{ tags: { 'aws:owner': 'a' } }, 'Keys that start with aws: are reserved'],
  [{ tags: { team: 'a,b' } }, 'tags.team: A tag may hold only'],
  [{ config: { tags: { cost: 42 } } }, 'tags.cost: Expected text, in quotes'],
  [{ permissionsBoundary: 'arn:aws:iam::111122223333:role/x' }, "is not a managed policy's name or ARN"],
  [{ eventBus: 'arn:aws:sns:us-east-1:111122223333:ops' }, "is not an event bus's name or ARN"],
])('refuses %j', (props, message) => {
  expect(() => auditStack(props)).toThrow(message);
});

test("a skipped source's actions are left out of the role, and the setting reaches the function", () => {
  const reads = (stack) =>
    created(stack)
      .statements.filter(({ Condition }) => Condition)
      .map(({ Action }) => Action);
  const stack = auditStack({ config: { skipSources: ['events'], ownerTags: ['squad'] } });
  expect(reads(stack).flat()).toEqual(
    reads(auditStack())
      .flat()
      .filter((action) => action !== 'cloudtrail:LookupEvents'),
  );
  expect(JSON.parse(shippedFile(stack, 'ltaudit.config.json'))).toMatchObject({
    skipSources: ['events'],
    ownerTags: ['squad'],
  });
  expect(reads(auditStack({ config: { skipSources: SKIPPABLE_SOURCES } }))).toEqual([
    ['ec2:DescribeLaunchTemplates', 'ec2:DescribeLaunchTemplateVersions'],
  ]);
});

test('a mute that selects everything or nothing is a warning, and still deploys', () => {
  const mute = [{ reason: 'all' }, { resource: 'workers', reason: 'fine' }, { resource: 'Workers ', reason: 'typo' }];
  expect(warningsOf(auditStack({ email: ['a@example.com'], config: { mute } }))).toEqual([
    expect.stringContaining('mute[0] selects every finding'),
    expect.stringMatching(/mute\[2] .*matches nothing/),
  ]);
});
