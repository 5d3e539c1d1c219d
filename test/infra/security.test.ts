import { Stack } from 'aws-cdk-lib';
import { Match, Template } from 'aws-cdk-lib/assertions';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { AwsSolutionsChecks } from 'cdk-nag';
import { LaunchTemplateAudit } from '../../infra';
import { resolve } from './resolve';
import { auditStack, newApp, propertiesOf, statementsOf, synth, warningsOf } from './synth';

const ACCOUNT = { Ref: 'AWS::AccountId' };
const regions = ['us-east-1', 'eu-west-1'];
const everything = auditStack((stack) => ({
  email: ['a@example.com'],
  slackSecret: 'hook',
  securityHub: true,
  eventBus: 'ops',
  regions,
  encryptionKey: new Key(stack, 'Key', { enableKeyRotation: true }),
}));
const template = Template.fromStack(everything);

const withStatement = (statement: object) => ({ Statement: Match.arrayWith([Match.objectLike(statement)]) });
const keyUses = (statements: ReturnType<typeof statementsOf>) =>
  statements
    .filter(({ Action }) => String(Action).includes('kms:'))
    .map(({ Condition }) => Condition.StringEquals['kms:ViaService']['Fn::Join'][1][0]);

test.each([
  ['mail', auditStack({ email: ['a@example.com'] })],
  ['Slack', auditStack({ slackSecret: 'hook' })],
  ['every option', everything],
])("cdk-nag's AwsSolutions pack passes with %s", (_name, stack) => {
  Template.fromStack(stack);
  expect(new AwsSolutionsChecks().validateScope(stack).violations).toEqual([]);
});

test('the audit reads the audited regions only, and has no other wildcard resource but for Security Hub CSPM', () => {
  const wide = statementsOf(template, 'Scan').filter(
    ({ Action, Resource }) => JSON.stringify(Resource).includes('*') && Action !== 'securityhub:BatchImportFindings',
  );
  expect(wide).toHaveLength(2);
  for (const { Action, Condition } of wide) {
    expect(Condition).toEqual({ StringEquals: { 'aws:RequestedRegion': regions } });
    for (const action of Action) expect(action).toMatch(/^\w+:(Describe|List|Lookup)\w+$/);
  }
  for (const role of propertiesOf(template, 'AWS::IAM::Role')) expect(role.ManagedPolicyArns).toBeUndefined();
});

test("Security Hub CSPM is granted on the account's own product, in a dropped region too", () => {
  const { Resource } = statementsOf(template, 'Scan').find(({ Action }) => String(Action).includes('securityhub'));
  const product = ['arn:', { Ref: 'AWS::Partition' }, ':securityhub:*:', ACCOUNT, ':product/', ACCOUNT, '/default'];
  expect(Resource).toEqual({ 'Fn::Join': ['', product] });
});

describe('the managed policies', () => {
  const policies = resolve(synth().toJSON()).ofType('IAM::ManagedPolicy');
  const [reader, muter] = policies.map(({ PolicyDocument }) => PolicyDocument.Statement);
  const table = 'AuditTable18A3095C.Arn';

  test('let readers query the table and find the deployment, and nothing else', () => {
    const parameter = 'arn:aws:ssm:us-east-2:111122223333:parameter/ltaudit/deployment';
    expect(reader).toEqual([
      { Effect: 'Allow', Action: 'dynamodb:Query', Resource: [table, `${table}/index/by-status`] },
      {
        Effect: 'Allow',
        Action: ['ssm:GetParameter', 'ssm:GetParametersByPath'],
        Resource: [parameter, `${parameter}/*`],
      },
    ]);
  });

  test("let those who mute also write in the mutes' partition, but never a key of the index", () => {
    expect(muter.slice(0, -1)).toEqual(reader);
    const writing = muter.at(-1);
    expect(writing).toEqual({
      Effect: 'Allow',
      Action: ['dynamodb:PutItem', 'dynamodb:DeleteItem'],
      Resource: table,
      Condition: {
        'ForAllValues:StringEquals': {
          'dynamodb:LeadingKeys': ['MUTE'],
          'dynamodb:Attributes': expect.arrayContaining(['pk', 'sk', 'reason']),
        },
        Null: { 'dynamodb:LeadingKeys': 'false' },
      },
    });
    const allowed = writing.Condition['ForAllValues:StringEquals']['dynamodb:Attributes'];
    for (const key of ['status', 'rank']) expect(allowed).not.toContain(key);
  });
});

