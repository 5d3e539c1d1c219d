import type { IEventBus } from 'aws-cdk-lib/aws-events';
import type { IManagedPolicy } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { RuleId, Severity } from '../core/model/finding';
import type { Source } from '../core/model/sources';

/** A prop wins over the same setting in `config`, and that over the default stated here. */
export interface LaunchTemplateAuditProps {
  /**
   * Addresses that get digests and alarms. Each must confirm its subscription.
   * @default - no mail
   */
  readonly email?: readonly string[];

  /**
   * The Secrets Manager secret, or its name, that holds a Slack incoming webhook's address.
   * @default - no Slack
   */
  readonly slackSecret?: ISecret | string;

  /**
   * Whether alerts are formatted for Amazon Q Developer in chat applications, which posts them to Slack or Teams. Add the
   * topic to its channel yourself. Every HTTPS subscriber of the topic then gets this format instead of the JSON digest.
   * @default false
   */
  readonly amazonQ?: boolean;

  /**
   * The regions to audit, each in an invocation of its own.
   * @default - the stack's region
   */
  readonly regions?: readonly string[];

  /**
   * Minutes between scans, from 5 to 1440.
   * @default 15
   */
  readonly scheduleMinutes?: number;

  /**
   * Whether to keep Security Hub CSPM in step, in each audited region.
   * @default false
   */
  readonly securityHub?: boolean;

  /**
   * The EventBridge bus, or its name or ARN, that gets one event for each change of a finding. A bus in another account
   * must already let this one put events.
   * @default - no events
   */
  readonly eventBus?: IEventBus | string;

  /**
   * A standard topic in the stack's region to publish to. An imported one must already let CloudWatch publish.
   * @default - a new topic
   */
  readonly topic?: ITopic;

  /**
   * A customer managed KMS key for the table, the topic and the queue. An imported one must already let CloudWatch use it,
   * and with Slack also SNS.
   * @default - AWS's own keys for the table and the queue; the topic is not encrypted at rest
   */
  readonly encryptionKey?: IKey;

  /**
   * How many days a resolved finding stays in the table.
   * @default 400
   */
  readonly retentionDays?: number;

  /**
   * Whether the table is kept when the stack is deleted.
   * @default true
   */
  readonly keepTable?: boolean;

  /**
   * How long the functions' logs are kept.
   * @default RetentionDays.ONE_MONTH
   */
  readonly logRetention?: RetentionDays;

  /**
   * Tags for every resource that takes them.
   * @default - only those that the app adds
   */
  readonly tags?: Readonly<Record<string, string>>;

  /**
   * The managed policy, or its name or ARN, that bounds every role of the construct.
   * @default - the app's boundary, if it has one
   */
  readonly permissionsBoundary?: IManagedPolicy | string;

  /**
   * Settings, or the path of a config file. They are checked at synth.
   * @default - the default of every setting
   */
  readonly config?: AuditConfig | string;
}

/** What `ltaudit.config.json` holds, except `accounts`. docs/settings.md gives the meanings and the defaults. */
export interface AuditConfig
  extends Pick<
    LaunchTemplateAuditProps,
    'email' | 'amazonQ' | 'regions' | 'scheduleMinutes' | 'securityHub' | 'retentionDays' | 'keepTable' | 'tags'
  > {
  /** When rules fire, such as `{ loopCount: 6 }`. */
  readonly thresholds?: Readonly<Record<string, number>>;
  /** The account's quotas, where they differ from AWS's defaults. */
  readonly quotas?: Readonly<Record<string, number>>;
  /** Rules that do not run. */
  readonly disabledRules?: readonly RuleId[];
  /** What is not read. The role does not get its actions. */
  readonly skipSources?: readonly Source[];
  /** The tags that name a resource's team. The first one that a resource has is used. */
  readonly ownerTags?: readonly string[];
  /** The most calls a second to EC2. The limits for other services scale with it. */
  readonly maxRate?: number;
  /** The lowest severity that sends an alert. */
  readonly alertLevel?: Severity;
  /** Findings that are stored, but do not alert. */
  readonly mute?: readonly AuditMute[];
  /** The name of the secret that holds a Slack incoming webhook's address. */
  readonly slackSecret?: string;
  /** An existing topic to publish to. */
  readonly topicArn?: string;
  /** An existing customer key. */
  readonly kmsKeyArn?: string;
  /** The name or ARN of the bus that gets each change of a finding. */
  readonly eventBus?: string;
  /** The name or ARN of the managed policy to set as every role's permissions boundary. */
  readonly permissionsBoundary?: string;
}

/** Mutes the findings that match every pattern given. */
export interface AuditMute {
  /** A rule id, or a pattern such as `version-*`. */
  readonly rule?: string;
  /** A pattern for the resource's name or id. */
  readonly resource?: string;
  /** A pattern for the account id. */
  readonly account?: string;
  /** A pattern for the region. */
  readonly region?: string;
  /** Tags that the resource must all have; values are patterns. */
  readonly tag?: Readonly<Record<string, string>>;
  /** Why it is muted. */
  readonly reason: string;
  /** When the mute ends, such as `2027-03-01`. */
  readonly until?: string;
}
