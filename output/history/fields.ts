import type { Difference } from '../../core/launch/diff';

function shown(value: unknown): string {
  if (value === undefined || value === null) return '(not set)';
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}

/** "InstanceType: m6i.large -> m7i.large". */
export const describeDifference = ({ field, before, after }: Difference): string =>
  before === undefined && after === undefined ? `${field} differs` : `${field}: ${shown(before)} -> ${shown(after)}`;
