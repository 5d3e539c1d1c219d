import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { AwsSolutionsChecks } from 'cdk-nag';
import { parseSettings } from '../../adapters/config/file';
import { fillTemplate } from '../../adapters/config/template';
import { SKIPPABLE_SOURCES } from '../../core/model/sources';
import { LaunchTemplateAudit } from '../../infra';
import { addStackSetStack } from '../../infra/stack-set/stack';
import { DIST } from '../support/cli';
import { resolve } from './resolve';
import { newApp } from './synth';

const blank = JSON.parse(readFileSync(join(DIST, 'template.json'), 'utf8'));
const filled = (config) => fillTemplate(blank, parseSettings(config), (bundle) => `${bundle}.zip`);
const created = (parameters = {}) => resolve(filled({}), { CodeBucketPrefix: 'acme', ...parameters });

const OPTIONS = {
  email: ['a@example.com'],
  slackSecret: 'team/hook',
  eventBus: 'arn:aws:events:eu-west-1:444455556666:event-bus/findings',
  securityHub: true,
  amazonQ: true,
  permissionsBoundary: 'guard/rails',
};

/** The resources, less what must differ: where the code is, how the stack is named, and what comes by parameter. */
function comparable(template) {
  return Object.entries(resolve(template).resources).map(([id, resource]) => {
    const { Type, Properties } = resource;
    delete Properties.Code;
    if (Type === 'AWS::SSM::Parameter') delete Properties.Name;
    const variables = Properties.Environment?.Variables ?? {};
    delete variables.LTAUDIT_SECURITY_HUB;
    delete variables.LTAUDIT_AMAZON_Q;
    variables.LTAUDIT_EVENT_BUS ||= undefined;
    return [Properties.Protocol === 'email' ? 'mail' : id, resource];
  });
}

test.each([
  {},
  OPTIONS,
  ...Object.entries(OPTIONS).map(([key, value]) => ({ [key]: value })),
  { eventBus: 'default', keepTable: false, skipSources: ['events', 'updates'] },
  { skipSources: SKIPPABLE_SOURCES },
])('the template creates what the construct does for %j', (config) => {
  const stack = new Stack(newApp(), 'StackSet');
  new LaunchTemplateAudit(stack, 'Ltaudit', { config });
  const expected = comparable(Template.fromStack(stack).toJSON());
  expect(Object.fromEntries(comparable(filled(config)))).toEqual(Object.fromEntries(expected));
});

test('it needs no bootstrap, transform or nested stack, and only the bucket has no default', () => {
  expect(Object.keys(blank).sort()).toEqual(['Conditions', 'Description', 'Outputs', 'Parameters', 'Resources']);
  expect(JSON.stringify(blank)).not.toMatch(/bootstrap|cdk-hnb|AWS::CDK|AWS::CloudFormation::|Custom::|arn:aws/i);
  const required = Object.keys(blank.Parameters).filter((name) => blank.Parameters[name].Default === undefined);
  expect(required).toEqual(['CodeBucketPrefix']);
  expect(created().ofType('Lambda::Function')).toMatchObject([
    { Code: { S3Bucket: 'acme-us-east-2', S3Key: 'audit.zip' } },
  ]);
});

test("each parameter's pattern admits its default, from the config too", () => {
  for (const config of [{}, OPTIONS, { eventBus: 'default' }])
    for (const { Default, AllowedPattern } of Object.values(filled(config).Parameters))
      if (AllowedPattern && Default !== undefined) expect(Default).toMatch(new RegExp(`^(${AllowedPattern})$`));
});

test('the CLI finds it by the fixed name, and alerts name the stack as the stack set did', () => {
  const { ofType } = created();
  const [{ Name, Value }] = ofType('SSM::Parameter');
  expect([Name, JSON.parse(Value).stack]).toEqual(['/ltaudit/deployment', 'the-stack']);
  expect(ofType('Lambda::Function')[0].Environment.Variables.LTAUDIT_STACK).toBe('the-stack');
});

test('what holds state keeps its logical id, so that an update replaces none of it', () => {
  expect(Object.keys(blank.Resources)).toEqual(
    expect.arrayContaining([
      'LtauditTable347A97D7',
      'LtauditTopicC76B5066',
      'LtauditTopicTokenSubscription1E67A638B',
      'LtauditSlackFunctionTopic4126BFBF',
      'LtauditSlackDeadLetters9F749790',
      'LtauditReaderPolicy70B343A8',
      'LtauditMutePolicy470C46D4',
      'LtauditDiscoveryEEA63AE1',
      'ReaderRole6150FC74',
    ]),
  );
});

describe('the reader role', () => {
  const readerRoles = (parameters) =>
    created(parameters)
      .ofType('IAM::Role')
      .filter(({ RoleName }) => RoleName);
  const ReaderAccount = '444455556666';

  test("trusts one account, reads this template's tables in every region, and cannot mute", () => {
    const [role] = readerRoles({ ReaderAccount, PermissionsBoundary: 'rails' });
    expect(role).toMatchObject({
      RoleName: 'ltaudit-reader',
      PermissionsBoundary: 'arn:aws:iam::111122223333:policy/rails',
      AssumeRolePolicyDocument: { Statement: [{ Principal: { AWS: 'arn:aws:iam::444455556666:root' } }] },
    });
    const tables = 'arn:aws:dynamodb:*:111122223333:table/*-LtauditTable347A97D7-*';
    const parameter = 'arn:aws:ssm:*:111122223333:parameter/ltaudit/deployment';
    expect(role.Policies[0].PolicyDocument.Statement).toEqual([
      { Effect: 'Allow', Action: 'dynamodb:Query', Resource: [tables, `${tables}/index/by-status`] },
      {
        Effect: 'Allow',
        Action: ['ssm:GetParameter', 'ssm:GetParametersByPath'],
        Resource: [parameter, `${parameter}/*`],
      },
    ]);
  });

  test.each([
    [{}, 0],
    [{ ReaderRoleRegion: 'us-east-2' }, 0],
    [{ ReaderAccount, ReaderRoleRegion: 'us-east-2' }, 1],
    [{ ReaderAccount, ReaderRoleRegion: 'eu-west-1' }, 0],
  ])('with %j is made %i times in us-east-2', (parameters, count) => {
    expect(readerRoles(parameters)).toHaveLength(count);
  });
});

test("cdk-nag's AwsSolutions pack passes", () => {
  const stack = addStackSetStack(newApp());
  Template.fromStack(stack);
  expect(new AwsSolutionsChecks().validateScope(stack).violations).toEqual([]);
});
