/** What `ltaudit rules` prints. */
import { RULE_IDS } from '../core/model/finding';
import type { RuleText } from '../core/model/rule-text';
import { RULE_TEXTS } from '../core/rules';
import type { Rule } from '../core/rules/rule';
import { wrapped } from './text';

const ID_WIDTH = Math.max(...RULE_IDS.map((id) => id.length)) + 2;

export const rulesText = (): string =>
  [
    ...RULE_TEXTS.map(({ id, summary }) => wrapped(summary, id.padEnd(ID_WIDTH))),
    '',
    'Run `ltaudit rules ID` to have one explained.',
  ].join('\n');

export const ruleText = ({ id, on, severities, summary, means, matters, confirm, fix }: RuleText): string =>
  [
    [wrapped(summary, `${id}: `), wrapped(on, 'On: '), wrapped(severities, 'Severity: ')],
    ['What it means', wrapped(means, '  ')],
    ['Why it matters', wrapped(matters, '  ')],
    // Commands are not wrapped, so that they can be pasted.
    ['How to confirm it', ...confirm.map((command) => `  ${command}`)],
    ['How to fix it', wrapped(`${fix} A finding gives the fix for the tool behind it.`, '  ')],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');

/** A rule's wording alone, for JSON. */
export const withoutCode = ({ needs, needsWhole, check, ...wording }: Partial<Rule>) => wording;
