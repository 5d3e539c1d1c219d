/** The four security rules, for what a plan brings in. What was there before is left to a scan. */
import { uniq } from 'es-toolkit';
import { toolFix } from '../../advice/by-tool';
import { RISKY_SETTINGS } from '../../launch/risky-settings';
import { groupBy } from '../../util/collections';
import { list, sentences } from '../../util/text';
import type { Remark } from '../model';
import { isWithin } from './comparison';
import { newSecrets } from './new-secrets';
import type { PlannedTemplate } from './plan';

const RISKS_BY_RULE = groupBy(RISKY_SETTINGS, ({ rule }) => rule);

function* riskySettings(template: PlannedTemplate): Generator<Remark> {
  const { before, after } = template;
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
        const fix = sentences(toolFix('terraform', rule));
        yield { subject: template, rule, severity, path, title, evidence: { field: name }, fix };
      }
      if (brought.length > 0) break;
    }
  }
}

function* secrets(template: PlannedTemplate): Generator<Remark> {
  const found = newSecrets(template);
  if (found.length === 0) return;
  yield {
    subject: template,
    rule: 'user-data-secret',
    severity: 'high',
    path: ['user_data'],
    title: `The new user_data holds a credential (${list(uniq(found.map(({ kind, line }) => `${kind} on line ${line}`)), 3)}).`,
    evidence: { secrets: found.map((secret) => ({ ...secret })) },
    fix: sentences(
      'Take the credential out of `user_data`, and fetch it at boot from Secrets Manager or Parameter Store.',
      toolFix('terraform', 'user-data-secret'),
    ),
  };
}

export function* newRisks(template: PlannedTemplate): Generator<Remark> {
  if (template.writes === 'no') return;
  yield* riskySettings(template);
  yield* secrets(template);
}
