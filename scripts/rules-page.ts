import type { RuleId } from '../core/model/finding';
import type { RuleText } from '../core/model/rule-text';
import { RULE_TEXTS } from '../core/rules';
import { NOTICE, table } from './markdown';

/** What the CLI prints for each rule. */
export type Examples = Record<RuleId, string>;

const block = (language: string, text: string): string => `\`\`\`${language}\n${text}\n\`\`\``;

const section = ({ id, on, severities, summary, means, matters, confirm, fix }: RuleText, example: string): string =>
  [
    `## ${id}`,
    `${summary} On: ${on}. Severity: ${severities}.`,
    `**What happened.** ${means}`,
    `**Why it matters.** ${matters}`,
    block('text', example),
    `**What to do.** ${fix}`,
    'To see it for yourself:',
    block('sh', confirm.join('\n')),
  ].join('\n\n');

const TERMS = `## Terms

A launch template holds numbered **versions**, which never change. ltaudit compares two versions by their launch data, which is
everything but the description.

${table([
  ['Verdict', 'The launch data differs in'],
  ['`identical`', 'Nothing'],
  [
    '`equivalent`',
    'Only the order of a list that is a set, an empty value or a fixed default against none, how gzipped user data was packed, its MIME boundary, or a status field',
  ],
  ['`changed`', 'Anything else, a field that ltaudit has never heard of included'],
])}

When in doubt it is a change. A value that would be inherited from the account, the image or the subnet is no fixed default.
User data is compared as bytes, so a comment, a line ending or gzipped against plain counts. In a node group's template,
spelling out the shutdown behaviour or hibernation counts too, because EKS refuses them.

- A **no-op** is a stored version that is identical or equivalent to the one numbered just below it. Nothing is judged across
  deleted numbers, between two versions that different groups use side by side, or in a template that Rancher manages, since
  those are not successive edits.
- Something **loops** when it has happened 4 times in the last 7 days, over 30 minutes or more, and has not stopped.
- It has **stopped** once it has been silent for an hour and for five of its usual (median) gaps. Its **pace** is a day divided
  by that gap.
- A template's **users** are the node groups, Auto Scaling groups, Batch compute environments, and active EC2 and Spot fleets of
  type \`maintain\` that name it. A version is **in use** when a user resolves to it, or when it is the default of a template
  that has no user.
- EKS and Batch keep **their own copy** of a template, and their own Auto Scaling groups. These belong to the node group or
  compute environment. A copy gets only \`version-quota\`, and the security rules when there is no template of yours.`;

export const rulesPage = (examples: Examples): string =>
  `${[
    NOTICE,
    '# Rules',
    `There is one finding for each rule and resource, and \`ltaudit rules ID\` explains a rule in the terminal. The numbers here are
defaults that [settings](settings.md) can change. Each example is what the CLI prints for a made-up account; your own finding
gives [the fix for your tool](fixes.md).`,
    table([['Rule', 'In short'], ...RULE_TEXTS.map(({ id, summary }) => [`[${id}](#${id})`, summary])]),
    TERMS,
    ...RULE_TEXTS.map((rule) => section(rule, examples[rule.id])),
  ].join('\n\n')}\n`;