test.each(['AWS::SNS::TopicPolicy', 'AWS::SQS::QueuePolicy'])('%s demands TLS', (type) => {
  const PolicyDocument = withStatement({ Effect: 'Deny', Condition: { Bool: { 'aws:SecureTransport': 'false' } } });
  template.hasResourceProperties(type, { PolicyDocument });
});

test("only this account's alarms may publish as CloudWatch", () => {
  const alarms = ['arn:', { Ref: 'AWS::Partition' }, ':cloudwatch:', { Ref: 'AWS::Region' }, ':', ACCOUNT, ':alarm:*'];
  const [{ PolicyDocument }] = propertiesOf(template, 'AWS::SNS::TopicPolicy');
  expect(PolicyDocument.Statement.filter(({ Effect }: { Effect: string }) => Effect === 'Allow')).toMatchObject([
    {
      Principal: { Service: 'cloudwatch.amazonaws.com' },
      Action: 'sns:Publish',
      Condition: {
        StringEquals: { 'aws:SourceAccount': ACCOUNT },
        ArnLike: { 'aws:SourceArn': { 'Fn::Join': ['', alarms] } },
      },
    },
  ]);
});

test('no partition is assumed', () => {
  expect(JSON.stringify(template.toJSON())).not.toContain('arn:aws');
  const china = synth({ slackSecret: 'hook', securityHub: true }, { env: { region: 'cn-north-1' } });
  expect(JSON.stringify(china.toJSON())).not.toContain('arn:aws:');
});

describe('a customer key', () => {
  test('encrypts the table, the topic and the queue', () => {
    const key = { 'Fn::GetAtt': [Match.stringLikeRegexp('^Key'), 'Arn'] };
    template.hasResourceProperties('AWS::DynamoDB::Table', { SSESpecification: { KMSMasterKeyId: key } });
    template.hasResourceProperties('AWS::SNS::Topic', { KmsMasterKeyId: key });
    template.hasResourceProperties('AWS::SQS::Queue', { KmsMasterKeyId: key });
  });

  test.each(['cloudwatch', 'sns'])('lets %s send for this account', (service) => {
    const KeyPolicy = withStatement({
      Principal: { Service: `${service}.amazonaws.com` },
      Action: ['kms:Decrypt', 'kms:GenerateDataKey*'],
      Condition: { StringEquals: { 'aws:SourceAccount': ACCOUNT } },
    });
    template.hasResourceProperties('AWS::KMS::Key', { KeyPolicy });
  });

  test('is used by each role only through the services that it calls', () => {
    expect(keyUses(statementsOf(template, 'Scan'))).toEqual(['dynamodb.', 'sns.']);
    expect(keyUses(statementsOf(template, 'Slack'))).toEqual(['secretsmanager.', 'sqs.']);
    expect(keyUses(propertiesOf(template, 'AWS::IAM::ManagedPolicy')[0].PolicyDocument.Statement)).toEqual([
      'dynamodb.',
    ]);
  });

  test('may come from another stack, with the topic and the secret', () => {
    const app = newApp();
    const shared = new Stack(app, 'Shared');
    const encryptionKey = new Key(shared, 'Key');
    const topic = new Topic(shared, 'Topic', { masterKey: encryptionKey });
    const slackSecret = new Secret(shared, 'Hook', { encryptionKey });
    const stack = new Stack(app, 'Own');
    expect(new LaunchTemplateAudit(stack, 'Audit', { encryptionKey, topic, slackSecret }).topic).toBe(topic);
    Template.fromStack(stack).resourceCountIs('AWS::SNS::Topic', 0);
    Template.fromStack(shared).hasResourceProperties('AWS::SNS::TopicPolicy', {
      PolicyDocument: withStatement({ Principal: { Service: 'cloudwatch.amazonaws.com' } }),
    });
  });
});

test('the policies of an imported topic and key are left alone, with a warning of what they need', () => {
  const topicArn = 'arn:aws:sns:us-east-1:111122223333:ops';
  const stack = auditStack({ config: { topicArn, kmsKeyArn: 'arn:aws:kms:us-east-1:111122223333:key/abc' } });
  const imported = Template.fromStack(stack);
  imported.resourceCountIs('AWS::SNS::Topic', 0);
  imported.resourceCountIs('AWS::SNS::TopicPolicy', 0);
  imported.allResourcesProperties('AWS::CloudWatch::Alarm', { AlarmActions: [topicArn] });
  expect(warningsOf(stack)).toEqual([
    expect.stringContaining("The topic's policy must let cloudwatch.amazonaws.com publish"),
    expect.stringContaining("The key's policy must allow cloudwatch.amazonaws.com"),
  ]);
});
