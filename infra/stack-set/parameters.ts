import { Aws, CfnCondition, CfnParameter, type CfnParameterProps, Fn, type Stack } from 'aws-cdk-lib';

const optional = (pattern: string, description: string): CfnParameterProps => ({
  default: '',
  allowedPattern: `(${pattern})?`,
  description,
});

const PARAMETERS = {
  CodeBucketPrefix: {
    allowedPattern: '[a-z0-9][a-z0-9.-]*',
    description: 'The zips are in the bucket PREFIX-REGION, such as acme-ltaudit-us-east-1 for acme-ltaudit.',
  },
  Email: optional('[^@\\s,]+@[^@\\s,]+', 'One address that gets alerts and alarms. It must confirm each subscription.'),
  SlackSecret: optional(
    '[\\w/+=.@-]+',
    "The name of the secret, in the stack's account and region, that holds a Slack incoming webhook's address.",
  ),
  AmazonQ: {
    default: 'false',
    allowedValues: ['true', 'false'],
    description:
      "Whether the topic's HTTPS subscribers get alerts in the format of Amazon Q Developer in chat applications.",
  },
  EventBus: optional(
    '(arn:[\\w-]+:events:[\\w-]+:\\d{12}:event-bus/)?[\\w.-]+',
    'The name or ARN of the EventBridge bus that gets one event for each change of a finding.',
  ),
  SecurityHub: {
    default: 'false',
    allowedValues: ['true', 'false'],
    description: 'Whether to send findings to Security Hub CSPM, and archive them there when they are resolved.',
  },
  PermissionsBoundary: optional(
    '[\\w+=,.@/-]+',
    "The name of the account's managed policy to set as every role's permissions boundary.",
  ),
  ReaderAccount: optional('\\d{12}', 'The account that may assume a role to read the findings. Empty makes no role.'),
  ReaderRoleName: { default: 'ltaudit-reader', allowedPattern: '[\\w+=,.@-]{1,64}', description: "That role's name." },
  ReaderRoleRegion: optional(
    '[a-z0-9-]+',
    'With several regions, the one whose stack makes that role. Roles are global, so a second stack would fail.',
  ),
} satisfies Record<string, CfnParameterProps>;

export type Parameters = Record<keyof typeof PARAMETERS, string>;

/** Gives a token for each parameter's value. */
export const addParameters = (stack: Stack): Parameters =>
  Object.fromEntries(
    Object.entries(PARAMETERS).map(([name, props]) => [name, new CfnParameter(stack, name, props).valueAsString]),
  ) as Parameters;

export function addConditions(stack: Stack, parameters: Parameters) {
  const isGiven = (value: string) => Fn.conditionNot(Fn.conditionEquals(value, ''));
  const condition = (id: string, expression: CfnCondition['expression']) => new CfnCondition(stack, id, { expression });
  const isRoleRegion = ['', Aws.REGION].map((region) => Fn.conditionEquals(parameters.ReaderRoleRegion, region));
  return {
    email: condition('HasEmail', isGiven(parameters.Email)),
    slack: condition('HasSlack', isGiven(parameters.SlackSecret)),
    eventBus: condition('HasEventBus', isGiven(parameters.EventBus)),
    securityHub: condition('HasSecurityHub', Fn.conditionEquals(parameters.SecurityHub, 'true')),
    boundary: condition('HasBoundary', isGiven(parameters.PermissionsBoundary)),
    readerRole: condition(
      'HasReaderRole',
      Fn.conditionAnd(isGiven(parameters.ReaderAccount), Fn.conditionOr(...isRoleRegion)),
    ),
  };
}
