import { fixNoopLoop } from '../advice/writes';
import { causeOfVersions } from '../attribution/culprit';
import { loopSeverity } from '../history/loops';
import { versionHistory } from '../history/template-history';
import { type NoopLoop, noopLoop } from '../history/version-loops';
import { templateResource } from '../model/resources';
import { cadence, count, duration } from '../util/text';
import type { Rule } from './rule';

type VersionLoopEvidence = {
  /** `count` is a lower bound. */
  atLeast?: true;
  pruned: boolean;
  latestVersion?: number;
  fields: string[];
};

function describe(loop: NoopLoop): string {
  const versions = `${loop.isUndercounted ? 'At least ' : ''}${count(loop.count, 'version')}`;
  const pace = `in ${duration(loop.last - loop.first)}, ${cadence(loop.perDay)}`;
  if (!loop.pruned) return `${versions} that change nothing were written ${pace}.`;
  return `${versions} were written ${pace}; old ones are deleted${loop.steps.length > 0 ? ', and the newest changes nothing' : ''}.`;
}

export const versionLoop: Rule<VersionLoopEvidence> = {
  id: 'version-loop',
  on: 'template',
  severities: 'high at 24 or more a day, otherwise medium',
  summary: 'Something keeps writing versions that change nothing.',
  means:
    'A tool wrongly believes that the template differs from what it wants, and writes the same version again and again. Some controllers delete old versions as they go, so few are stored. Then it is enough that the newest version changes nothing, is under an hour old, and that the version numbers rise by 24 a day.',
  matters:
    'Real edits get lost among the copies, and a group that follows the newest version may keep replacing its instances. At 10,000 versions the template cannot be changed at all.',
  confirm: [
    "aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --max-items 20 --query 'LaunchTemplateVersions[].[VersionNumber,CreateTime,CreatedBy]'",
  ],
  fix: 'Pause the writer. Look in its configuration for something that AWS does not store as written, such as an empty block. A script should compare its launch data with the latest version before it writes.',
  needs: [['versions']],

  *check(context) {
    for (const template of context.ownTemplates) {
      const loop = noopLoop(template, context);
      if (!loop) continue;
      yield {
        resource: templateResource(template),
        severity: loopSeverity(loop, context),
        title: describe(loop),
        evidence: {
          atLeast: loop.isUndercounted || undefined,
          pruned: loop.pruned,
          latestVersion: template.versions.at(-1)?.number,
          fields: versionHistory(template, context).fields(loop.steps),
        },
        cause: causeOfVersions(loop.versions, template, context),
        fix: fixNoopLoop(loop, template, context),
        loop,
        since: loop.first,
        outlook: 'Until the writer is fixed, real edits get harder to find.',
        dependsOn: ['templates', 'versions'],
      };
    }
  },
};
