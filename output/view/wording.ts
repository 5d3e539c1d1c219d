/** The words for the view's data that several formats share. */
import { compact, uniq } from 'es-toolkit';
import type { FixStep, Resource, Target } from '../../core/model/finding';
import type { Gap, Remarks } from '../../core/model/report';
import { count, formatNumber, list } from '../../core/util/text';
import type { View } from '.';
import type { JointStep } from './steps';
import type { Verdict } from './verdict';

export const RESOURCE_NOUNS: Record<Resource['type'], string> = {
  'launch-template': 'launch template',
  nodegroup: 'node group',
  'auto-scaling-group': 'Auto Scaling group',
  'compute-environment': 'Batch compute environment',
  fleet: 'fleet',
  region: 'region',
};

/** "launch template workers". */
export const nameResource = ({ type, name }: Resource): string => `${RESOURCE_NOUNS[type]} ${name}`;

/** The same, followed in brackets by its id, unless that is its name, and by any other details. */
export function describeResource(resource: Resource, others: (string | undefined)[] = []): string {
  const details = compact([resource.id !== resource.name && resource.id, ...others]);
  return details.length > 0 ? `${nameResource(resource)} (${details.join(', ')})` : nameResource(resource);
}

export const STEP_NAMES: Record<FixStep['step'], string> = {
  stop: 'Stop it',
  repair: 'Repair',
  'clean-up': 'Clean up',
  verify: 'Verify',
};

/** A step's text. Among several findings, it opens with the rules that it is for. */
export const describeStep = ({ text, only }: JointStep): string => (only ? `For ${list(only)}: ${text}` : text);

/** Saved input need not name its account or region, and a checked file has neither. */
export const known = (value: string | undefined): string | undefined =>
  value && value !== 'unknown' ? value : undefined;

/** "111122223333 us-east-2", or as much of that as is known. */
export const describeTarget = ({ account, region }: Partial<Target>): string =>
  compact([known(account), known(region)]).join(' ');

/** A gap's message. With `showTarget` it starts with the account and region, unless it names them itself. */
export function describeGap(gap: Gap, showTarget: boolean): string {
  const target = showTarget ? describeTarget(gap) : '';
  return gap.message.includes(target) ? gap.message : `${target}: ${gap.message}`;
}

/** "3 findings (1 high, 2 low; 1 muted)". */
export function describeTally({ total, bySeverity, muted }: Verdict): string {
  const counts = bySeverity.map((level) => `${formatNumber(level.count)} ${level.severity}`).join(', ');
  return total > 0 ? `${count(total, 'finding')} (${counts}${muted ? `; ${muted} muted` : ''})` : 'No findings';
}

/** The remarks as text. One that is true of only some accounts or regions names them. */
export function describeRemarks(view: Pick<View, 'targets' | keyof Remarks>): Required<Remarks> {
  const isOneAccount = uniq(view.targets.map(({ account }) => account)).length === 1;
  const name = (target: Target) => (isOneAccount ? target.region : describeTarget(target));
  const where = (only: Target[]) => list(only.map(name), 3);
  return {
    skipped: view.skipped.map(({ rule, reason, only }) => ({
      rule,
      reason: only ? `${reason}, in ${where(only)}` : reason,
    })),
    unread: view.unread.map(({ input, only }) => (only ? `${input} in ${where(only)}` : input)),
    notes: view.notes.map(({ text, only }) => (only ? `${where(only)}: ${text}` : text)),
  };
}
