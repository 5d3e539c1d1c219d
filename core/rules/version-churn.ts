import { FETCH_AT_BOOT, pruneOldest, repairChurn, unlessPruned } from '../advice/writes';
import { causeOfVersions } from '../attribution/culprit';
import { versionHistory } from '../history/template-history';
import { churnLoop, flappingLoop, noopLoop } from '../history/version-loops';
import { templateResource } from '../model/resources';
import { formatNumber, list } from '../util/text';
import type { Rule } from './rule';

type ChurnEvidence = { fields: string[] };

export const versionChurn: Rule<ChurnEvidence> = {
  id: 'version-churn',
  on: 'template',
  severities: 'low',
  summary: 'A template really changes, far more often than people edit it.',
  means:
    'For over a day the template has had 24 or more real changes a day, and they have not stopped. The usual cause is a token or a time stamp in the user data. Where old versions are deleted, the version numbers give the pace. A loop that `version-loop` or `version-flapping` reports is not reported again here.',
  matters:
    'The edits that matter are hard to find among the rest. Unless old versions are deleted, the template fills its limit of 10,000.',
  confirm: ['aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --max-items 2'],
  fix: `${FETCH_AT_BOOT} If it has to be there, delete old versions: \`ltaudit prune\` with \`--keep-last\` or \`--older-than\` prints the commands.`,
  needs: [['versions']],

  *check(context) {
    for (const template of context.ownTemplates) {
      const loop = churnLoop(template, context);
      if (!loop) continue;
      if (context.runs('version-loop') && noopLoop(template, context)) continue;
      if (context.runs('version-flapping') && flappingLoop(template, context)) continue;
      const history = versionHistory(template, context);
      const edits = history.edits.filter(({ version }) => version.at > loop.first);
      const fields = history.fields(edits);
      const versions = edits.map(({ version }) => version);
      const cause = causeOfVersions(versions, template, context);
      const resource = templateResource(template);
      yield {
        resource,
        severity: 'low',
        title: `Its ${list(fields, 3)} ${fields.length === 1 ? 'changes' : 'change'} ${formatNumber(Math.round(loop.perDay))} times a day.`,
        evidence: { fields },
        loop,
        cause,
        fix: {
          repair: repairChurn(history.usualFields(edits), cause),
          cleanUp: unlessPruned(pruneOldest(template, context), template, context),
        },
        dependsOn: ['templates', 'versions'],
      };
    }
  },
};
