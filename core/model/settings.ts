import * as z from 'zod';
import { suggest } from '../util/suggest';
import { RULE_IDS, SEVERITIES } from './finding';
import { REGION_CODE } from './links';
import { SKIPPABLE_SOURCES } from './sources';

/** An object whose unknown keys are errors that name the key that was probably meant. */
const strict = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `Unknown key "${key}". ${suggest(key, Object.keys(shape))}`).join(' ')
        : undefined,
  });

const oneOf = <const Words extends readonly string[]>(noun: string, words: Words) =>
  z.enum(words, { error: ({ input }) => `Unknown ${noun} "${input}". ${suggest(String(input), words)}` });

const positive = (fallback: number, meaning: string) => z.number().positive().default(fallback).describe(meaning);
const whole = (fallback: number, meaning: string, least = 1) => z.int().min(least).default(fallback).describe(meaning);
const shaped = (pattern: RegExp, wanted: string) =>
  z
    .string({ error: `Expected ${wanted}, in quotes.` })
    .regex(pattern, { error: ({ input }) => `"${input}" is not ${wanted}.` });

const accountId = shaped(/^\d{12}$/, 'a 12-digit account id');
const region = shaped(REGION_CODE, 'a region code such as us-east-1');
const glob = z.string().min(1).max(300);

const thresholds = strict({
  windowDays: positive(7, 'How many days of history the rules look at.'),
  loopCount: whole(4, 'How many times something must happen to count as a loop.', 2),
  loopMinutes: positive(30, 'For how many minutes it must have gone on to count as a loop.'),
  stoppedMinutes: positive(60, 'For how many minutes a loop must be silent to count as stopped.'),
  stoppedGaps: positive(5, 'For how many of its usual intervals a loop must also be silent to count as stopped.'),
  fastPerDay: positive(
    24,
    'From how many times a day a loop has high severity. Real changes and repeated resizes are reported only from this rate on.',
  ),
  templateRepeats: whole(
    2,
    'How many node group updates to the version that it already has give a low finding, when they are too few to be a loop.',
  ),
  quotaShare: z
    .number()
    .positive()
    .max(1)
    .default(0.8)
    .describe('A quota is reported when this share of it is in use.'),
  quotaDays: positive(30, 'A quota is reported when it will be reached within this many days.'),
  quotaCriticalDays: positive(3, 'A quota that will be reached within this many days is critical.'),
  trendWrites: whole(24, 'How many writes ltaudit must have seen to forecast when a quota will be reached.', 2),
  stuckHours: positive(
    12,
    'After how many hours an update or an instance refresh counts as stuck. A refresh gets its planned waits on top.',
  ),
  failingMinutes: positive(15, "For how many minutes a group's launches must have been failing to be reported."),
  staleDays: positive(7, 'After how many days a change that has not reached a group is reported.'),
  throttledMinutes: whole(10, 'In how many different minutes of a day calls must be throttled to be reported.'),
  longHistory: whole(1000, "From how many updates on a node group's history is reported as too long."),
});

const quotas = strict({
  versionsPerTemplate: whole(10_000, 'How many versions a template may store.'),
  templatesPerRegion: whole(5000, 'How many templates a region may hold.'),
  versionWriteBurst: whole(100, "The size of CreateLaunchTemplateVersion's token bucket."),
  versionWritesPerSecond: positive(5, 'How many tokens that bucket regains each second.'),
});

const mute = strict({
  rule: glob.optional().describe('A rule id, or a pattern such as version-*.'),
  resource: glob.optional().describe("A pattern for the resource's name or id."),
  account: glob.optional().describe('A pattern for the account id.'),
  region: glob.optional().describe('A pattern for the region.'),
  tag: z
    .record(z.string(), z.string().max(300))
    .optional()
    .describe('Tags that the resource must all have; values are patterns.'),
  reason: z
    .string({ error: 'A mute needs a reason.' })
    .trim()
    .min(1, 'A mute needs a reason.')
    .max(500)
    .describe('Why it is muted.'),
  until: z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], { error: 'Expected a date such as 2027-03-01.' })
    .optional()
    .describe('When the mute ends. A date alone means the start of that day in UTC.'),
});

const TAG_CHARACTERS = /^[\p{L}\p{Z}\p{N}_.:/=+@-]*$/u;
const tagText = z
  .string({ error: 'Expected text, in quotes.' })
  .refine((text) => TAG_CHARACTERS.test(text), 'A tag may hold only letters, digits, spaces and _ . : / = + - @.');
const tagKey = tagText
  .min(1)
  .max(128)
  .refine((key) => !/^aws:/i.test(key), 'Keys that start with aws: are reserved.');

