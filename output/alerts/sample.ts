import { findingId, type Resource, type Target } from '../../core/model/finding';
import { HOUR, iso } from '../../core/util/time';
import type { News } from './news';

/** The made-up finding that `ltaudit test-alert` sends. */
export function sampleNews(target: Target, now: number): News {
  const resource: Resource = { type: 'launch-template', id: 'example-workers', name: 'example-workers' };
  return {
    change: 'opened',
    id: findingId(target, 'version-loop', resource),
    rule: 'version-loop',
    severity: 'high',
    ...target,
    resource,
    title: '120 versions that change nothing were written in 2 hours, one a minute.',
    evidence: { count: 120, perDay: 1440 },
    cause: { tool: 'crossplane' },
    since: iso(now - 2 * HOUR),
    fix: 'Nothing. If you can read this, alerts reach you.',
  };
}
