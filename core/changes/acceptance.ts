import { RULE_IDS } from '../model/finding';
import { suggest } from '../util/suggest';
import { clip } from '../util/text';

export const IGNORE_MARK = 'ltaudit:ignore';

interface Acceptances {
  /** The reason for each accepted rule. */
  reasons: Map<string, string>;
  /** Why a directive accepts nothing. */
  problems: string[];
}

const isRule = (word: string): boolean => RULE_IDS.some((id) => id === word);

/** Reads directives of the form `RULE reason` or `RULE,RULE reason`. */
export function readAcceptances(directives: readonly string[]): Acceptances {
  const reasons = new Map<string, string>();
  const problems: string[] = [];
  for (const directive of directives) {
    const [, named = '', reason = ''] =
      clip(directive, 600).match(/^[\s:=]*([\w-]+(?:, ?[\w-]+)*)?[\s:–—-]*(.*)/s) ?? [];
    for (const rule of named.split(/, ?/)) {
      if (!isRule(rule)) problems.push(`names no rule. ${suggest(rule, RULE_IDS)}`);
      else if (reason.trim() === '') problems.push(`gives no reason after ${rule}.`);
      else reasons.set(rule, reason.trim());
    }
  }
  return { reasons, problems };
}
