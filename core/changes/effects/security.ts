/** The four security rules, for what an edit brings in. What was there before is left to a scan. */

import { uniq } from 'es-toolkit';
import { toolFix } from '../../advice/by-tool';
import { RISKY_SETTINGS } from '../../launch/risky-settings';
import type { Secret } from '../../model/version';
import { groupBy } from '../../util/collections';
import { list, sentences } from '../../util/text';
import type { Remark, TemplateChange } from '../change';
import { isWithin } from '../comparison';

const RISKS_BY_RULE = groupBy(RISKY_SETTINGS, ({ rule }) => rule);

function* riskySettings(template: TemplateChange): Generator<Remark> {
  const { before, after, tool } = template;
  if (!after) return;
  for (const [rule, settings] of RISKS_BY_RULE) {
    for (const { fields, severity, says } of settings) {
      const old = new Set(before ? fields(before.content.launch.data) : []);
      // A value that is not known yet only looks as if it were left to inherit.
      const isDecided = (field: string) => severity !== 'info' || !isWithin(field, after.content.unknown);
      const brought = fields(after.content.launch.data).filter((field) => !old.has(field) && isDecided(field));
      for (const field of brought) {
        const { name, path } = after.spell(field);
        const title = `The new version ${says} (${name}).`;
        const fix = toolFix(tool, rule) ?? `Change \`${name}\`.`;
        yield { subject: template, rule, severity, path, title, evidence: { field: name }, fix };
      }
      if (brought.length > 0) break;
    }
  }
}

/** The credentials in the new user data that the old one did not hold. */
function newSecrets({ before, after }: TemplateChange): Secret[] {
  if (!after?.userData || after.userData.base64 === before?.userData?.base64) return [];
  const { secrets, fingerprints = [] } = after.userData.digest();
  const old = new Set(secrets.length > 0 ? before?.userData?.digest().fingerprints : []);
  return secrets.filter((_, index) => !old.has(fingerprints[index] ?? ''));
}

function* secrets(template: TemplateChange): Generator<Remark> {
  const found = newSecrets(template);
  if (found.length === 0 || !template.after) return;
  const { name, path } = template.after.spell('UserData');
  yield {
    subject: template,
    rule: 'user-data-secret',
    severity: 'high',
    path,
    title: `The new ${name} holds a credential (${list(uniq(found.map(({ kind, line }) => `${kind} on line ${line}`)), 3)}).`,
    evidence: { secrets: found.map((secret) => ({ ...secret })) },
    fix: sentences(
      `Take the credential out of \`${name}\`, and fetch it at boot from Secrets Manager or Parameter Store.`,
      toolFix(template.tool, 'user-data-secret'),
    ),
  };
}

export function* newRisks(template: TemplateChange): Generator<Remark> {
  if (template.writes === 'no') return;
  yield* riskySettings(template);
  yield* secrets(template);
}
