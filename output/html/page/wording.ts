/** A finding in the page's words. The search looks through the same words, so it finds whatever a reader sees. */
import { compact, uniq, upperFirst } from 'es-toolkit';
import { TOOL_NAMES } from '../../../core/attribution/tools';
import type { Cause, Json, Tool } from '../../../core/model/finding';
import { duration, formatTime } from '../../../core/util/text';
import { MINUTE } from '../../../core/util/time';
import { age } from '../../view';
import { RESOURCE_NOUNS } from '../../view/wording';
import type { PageFinding } from '../data';
import { placeParts, report } from './report';

export const readableTime = (at: string): string => (Number.isNaN(Date.parse(at)) ? at : formatTime(Date.parse(at)));

/** What is shown beside a resource's name. */
export function resourceDetails(finding: PageFinding): string[] {
  const { type, id, name } = finding.resource;
  return compact([upperFirst(RESOURCE_NOUNS[type]), id !== name && id, ...placeParts(finding)]);
}

function culprit({ tool, principal, inferred }: Cause): string | undefined {
  if (tool === 'unknown' && !principal) return undefined;
  const role = principal ? `, as ${principal}` : '';
  return `${TOOL_NAMES[tool] ?? tool}${role}${inferred ? ' (inferred from who wrote the template version)' : ''}`;
}

/** How long ago a scan first saw it; for a resolved finding, how long it lasted. */
export function describeAge(finding: PageFinding): string | undefined {
  const span = age(finding, report);
  if (span === undefined) return undefined;
  if (finding.resolvedAt) return `lasted ${duration(span)}`;
  return span >= MINUTE ? `${duration(span)} old` : 'new';
}

function began(since: string): string {
  const span = Date.parse(report.asOf) - Date.parse(since);
  return `${readableTime(since)}${span >= MINUTE ? `, ${duration(span)} before this report` : ''}`;
}

/** The facts that are listed under a finding's title, each with its name. */
export function facts(finding: PageFinding) {
  const { location, since, cause, outlook, status, muted, muteReason, unconfirmed } = finding;
  const { firstSeen, lastSeen, resolvedAt, resolution } = finding;
  const texts = {
    Caution: unconfirmed,
    File: location && [location.file, location.line].filter(Boolean).join(':'),
    Since: since && began(since),
    Culprit: culprit(cause),
    Outlook: status === 'open' && outlook,
    Muted: muted && (muteReason ?? 'No reason given'),
    Seen: firstSeen && uniq([firstSeen, lastSeen ?? firstSeen].map(readableTime)).join(' to '),
    Resolved: resolvedAt && !resolution && readableTime(resolvedAt),
    Closed: resolvedAt && resolution && `${readableTime(resolvedAt)}, because ${resolution}`,
  };
  return Object.entries(texts).flatMap(([name, text]) => (text ? { name, text } : []));
}

/** Evidence as text, a list, or named values. `key` is the name in the JSON format. */
export type Readable = string | { items: Readable[] } | { entries: { key: string; name: string; value: Readable }[] };

/** "Stale instances" for `staleInstances`. A key in any other style is AWS's or a user's, and stays as it is. */
const keyName = (key: string): string =>
  /^[a-z]+([A-Z][a-z]+)*$/.test(key)
    ? upperFirst(key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace('noop', 'no-op'))
    : key;

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/;

/** Any rule's evidence, read by its shape alone. */
export function readable(value: Json | undefined, key = ''): Readable {
  if (value === null || value === undefined || value === '') return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') {
    if (key === 'tool' && Object.hasOwn(TOOL_NAMES, value)) return TOOL_NAMES[value as Tool];
    return ISO_TIME.test(value) ? readableTime(value) : value;
  }
  if (Object.keys(value).length === 0) return 'none';
  if (Array.isArray(value)) {
    const items = value.map((item) => readable(item, key));
    return items.every((item) => typeof item === 'string') ? items.join(', ') : { items };
  }
  // An empty list does not apply to this finding, and "Missing: none" would read as if all were well.
  const given = Object.entries(value).filter(([, item]) => !Array.isArray(item) || item.length > 0);
  return { entries: given.map(([key, item]) => ({ key, name: keyName(key), value: readable(item, key) })) };
}
