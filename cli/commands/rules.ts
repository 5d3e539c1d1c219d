import type { Command } from 'commander';
import { RULE_IDS } from '../../core/model/finding';
import { RULE_TEXTS } from '../../core/rules';
import { UserError } from '../../core/util/errors';
import { suggest } from '../../core/util/suggest';
import { rulesText, ruleText, withoutCode } from '../../output/rules';
import { json } from '../../output/text';
import { EXIT } from '../exit';
import { type TextOrJson, textOrJsonOption } from '../options';
import { emit } from '../terminal';

export const define = (command: Command) =>
  command.description('list the rules, or explain one').argument('[id]', "a rule's id").addOption(textOrJsonOption());

export function run(id: string | undefined, { format }: TextOrJson): number {
  const rule = RULE_TEXTS.find((candidate) => candidate.id === id);
  if (id !== undefined && !rule) throw new UserError(`There is no rule "${id}". ${suggest(id, RULE_IDS)}`);
  if (format === 'json') emit(json(rule ? withoutCode(rule) : RULE_TEXTS.map(withoutCode)));
  else emit(rule ? ruleText(rule) : rulesText());
  return EXIT.done;
}
