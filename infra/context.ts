import { loadSettings, parseSettings } from '../adapters/config/file';
import { type Settings, settingsSchema } from '../core/model/settings';
import { UserError } from '../core/util/errors';
import { suggest } from '../core/util/suggest';

// Text that does not convert is passed on as it is, for the schema to refuse by name.
const text = (value: string) => value;
const list = (value: string) => value.split(/[\s,]+/).filter(Boolean);
const number = (value: string) => (value.trim() && Number.isFinite(Number(value)) ? Number(value) : value);
const boolean = (value: string) => (value === 'true' || value === 'false' ? value === 'true' : value);

const READERS = {
  email: list,
  regions: list,
  slackSecret: text,
  amazonQ: boolean,
  securityHub: boolean,
  scheduleMinutes: number,
  retentionDays: number,
  keepTable: boolean,
  alertLevel: text,
  maxRate: number,
  topicArn: text,
  kmsKeyArn: text,
  eventBus: text,
  permissionsBoundary: text,
} satisfies Partial<Record<keyof Settings, (value: string) => unknown>>;

const KEYS = ['config', ...Object.keys(READERS)];

/** The config file's settings, overridden by those given with `-c`. */
export function settingsFromContext(context: Record<string, unknown>): Settings {
  for (const key of Object.keys(context)) refuseNearMiss(key);
  const overrides = Object.entries(READERS).flatMap(([key, read]) => {
    const value = context[key];
    return value === undefined ? [] : [[key, typeof value === 'string' ? read(value) : value]];
  });
  const file = context.config === undefined ? undefined : String(context.config);
  return parseSettings({ ...loadSettings(file), ...Object.fromEntries(overrides) }, 'the -c settings');
}

/** The context is shared with the CDK and with `~/.cdk.json`, so only a key that resembles one of ours is an error. */
function refuseNearMiss(key: string): void {
  if (KEYS.includes(key) || key.includes(':')) return;
  if (Object.hasOwn(settingsSchema.shape, key.replace(/\..*/, '')))
    throw new UserError(`Cannot use -c ${key}: that setting goes in the config file.`);
  const hint = suggest(key, KEYS);
  if (hint.startsWith('Did you mean')) throw new UserError(`Unknown setting -c ${key}. ${hint}`);
}
