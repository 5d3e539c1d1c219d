/** `noop-versions`, `version-loop` and `version-churn`: versions that a plan writes for nothing. */
import { toolFix } from '../../advice/by-tool';
import { sentences } from '../../util/text';
import { dotted, type Remark } from '../model';
import { type Compare, explainSameMachine } from './comparison';
import type { PlannedTemplate } from './plan';

function* noopVersion(template: PlannedTemplate, compare: Compare, loop: Remark | undefined): Generator<Remark> {
  const { action, writes, before, after, edited } = template;
  if (action !== 'update' || writes !== 'yes' || !before || !after) return;
  const comparison = compare(template, before, after);
  const { verdict, fields, path } = comparison;
  if (verdict === 'changed') return;
  yield {
    subject: template,
    rule: 'noop-versions',
    severity: 'low',
    path: path ?? loop?.path ?? edited.slice(0, 1),
    title: `This apply writes a version that launches the same machine as the latest. ${explainSameMachine(template, comparison)}`,
    evidence: { noopCount: 1, verdict, fields },
    fix: loop?.fix ?? 'Leave that edit out, or make it together with the next real change.',
  };
}

function* everyApply(template: PlannedTemplate): Generator<Remark> {
  const shared = { subject: template, severity: 'medium' } as const;
  for (const path of template.emptyBlocks) {
    const field = dotted(path);
    const title = `${field} is an empty block. It is never stored, so every apply writes another version.`;
    yield { ...shared, rule: 'version-loop', path, title, evidence: { field }, fix: `Remove the empty \`${field}\`.` };
  }
  for (const path of template.impure) {
    const field = dotted(path);
    yield {
      ...shared,
      // The description is no launch data, so the versions that it brings are no-ops.
      rule: field === 'description' ? 'version-loop' : 'version-churn',
      path,
      title: `${field} comes from timestamp(), plantimestamp() or uuid(), so every apply writes another version.`,
      evidence: { field },
      fix: sentences(toolFix('terraform', 'churn')),
    };
  }
}

export function* needlessVersions(template: PlannedTemplate, compare: Compare): Generator<Remark> {
  if (template.writes === 'no') return;
  const loops = [...everyApply(template)];
  yield* noopVersion(template, compare, loops[0]);
  yield* loops;
}
