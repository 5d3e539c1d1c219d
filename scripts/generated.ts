/** The files that are made from the source. `npm run docs` writes them, and a test keeps them current. */
import * as z from 'zod';
import { settingsSchema } from '../core/model/settings';
import { SKIPPABLE_SOURCES } from '../core/model/sources';
import { NOTICE, table } from './markdown';
import { type Examples, rulesPage } from './rules-page';

const schema = z.toJSONSchema(settingsSchema, { io: 'input' });
type Schema = z.core.JSONSchema.JSONSchema;

const asSchema = (value: unknown): Schema => value as Schema;

function keyRow([key, value]: [string, unknown]): string[] {
  const { type, properties, default: fallback, description = '' } = asSchema(value);
  const hasOwnTable = type === 'object' && properties !== undefined;
  const shown = fallback === undefined || hasOwnTable ? '' : `\`${JSON.stringify(fallback)}\``;
  return [`\`${key}\``, shown, description.replaceAll('*', '\\*')];
}

const keyTable = ({ properties = {} }: Schema): string =>
  table(['Key', 'Default', 'Meaning'], Object.entries(properties).map(keyRow));

const section = (key: string): Schema => asSchema(schema.properties?.[key]);

const settingsPage = (): string => `${NOTICE}

# Settings

Settings live in \`ltaudit.config.json\` in the working folder, or in the file that \`--config FILE\` or \`cdk -c config=FILE\`
names. The CLI reads this file, and a deploy puts a copy inside the function. Every key is optional.

\`\`\`json
{
  "$schema": "./ltaudit.schema.json",
  "email": ["platform@example.com"],
  "thresholds": { "stuckHours": 6 },
  "disabledRules": ["public-ip"],
  "mute": [{ "rule": "version-*", "resource": "sandbox-*", "reason": "ticket 123", "until": "2027-03-01" }]
}
\`\`\`

[ltaudit.schema.json](../ltaudit.schema.json) lets your editor complete and check the keys. An unknown key or rule id is
an error, which suggests the nearest right one. The file may have comments, trailing commas and a byte-order mark. It is limited to 5 MiB, 5,000 mutes, 1,000
accounts and 50 regions.

## Keys

${keyTable(schema)}

The CLI uses \`thresholds\`, \`quotas\`, \`disabledRules\`, \`skipSources\`, \`maxRate\`, \`mute\` and \`ownerTags\`. The rest
apply only to a [deployment](deploying.md). With the CDK, \`-c KEY=VALUE\` overrides a simple value for one deploy. Separate several
values of \`email\` or \`regions\` with commas.

\`skipSources\` takes any of ${SKIPPABLE_SOURCES.map((source) => `\`${source}\``).join(', ')}. Leaving out \`nodegroups\` or \`groups\`
also leaves out their updates, refreshes and activities.

## thresholds

${keyTable(section('thresholds'))}

## quotas

${keyTable(section('quotas'))}

## mute

A mute stops the alerts for some findings. It applies to a finding when all of its keys match. In a pattern, \`*\` is any text and \`?\` any one character. A muted finding
is stored and listed with \`"muted": true\`, sends no alert and does not count for \`--fail-on\`. If it is still
open when the mute ends, it alerts. [\`ltaudit mute\`](alerts.md#mute-without-a-deploy) adds a mute without a deploy.

${keyTable(asSchema(section('mute').items))}
`;

export const generatedFiles = (examples: Examples): Record<string, string> => ({
  'docs/rules.md': rulesPage(examples),
  'docs/settings.md': settingsPage(),
  'ltaudit.schema.json': `${JSON.stringify({ title: 'ltaudit.config.json', ...schema }, undefined, 2)}\n`,
});
