import type { Template } from '../model/inventory';
import { lacksSome } from '../model/read';
import type { Context } from '../usage/context';
import { HOUR } from '../util/time';
import type { Loop } from './loops';
import { isBeingPruned } from './pruning';
import { findTrend } from './trend';

/** The pace at which a template's stored versions grow, where that is known well enough for a forecast. */
export function storedGrowth(template: Template, context: Context): Loop | undefined {
  if (lacksSome(template.read)) return undefined;
  // Three hours give a steadier pace than the one hour that is enough.
  const trend = findTrend(template.versions, 3 * HOUR, context) ?? findTrend(template.versions, HOUR, context);
  return trend && !isBeingPruned(template, context) ? trend : undefined;
}
