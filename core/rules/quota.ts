import { type Pace, type Present, tenths } from '../history/loops';
import type { Severity } from '../model/finding';
import { count, duration, formatNumber, formatTime } from '../util/text';
import { DAY } from '../util/time';

export type QuotaEvidence = { quota: number; daysToQuota?: number; perDay?: number };

export interface QuotaUse {
  /** Undefined while the quota is neither near nor being approached. */
  severity?: Severity;
  fullAt?: number;
  evidence: QuotaEvidence;
  /** "It holds 842 of the 10,000 versions allowed." */
  title: string;
  /** When the quota is reached, as the start of a sentence. */
  when: string;
}

interface Usage {
  noun: string;
  used: number;
  quota: number;
  trend?: Pace;
  /** A node group's health says that the quota has been hit. */
  reported: boolean;
}

export function judgeQuota({ noun, used, quota, trend, reported }: Usage, { now, thresholds }: Present): QuotaUse {
  const isFull = reported || used >= quota;
  const days = isFull ? 0 : trend && (quota - used) / trend.perDay;
  const within = (limit: number) => days !== undefined && days <= limit;
  const isNear = used >= quota * thresholds.quotaShare || within(thresholds.quotaDays);
  const use = {
    severity: within(thresholds.quotaCriticalDays) ? ('critical' as const) : isNear ? ('high' as const) : undefined,
    evidence: { quota, daysToQuota: days && tenths(days), perDay: trend && tenths(trend.perDay) },
  };
  const stored = `It holds ${formatNumber(used)} of the ${count(quota, noun)} allowed`;
  if (isFull)
    return {
      ...use,
      title: `${stored}${reported ? ', and EKS reports that the quota is reached' : ''}.`,
      when: 'From now on',
    };
  if (!trend || days === undefined) return { ...use, title: `${stored}.`, when: 'At the quota' };
  const fullAt = now + days * DAY;
  const title = `${stored}, and at ${formatNumber(Math.round(trend.perDay))} a day it will be full in ${duration(days * DAY)}.`;
  return { ...use, fullAt, title, when: `From about ${formatTime(fullAt)}` };
}
