/** Brings what older formats of snapshot hold up to date, so that nothing past this folder knows of them. */

import { cannotBeCompared } from '../../core/launch/compare';
import type { Template } from '../../core/model/inventory';
import type { Gap } from '../../core/model/report';
import { pairs } from '../../core/util/collections';
import { list } from '../../core/util/text';
import type { Items } from '../sources/source';

export function migrate(items: Items, format = Number.POSITIVE_INFINITY): Items {
  let { groups, events } = items;
  // Format 1 kept only the templates of a mixed policy, so its images and the rest of it are unknown.
  if (format < 2)
    groups = groups.map((group) => (group.policy ? { ...group, policy: undefined, launchOptions: [] } : group));
  // Format 2 kept only a part of each request, so requests that look equal may have differed.
  if (format < 3) events = events.map((event) => ({ ...event, requestHash: undefined, setsOnlySizes: undefined }));
  return { ...items, groups, events };
}

/** The gap that is left where a snapshot from ltaudit 0.1.0 does not show whether two versions differ. */
export function olderDigestGaps(templates: readonly Template[]): Gap[] {
  const concerned = templates.filter(({ versions }) =>
    pairs(versions).some(([before, after]) => cannotBeCompared(before, after)),
  );
  if (concerned.length === 0) return [];
  const names = concerned.map(({ name }) => name);
  return [
    {
      source: 'versions',
      reason: 'truncated',
      message: `Could not compare some versions of ${list(names, 3)}: this older snapshot does not say whether their user data was packed. Take a new snapshot.`,
      resources: concerned.map(({ id }) => id),
    },
  ];
}
