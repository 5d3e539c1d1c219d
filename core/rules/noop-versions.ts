import type { Fix } from '../advice/steps';
import { fixNoopLoop, pruneNoops, repairNoops } from '../advice/writes';
import { causeOfVersions } from '../attribution/culprit';
import { versionHistory } from '../history/template-history';
import { noopLoop } from '../history/version-loops';
import type { Step } from '../history/versions';
import type { Cause } from '../model/finding';
import type { Template } from '../model/inventory';
import { lacksSome } from '../model/read';
import { templateResource } from '../model/resources';
import type { Context } from '../usage/context';
import { isSome, last } from '../util/collections';
import { count, formatNumber } from '../util/text';
import type { Rule } from './rule';

type NoopEvidence = {
  noopCount: number;
  identical: number;
  equivalent: number;
  storedVersions: number;
  firstNoop: number;
  lastNoop: number;
  fields: string[];
};

/** While they loop, the steps are the loop's own, so that a report shows each only once. */
function advise(noops: Step[], cause: Cause, template: Template, context: Context): Fix {
  const loop = noopLoop(template, context);
  if (loop) return fixNoopLoop(loop, template, context);
  return {
    repair: ['These versions need no repair unless more are written.', repairNoops(noops, cause, template, context)],
    cleanUp: pruneNoops(template, context),
  };
}

export const noopVersions: Rule<NoopEvidence> = {
  id: 'noop-versions',
  on: 'template',
  severities: 'low',
  summary: 'A template stores versions that change nothing.',
  means:
    'A no-op is a version that launches the same machine as the one numbered just below it. It is either identical, or only written another way: a list in another order, a default spelled out, or the same user data packed again. Versions that different groups use side by side are not compared, nor are those that Rancher keeps.',
  matters:
    "No-ops make the real edits hard to find, and count towards the template's limit of 10,000 versions. A group that moves to one replaces its instances for nothing.",
  confirm: ['aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --versions 2 3'],
  fix: 'If more keep coming, have the writer compare before it writes. `ltaudit prune` prints the commands that delete those that nothing uses.',
  needs: [['versions']],

  *check(context) {
    for (const template of context.ownTemplates) {
      const history = versionHistory(template, context);
      const { noops } = history;
      if (!isSome(noops)) continue;
      const versions = noops.map(({ version }) => version);
      const cause = causeOfVersions(versions, template, context);
      const stored = count(template.versions.length, lacksSome(template.read) ? 'read version' : 'stored version');
      const identical = noops.filter(({ verdict }) => verdict === 'identical').length;
      yield {
        resource: templateResource(template),
        severity: 'low',
        title: `${formatNumber(noops.length)} of its ${stored} ${noops.length === 1 ? 'changes' : 'change'} nothing.`,
        evidence: {
          noopCount: noops.length,
          identical,
          equivalent: noops.length - identical,
          storedVersions: template.versions.length,
          firstNoop: noops[0].version.number,
          lastNoop: last(noops).version.number,
          fields: history.fields(noops),
        },
        cause,
        fix: advise(noops, cause, template, context),
        since: noops[0].version.at,
        dependsOn: ['templates', 'versions'],
      };
    }
  },
};
