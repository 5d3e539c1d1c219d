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
    summary,
    `- Reported on: ${on}\n- Severity: ${severities}`,
    `**What happened.** ${means}`,
    `**Why it matters.** ${matters}`,
    block('text', example),
    `**What to do.** ${fix}`,
    'To see it for yourself:',
    block('sh', confirm.join('\n')),
  ].join('\n\n');

const TERMS = `## Terms

A launch template holds numbered **versions**, and a version never changes. Everything in a version except its description is its
**launch data**. ltaudit compares two versions by their launch data, with one of three results:

| Result | What differs |
|---|---|
| \`identical\` | Nothing |
| \`equivalent\` | Only things that cannot affect the instance: the order of a list whose order has no meaning, an empty or default value that one version leaves out, how the user data was gzipped, its MIME boundary, or a status field |
| \`changed\` | Anything else, including a field that ltaudit does not know |

When in doubt, the result is \`changed\`. Writing out a value that would otherwise come from the account, the image or the subnet
is a change, because the inherited value could be different. User data is compared byte for byte, so a comment or a line ending
counts, and so does gzipping it. In a node group's template, writing out the default shutdown behaviour or hibernation counts too,
because EKS refuses those settings.

- A **no-op** is a version that is identical or equivalent to the version numbered just below it. ltaudit does not compare
  versions that are not successive edits: those with deleted versions between them, those that different groups use side by side,
  and those in a template that Rancher manages.
- A **roll** replaces all the instances of a group, through a node group update or an instance refresh.
- A **loop** is something that has happened at least 4 times in the last 7 days, over 30 minutes or more, and has not stopped.
- A loop has **stopped** when it has been silent for an hour, and for five of its usual (median) intervals. Its rate a day is
  worked out from that interval.
- A template's **users** are the node groups, Auto Scaling groups, Batch compute environments, and active EC2 and Spot fleets of
  type \`maintain\` that name it.
- A version is **in use** when one of those launches from it, or when it is the default of a template that has no users.
- EKS and Batch make **their own copy** of your template, and their own Auto Scaling groups. Problems with these are reported on
  the node group or the compute environment. A copy itself gets only \`version-quota\`, and the security rules if you gave no
  template of your own.
- A template or group that **an AWS service operates** gets no findings, because you cannot edit it.`;

const ruleRow = ({ id, summary }: RuleText): string[] => [`[${id}](#${id})`, summary];

export const rulesPage = (examples: Examples): string =>
  `${[
    NOTICE,
    '# Rules',
    `A rule is one kind of problem that ltaudit looks for. When a resource has that problem, ltaudit reports one *finding*.
\`ltaudit rules ID\` explains a rule in the terminal, and [Terms](#terms) defines the words that are used here. Most numbers on this
page are defaults that you can change in the [settings](settings.md). Each example is what the CLI prints for a made-up account.
Your own finding gives [the fix for your tool](fixes.md).`,
    table(['Rule', 'In short'], RULE_TEXTS.map(ruleRow)),
    TERMS,
    ...RULE_TEXTS.map((rule) => section(rule, examples[rule.id])),
  ].join('\n\n')}\n`;
