/** Parts of the sources' schemas. Those take a record as the SDK gives it or as the AWS CLI prints it, and give the inventory's form. */

import { uniqBy } from 'es-toolkit';
import * as z from 'zod';
import type { Failure, Sizes, Tags } from '../../../core/model/inventory';
import { withoutSession } from '../../../core/model/principal';
import { maskSecrets } from '../../../core/secrets/mask';
import { hashValue } from '../../../core/util/hash';
import { anyOf } from '../../../core/util/patterns';
import { clip, toSafeLine } from '../../../core/util/text';
import { iso, parseTime } from '../../../core/util/time';

export const optional = <T extends z.ZodType>(schema: T) => schema.nullish().transform((value) => value ?? undefined);

export const listOf = <T extends z.ZodType>(schema: T) =>
  z
    .array(schema)
    .nullish()
    .transform((items) => items ?? []);

export const time = z.unknown().transform((value, context) => {
  const parsed = parseTime(value);
  if (parsed !== undefined) return parsed;
  const found = value === undefined ? 'nothing' : clip(JSON.stringify(value), 40);
  context.addIssue(`Expected an ISO time with a zone, such as 2026-12-01T12:00:00Z, or epoch seconds; found ${found}`);
  return z.NEVER;
});

/** Text that is kept. It is copied, since a slice of a response would keep all of the response alive. */
export const text = z.string().transform((value) => structuredClone(value));

export const principal = z.string().transform((arn) => structuredClone(withoutSession(arn)));

export const versionName = z.union([text, z.number().transform(String)]);

export const tagList = listOf(z.object({ Key: text, Value: optional(text) })).transform(
  (tags): Tags => Object.fromEntries(tags.map(({ Key, Value = '' }) => [Key, Value])),
);

export const sizes = (min?: number, max?: number, desired?: number): Sizes | undefined =>
  (min ?? max ?? desired) === undefined ? undefined : { min, max, desired };

export const withoutRepeats = <T>(items: T[]): T[] => uniqBy(items, hashValue);

export const writeTime = (at: number | undefined) => (at === undefined ? undefined : iso(at));

export const writeTags = (tags: Tags) => Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));

const MESSAGE_LENGTH = 500;

const USER_DATA = /user.?data/i;

/** The ways in which a message about user data holds it. Each is greedy, since a script has quotes of its own. */
const ECHOES = anyOf(
  [
    /(?<=\bValue )['("].*['")](?= (at|for) )/,
    /(?<!\w)['"](?![\w.]*user.?data['"]).*['"]/,
    /(?<=user.?data ?[:=] ?)\S.*/,
    /#(!|cloud-config).*/,
    /[\w+/=]{24,}/,
  ],
  'gis',
);

/** Encoded data, whatever the message is about. */
const BLOB = /[\w+/=-]{120,}/g;

/** AWS echoes rejected values, and so at times the user data. */
export function safeMessage(message: string, code = '', length = MESSAGE_LENGTH): string {
  const withoutEchoes = USER_DATA.test(`${code} ${message}`) ? message.replace(ECHOES, '[hidden]') : message;
  // A credential is masked first, since half of one would not be recognized.
  return clip(toSafeLine(maskSecrets(withoutEchoes.replace(BLOB, '[hidden]'))).trim(), length);
}

export const failure = (code: string | undefined, message = ''): Failure => ({
  code: code ?? 'Unknown',
  message: safeMessage(message, code),
});
