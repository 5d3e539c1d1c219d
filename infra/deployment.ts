import { Annotations, type ArnComponents, Fn, Stack, Token } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IEventBus } from 'aws-cdk-lib/aws-events';
import { type IManagedPolicy, ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import { type IKey, Key } from 'aws-cdk-lib/aws-kms';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import { type ISecret, Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import { uniq } from 'es-toolkit';
import { loadSettings, parseSettings } from '../adapters/config/file';
import { partitionName } from '../core/model/links';
import type { Settings } from '../core/model/settings';
import { suspectMutes } from '../core/tracking/mutes';
import { UserError } from '../core/util/errors';
import type { LaunchTemplateAuditProps } from './props';

/** The props and the config as one, checked, with names and ARNs turned into resources. */
export interface Deployment {
  settings: Settings;
  regions: string[];
  email: string[];
  logRetention: RetentionDays;
  slackSecret?: ISecret;
  topic?: ITopic;
  key?: IKey;
  eventBus?: { nameOrArn: string; arn: string };
  tags: Readonly<Record<string, string>>;
  boundary?: IManagedPolicy;
}

/** What the audit function writes to. */
export interface Wiring {
  table: ITable;
  topic: ITopic;
  /** This copy's unique name, which is the dimension of its metric. */
  service: string;
}

const isKnown = (text: string): boolean => !Token.isUnresolved(text);
/** A token, such as a parameter or `Stack.region`, has no value to check until the deploy. */
const checkable = (list?: readonly string[]) => (Array.isArray(list) && !list.every(isKnown) ? undefined : list);
const checkableName = (value: unknown) => (typeof value === 'string' && isKnown(value) ? value : undefined);

/** The config, overridden by those props whose values are known at synth. */
function checkedSettings(scope: Construct, props: LaunchTemplateAuditProps): Settings {
  const { config, topic, encryptionKey, logRetention, ...asSettings } = props;
  const overrides = {
    ...asSettings,
    email: checkable(props.email),
    regions: checkable(props.regions),
    slackSecret: typeof props.slackSecret === 'string' ? props.slackSecret : undefined,
    eventBus: checkableName(props.eventBus),
    permissionsBoundary: checkableName(props.permissionsBoundary),
    tags: props.tags && Object.fromEntries(Object.entries(props.tags).filter(([, value]) => isKnown(value))),
  };
  return parseSettings(
    {
      ...(typeof config === 'string' ? loadSettings(config) : config),
      ...Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)),
    },
    `the settings of ${scope.node.path}`,
  );
}

/** An ARN as it is, or the ARN of the stack's own resource of that name. Neither may have a colon in its last part. */
function toArn(scope: Construct, nameOrArn: string, kind: ArnComponents): string {
  const ownArn = Stack.of(scope).formatArn({ ...kind, resourceName: nameOrArn });
  if (isKnown(nameOrArn)) return nameOrArn.startsWith('arn:') ? nameOrArn : ownArn;

  // Which of the two a token holds is known only during the deploy. With the rest of the own ARN appended, fields 1 to
  // 5 come from the token when it is an ARN, and from the own ARN when it is a name.
  const fields = Fn.split(':', `${nameOrArn}${ownArn.slice('arn'.length)}`);
  return ['arn', ...[1, 2, 3, 4, 5].map((index) => Fn.select(index, fields))].join(':');
}

const describeBus = (scope: Construct, bus: IEventBus | string) =>
  typeof bus === 'string'
    ? { nameOrArn: bus, arn: toArn(scope, bus, { service: 'events', resource: 'event-bus' }) }
    : { nameOrArn: bus.eventBusArn, arn: bus.eventBusArn };

function importBoundary(scope: Construct, nameOrArn: string): IManagedPolicy {
  const arn = toArn(scope, nameOrArn, { service: 'iam', region: '', resource: 'policy' });
  return ManagedPolicy.fromManagedPolicyArn(scope, 'Boundary', arn);
}

export function planDeployment(scope: Construct, props: LaunchTemplateAuditProps): Deployment {
  const settings = checkedSettings(scope, props);
  const bus = props.eventBus ?? settings.eventBus;
  const boundary = props.permissionsBoundary ?? settings.permissionsBoundary;
  const { topicArn, kmsKeyArn } = settings;
  const secret = props.slackSecret ?? settings.slackSecret;
  const deployment: Deployment = {
    settings,
    regions: uniq(props.regions ?? settings.regions ?? [Stack.of(scope).region]),
    email: uniq(props.email ?? settings.email ?? []),
    logRetention: props.logRetention ?? RetentionDays.ONE_MONTH,
    slackSecret: typeof secret === 'string' ? Secret.fromSecretNameV2(scope, 'SlackSecret', secret) : secret,
    topic: props.topic ?? (topicArn ? Topic.fromTopicArn(scope, 'ExistingTopic', topicArn) : undefined),
    key: props.encryptionKey ?? (kmsKeyArn ? Key.fromKeyArn(scope, 'ExistingKey', kmsKeyArn) : undefined),
    eventBus: bus ? describeBus(scope, bus) : undefined,
    tags: props.tags ?? settings.tags ?? {},
    boundary: typeof boundary === 'string' ? importBoundary(scope, boundary) : boundary,
  };
  const problems = conflicts(deployment, Stack.of(scope).region);
  if (problems.length)
    throw new UserError(`Cannot use the settings of ${scope.node.path}:\n  ${problems.join('\n  ')}`);
  for (const [index, warning] of suspectMutes(settings.mute).entries())
    Annotations.of(scope).addWarningV2(`ltaudit:suspectMute:${index}`, warning);
  return deployment;
}

/** Settings that are well formed, yet would fail during the deploy or after it. */
function conflicts({ settings, regions, topic, key }: Deployment, home: string): string[] {
  const problems: string[] = [];
  if (settings.accounts) problems.push('accounts: The construct audits one account. Put one in a stack of each.');

  const [first = '', ...others] = [home, ...regions].filter(isKnown);
  const foreign = others.find((region) => partitionName(region) !== partitionName(first));
  if (foreign) problems.push(`regions: ${foreign} is in another partition than ${first}, so no role reaches both.`);

  for (const [name, resource] of Object.entries({ topicArn: topic, kmsKeyArn: key })) {
    const region = resource?.env.region;
    if (region && isKnown(region) && isKnown(home) && region !== home)
      problems.push(`${name}: It is in ${region}, and must be in the stack's region, ${home}.`);
  }
  return problems;
}
