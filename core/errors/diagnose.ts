/**
 * What an error from AWS means, for failed launches, refused writes, node group health and Batch alike. A rule never
 * needs a match to report a failure: a known message only makes the severity and the fix more exact.
 */

import type { Failure } from '../model/inventory';
import { anyOf } from '../util/patterns';
import { Recent } from '../util/recent';
import type { ErrorClass, KnownError } from './known-error';
import { ANY_CALL } from './table/any-call';
import { BATCH } from './table/batch';
import { EKS } from './table/eks';
import { GENERAL } from './table/general';
import { LIMITS } from './table/limits';
import { MISSING } from './table/missing';
import { PERMISSIONS } from './table/permissions';
import { SETTINGS } from './table/settings';

/** The first match wins, so a row comes before any whose looser pattern also matches its message. */
const TABLE = { ...ANY_CALL, ...BATCH, ...EKS, ...LIMITS, ...PERMISSIONS, ...SETTINGS, ...MISSING, ...GENERAL };

/** Findings give it as `evidence.problem`. */
export type FailureKind = keyof typeof TABLE;
export type Diagnosis = KnownError & { kind: FailureKind };

export const diagnosis = (kind: FailureKind): Diagnosis => ({ kind, ...TABLE[kind] });

export const KNOWN_ERRORS = (Object.keys(TABLE) as FailureKind[]).map(diagnosis);

/** The places where a message repeats the user's names and values, any of which can spell a cause by chance. */
const NOT_AWS_WORDING = anyOf(
  [
    /(?<!\w)(['"])[^'"]*\1/,
    /\barn:\S+/,
    /(?<=Value )\([^)]*\)/,
    /(?<=with template name |in node group |for name: |no such group: |authorization failure message: )\S+/,
    /(?<=Group )\S+(?= not found)/,
  ],
  'g',
);

const awsWording = ({ code = '', message = '' }: Partial<Failure>): string =>
  `${code} ${message.replace(NOT_AWS_WORDING, '')}`;

/** A loop fails thousands of times with one message. */
const recent = new Recent<{ found?: Diagnosis }>();

/**
 * Undefined for a message that is in no row. `action` is the API call that was refused: leave it out for a failed launch,
 * update or health check.
 */
export const diagnose = ({ code = '', message = '' }: Partial<Failure>, action = 'launch'): Diagnosis | undefined =>
  recent.get(`${action} ${code} ${message}`, () => {
    const words = awsWording({ code, message });
    return { found: KNOWN_ERRORS.find(({ matches, onlyFor = action }) => onlyFor === action && matches.test(words)) };
  }).found;

/** Whether the error is known, and of one of these classes. */
export function isOfClass(classes: readonly ErrorClass[], failure: Partial<Failure>, action?: string): boolean {
  const found = diagnose(failure, action);
  return found !== undefined && classes.includes(found.class);
}

/** This goes by the message too, since EKS has been seen to send its request limit as an ordinary bad request. */
export const isThrottle = (failure: Failure): boolean => TABLE.throttled.matches.test(awsWording(failure));
