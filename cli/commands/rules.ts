import type { Command } from 'commander';
import { RULE_IDS } from '../../core/model/finding';
import type { RuleText } from '../../core/model/rule-text';
import { RULE_TEXTS } from '../../core/rules';
import type { Rule } from '../../core/rules/rule';
import { UserError } from '../../core/util/errors';
import { suggest } from '../../core/util/suggest';
import { json, wrapped } from '../../output/text';
import { EXIT } from '../exit';
import { type TextOrJson, textOrJsonOption } from '../options';
import { emit } from '../terminal';

const ID_WIDTH = Math.max(...RULE_IDS.map((id) => id.length)) + 2;

const overview = (): string =>
  [
    ...RULE_TEXTS.map(({ id, summary }) => wrapped(summary, id.padEnd(ID_WIDTH))),
    '',
    'Run `ltaudit rules ID` to have one explained.',
  ].join('\n');

const explanation = ({ id, on, severities, summary, means, matters, confirm, fix }: RuleText): string =>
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

/** A rule without the parts that run it. */
const described = ({ needs, needsWhole, check, ...wording }: Partial<Rule>) => wording;

export const define = (command: Command) =>
  command.description('list the rules, or explain one').argument('[id]', "a rule's id").addOption(textOrJsonOption());

export function run(id: string | undefined, { format }: TextOrJson): number {
  const rule = RULE_TEXTS.find((candidate) => candidate.id === id);
  if (id !== undefined && !rule) throw new UserError(`There is no rule "${id}". ${suggest(id, RULE_IDS)}`);
  if (format === 'json') emit(json(rule ? described(rule) : RULE_TEXTS.map(described)));
  else emit(rule ? explanation(rule) : overview());
  return EXIT.done;
}