/** What an entry of `accounts` may set for itself. */
const perAccount = {
  email: z
    .array(z.email({ pattern: z.regexes.html5Email, error: ({ input }) => `"${input}" is not a mail address.` }))
    .max(100)
    .optional()
    .describe('Mail addresses that get the alerts.'),
  slackSecret: shaped(/^(?!https?:)[\w/+=.@-]{1,512}$/, 'the name of a secret')
    .optional()
    .describe("The name of the Secrets Manager secret that holds a Slack incoming webhook's address."),
  amazonQ: z
    .boolean()
    .optional()
    .describe(
      "Whether the topic's HTTPS subscribers get alerts in the format of Amazon Q Developer in chat applications. Default: false.",
    ),
  topicArn: shaped(/^arn:[\w-]+:sns:[\w-]+:\d{12}:[\w-]+$/, "a standard SNS topic's ARN")
    .optional()
    .describe('An existing topic to publish to.'),
  kmsKeyArn: shaped(/^arn:[\w-]+:kms:[\w-]+:\d{12}:key\/[\w-]+$/, "a KMS key's ARN")
    .optional()
    .describe('A customer managed KMS key for the table, the topic and the queues.'),
  regions: z.array(region).min(1).max(50).optional().describe("The regions to audit. Default: the stack's own."),
  eventBus: shaped(/^(arn:[\w-]+:events:[\w-]+:\d{12}:event-bus\/)?[\w.-]{1,256}$/, "an event bus's name or ARN")
    .optional()
    .describe('An EventBridge bus, by name or ARN, that gets one event for each change of a finding.'),
  securityHub: z
    .boolean()
    .optional()
    .describe(
      'Whether to send findings to Security Hub CSPM, and archive them there when they are resolved. Default: false.',
    ),
  tags: z
    .record(tagKey, tagText.max(256), {
      error: (issue) => (issue.code === 'invalid_key' ? issue.issues[0]?.message : undefined),
    })
    .refine((tags) => Object.keys(tags).length <= 50, 'A resource takes 50 tags at most.')
    .optional()
    .describe('Tags for the stack and all that it holds.'),
  permissionsBoundary: shaped(
    /^(arn:[\w-]+:iam::(\d{12}|aws):policy\/)?([\w+=,.@-]+\/)*[\w+=,.@-]{1,128}$/,
    "a managed policy's name or ARN",
  )
    .optional()
    .describe('A managed policy, by name or ARN, to set as the permissions boundary of every role in the stack.'),
};

const account = strict({
  account: accountId.describe('The account id.'),
  region: region.optional().describe('The region that holds the stack. Default: the first of regions.'),
  ...perAccount,
});

export const settingsSchema = strict({
  $schema: z.string().optional().describe('Where editors find this schema.'),
  formatVersion: z.literal(1, 'This config is for a newer ltaudit.').default(1).describe("This file's format."),
  thresholds: thresholds.prefault({}).describe('The numbers that decide when a rule reports something. See below.'),
  quotas: quotas.prefault({}).describe("The account's quotas, where they differ from the defaults."),
  disabledRules: z.array(oneOf('rule', RULE_IDS)).default([]).describe('Rules that do not run.'),
  skipSources: z
    .array(oneOf('source', SKIPPABLE_SOURCES))
    .default([])
    .describe(
      'Kinds of data not to read, for a role that lacks the permission. The report notes each one, and still counts as complete.',
    ),
  maxRate: positive(5, 'The most calls a second to EC2. The limits for other services scale with it.'),
  alertLevel: oneOf('severity', SEVERITIES).default('medium').describe('The lowest severity that sends an alert.'),
  mute: z.array(mute).max(5000).default([]).describe('Findings that are listed, but neither alert nor fail a scan.'),
  ownerTags: z
    .array(z.string().min(1).max(128))
    .max(50)
    .default(['owner', 'team'])
    .describe("The tags that name a resource's team, in any letter case. The first one that a resource has is used."),
  retentionDays: whole(400, 'How many days a resolved finding stays in the table.'),
  scheduleMinutes: z.int().min(5).max(1440).default(15).describe('Minutes between scans.'),
  keepTable: z.boolean().default(true).describe('Whether the table is kept when the stack is deleted.'),
  ...perAccount,
  accounts: z
    .array(account)
    .max(1000)
    .optional()
    .describe(
      'Deploys one stack to each of these accounts. An entry inherits the top-level settings that it does not set.',
    ),
});

/** The config with every default filled in. */
export type Settings = z.output<typeof settingsSchema>;
export type Thresholds = Settings['thresholds'];
export type Mute = Settings['mute'][number];
