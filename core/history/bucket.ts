import type { Template } from '../model/inventory';
import { isServiceRole } from '../model/resources';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { DAY, SECOND } from '../util/time';

interface VersionWrite {
  at: number;
  template: Template;
  /** Absent when it has been deleted, and only CloudTrail shows the write. */
  version?: Version;
}

/** The last day's calls of CreateLaunchTemplateVersion, oldest first. AWS's own calls draw on no bucket. */
function versionWrites(context: Context): VersionWrite[] {
  const counts = (at: number, by?: string) => at >= context.now - DAY && !isServiceRole(by);
  const writes = context.inventory.templates.flatMap((template) => [
    ...template.versions
      .filter(({ number, at, by }) => number > 1 && counts(at, by))
      .map((version) => ({ at: version.at, template, version })),
    ...context
      .succeeded(template.id, 'CreateLaunchTemplateVersion')
      .filter(({ at, principal, version }) => version && counts(at, principal) && !context.resolve(template, version))
      .map(({ at }) => ({ at, template })),
  ]);
  return writes.sort((a, b) => a.at - b.at);
}

/** Replays the last day's version writes against their token bucket, and gives the burst that emptied it most. */
export function deepestBurst(context: Context): { tokens: number; writes: VersionWrite[] } {
  const writes = versionWrites(context);
  let deepest = { tokens: 0, start: 0, end: 0 };
  let [tokens, start, previous] = [0, 0, 0];
  for (const [index, { at }] of writes.entries()) {
    tokens = Math.max(tokens - ((at - previous) / SECOND) * context.quotas.versionWritesPerSecond, 0);
    if (tokens === 0) start = index;
    tokens = Math.min(tokens + 1, context.quotas.versionWriteBurst);
    previous = at;
    if (tokens >= deepest.tokens) deepest = { tokens, start, end: index + 1 };
  }
  return { tokens: deepest.tokens, writes: writes.slice(deepest.start, deepest.end) };
}
