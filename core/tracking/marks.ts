/**
 * What a channel (the topic, or the event bus) was last sent about a finding, and what it has yet to get. Each channel
 * has its own mark, so one can fail while the other works.
 */
import { uniq } from 'es-toolkit';
import { atLeast, rank, type Severity } from '../model/finding';
import { DAY } from '../util/time';

export type Change = 'opened' | 'worse' | 'back' | 'reminder' | 'over';

interface SentAlert {
  severity: Severity;
  at: number;
  /** The finding's `parts` that the alerts so far have covered. */
  parts?: string[];
  /** How many alerts were for a new part. */
  partAlerts?: number;
}

export interface Mark {
  /** The alert that has yet to be sent. It is saved with the finding, and cleared only after the message is out. */
  pending?: Change;
  /** The last alert, until the channel gets the all-clear. */
  lastAlert?: SentAlert;
  /** Since when the finding has been milder than the last alert said. */
  milderSince?: number;
  /** Scans in a row, since the last alert, that saw the finding below the alert level or not at all. */
  calmScans?: number;
  wasOver?: true;
}

/** What makes a finding worth another alert. */
export interface Alarm {
  severity: Severity;
  parts?: string[];
}

/** This many scans must agree before an all-clear or an alert about a gap, so that what comes and goes does not alert each time. */
export const SCANS_TO_SETTLE = 3;
const REMINDER_AFTER = 7 * DAY;
/** After this many alerts for a new part, each further one waits a day, since a tool may write a new token into every version. */
const IMMEDIATE_PART_ALERTS = 3;
const MAX_PARTS_REMEMBERED = 200;

const hasNewPart = (lastAlert: SentAlert, { parts = [] }: Alarm): boolean =>
  parts.some((part) => lastAlert.parts?.includes(part) === false);

/** The mark after a scan that saw the finding at or above the alert level. */
export function whileAlarming(mark: Mark, alarm: Alarm, now: number): Mark {
  const { milderSince, wasOver } = mark;
  if (!mark.lastAlert) return { pending: wasOver ? 'back' : 'opened', wasOver };
  const { severity, parts } = alarm;
  // An alert that was sent before the parts were known covers those that are first seen.
  const lastAlert = parts ? { parts, ...mark.lastAlert } : mark.lastAlert;
  const mayAlertForPart = (lastAlert.partAlerts ?? 0) < IMMEDIATE_PART_ALERTS || now - lastAlert.at >= DAY;
  if (rank(severity) > rank(lastAlert.severity) || (hasNewPart(lastAlert, alarm) && mayAlertForPart))
    return { lastAlert, pending: 'worse' };
  if (atLeast(severity, 'high') && now - lastAlert.at >= REMINDER_AFTER) return { lastAlert, pending: 'reminder' };
  if (severity === lastAlert.severity) return { lastAlert };
  // After a milder day, getting worse again is worth an alert.
  return now - (milderSince ?? now) >= DAY
    ? { lastAlert: { ...lastAlert, severity } }
    : { lastAlert, milderSince: milderSince ?? now };
}

/** The mark after a scan that saw the finding below the alert level, or not at all. */
export function whileCalm(mark: Mark, deservesAllClear: boolean): Mark {
  if (!mark.lastAlert && !mark.pending) return mark;
  const calmScans = Math.min((mark.calmScans ?? 0) + 1, SCANS_TO_SETTLE);
  if (calmScans < SCANS_TO_SETTLE) return { ...mark, calmScans };
  return deservesAllClear ? { ...mark, calmScans, pending: 'over' } : {};
}

/** The mark once its pending alert has been sent. */
export function afterAlert({ pending, lastAlert, calmScans }: Mark, alarm: Alarm, now: number): Mark {
  if (pending === 'over') return { wasOver: true };
  const sent: SentAlert = { severity: alarm.severity, at: now };
  if (alarm.parts ?? lastAlert?.parts) {
    sent.parts = uniq([...(alarm.parts ?? []), ...(lastAlert?.parts ?? [])]).slice(0, MAX_PARTS_REMEMBERED);
    sent.partAlerts = lastAlert && hasNewPart(lastAlert, alarm) ? (lastAlert.partAlerts ?? 0) + 1 : 0;
  }
  return { lastAlert: sent, calmScans };
}
