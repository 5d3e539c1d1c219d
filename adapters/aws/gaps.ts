import { uniq } from 'es-toolkit';
import type { Gap } from '../../core/model/report';
import { SOURCES, type Source } from '../../core/model/sources';
import { maskSecrets } from '../../core/secrets/mask';
import { byText, groupBy } from '../../core/util/collections';
import { errorMessage, thrown } from '../../core/util/errors';
import { clip, list, toSafeLine } from '../../core/util/text';
import { errorName, gapReason } from './client';

export interface Attempt {
  source: Source;
  /** The IAM action. */
  action: string;
  /** Whose history it is, when it is one resource's. */
  resource?: { id?: string; name: string };
}

/** After this many failures in a row an action is given up, since more calls would only make things worse. */
const PATIENCE = 8;
const PATIENCE_WHEN_THROTTLED = 2;

/** A read that a scan did not make, because it has used up the pages that it allows itself. */
export class OverBudget extends Error {
  override readonly name = 'OverBudget';
}

/** Only a service's own message is repeated: a parser's may quote the response, and so user data. */
function safeDetail(error: unknown): string {
  const { $fault, $metadata, code } = thrown(error);
  if ($fault) return `${errorName(error)}: ${clip(toSafeLine(maskSecrets(errorMessage(error))), 200)}`;
  return $metadata?.httpStatusCode
    ? `HTTP ${$metadata.httpStatusCode}, with an unreadable answer`
    : (code ?? errorName(error));
}

function explain(action: string, error: unknown): string {
  switch (gapReason(error)) {
    case 'denied':
      return `${action} was denied. Allow it for the role that runs ltaudit, and check the organization's policies.`;
    case 'throttled':
      return `${action} was still throttled after several attempts. Try again later, or lower the rate.`;
    case 'truncated':
      return errorMessage(error);
    case 'out-of-time':
      return 'the scan was stopped before it got there.';
    case 'credentials':
      return `${action} refused the credentials (${errorName(error)}). Log in again, and check that the region is enabled.`;
    default:
      return `${action} failed (${safeDetail(error)}).`;
  }
}

/** Turns failed reads into gaps, so that a scan continues with what it can read. */
export class Gaps {
  private readonly failures: (Attempt & { error: unknown })[] = [];
  private readonly streaks = new Map<string, unknown[]>();
  private readonly allowed = new Set<string>();

  /** Whether the read went through. If not, that is a gap. */
  async attempt(read: Attempt, work: () => Promise<unknown>): Promise<boolean> {
    const streak = this.streaks.get(read.action) ?? [];
    try {
      if (this.isHopeless(read.action, streak)) throw streak.at(-1);
      await work();
      this.streaks.delete(read.action);
      this.allowed.add(read.action);
      return true;
    } catch (error) {
      if (gapReason(error) !== 'out-of-time')
        this.streaks.set(read.action, [...(this.streaks.get(read.action) ?? []), error].slice(-PATIENCE));
      this.failures.push({ ...read, error });
      return false;
    }
  }

  private isHopeless(action: string, streak: unknown[]): boolean {
    const reason = gapReason(streak.at(-1));
    // A policy can deny some resources and allow others.
    if (reason === 'denied' && this.allowed.has(action)) return false;
    return streak.length >= (reason === 'throttled' ? PATIENCE_WHEN_THROTTLED : PATIENCE);
  }

  /** One gap for each action and reason. */
  list(): Gap[] {
    const alike = groupBy(this.failures, ({ source, action, error, resource }) =>
      [source, action, gapReason(error), !resource].join(),
    );
    const gaps = [...alike.values()].map((failures): Gap => {
      const [{ source, action, error, resource }] = failures;
      const concerned = failures.flatMap((failure) => failure.resource ?? []);
      const names = uniq(concerned.map(({ name }) => name)).sort(byText);
      const what = resource ? `the ${SOURCES[source].noun} of ${list(names, 3)}` : `all ${SOURCES[source].noun}`;
      const resources = resource && uniq(concerned.map(({ id, name }) => id ?? name)).sort(byText);
      return {
        source,
        reason: gapReason(error),
        action,
        message: `Could not read ${what}: ${explain(action, error)}`,
        resources,
      };
    });
    return gaps.sort((a, b) => byText(a.message, b.message));
  }
}
