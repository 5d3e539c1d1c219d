import { isManagingTool, toolFix } from '../advice/by-tool';
import { objectionTo } from '../advice/drawbacks';
import { follows, setDefault, usersOfVersion } from '../advice/moves';
import { correctVersion } from '../advice/new-version';
import type { Advice, Fix } from '../advice/steps';
import { causeOfVersions } from '../attribution/culprit';
import { type Drop, recentDrop } from '../history/dropped-settings';
import { windowMs } from '../history/loops';
import type { Cause } from '../model/finding';
import type { Template } from '../model/inventory';
import { templateResource } from '../model/resources';
import type { Context } from '../usage/context';
import { type VersionInUse, versionsInUse } from '../usage/in-use';
import { USER_SOURCES } from '../usage/users';
import { list } from '../util/text';
import type { Observations, Rule } from './rule';
import { describeVersionInUse, whenAndWho } from './setting-check';

type DroppedEvidence = { version: number; previousVersion: number; fields: string[]; usedBy: string[] };

function goBack({ before, version }: Drop, template: Template, context: Context): Advice {
  const objection = objectionTo({ template, from: version, to: before }, context);
  if (objection) return `Do not simply go back to the version before. ${objection}`;
  return usersOfVersion(version, template, context).every((use) => follows(use, '$Default'))
    ? [
        `If that was not meant, make version ${before.number} the default again:`,
        setDefault(template, before.number, context),
      ]
    : `If that was not meant, point its users back at version ${before.number} before they launch more instances.`;
}

function advise(drop: Drop, { tool }: Cause, template: Template, context: Context): Fix {
  const edit = toolFix(tool, 'settings-dropped') ?? settingsDropped.fix;
  return {
    stop: goBack(drop, template, context),
    repair: correctVersion(drop.version, template, { edit, isByHand: !isManagingTool(tool) }, context),
    cleanUp: `Once the corrected version is in use, replace the instances that were launched from version ${drop.version.number}.`,
  };
}

function* observe(inUse: VersionInUse, template: Template, context: Context): Observations<DroppedEvidence> {
  const { version, users } = inUse;
  const drop = recentDrop(version, template, context);
  if (!drop) return;
  const { before, fields } = drop;
  const cause = causeOfVersions([version], template, context);
  yield {
    resource: templateResource(template),
    severity: 'medium',
    title: `${describeVersionInUse(inUse)}, lacks ${fields.length} settings of version ${before.number} (${list(fields)}); it was ${whenAndWho(version, cause)}.`,
    evidence: { version: version.number, previousVersion: before.number, fields, usedBy: users.slice(0, 20) },
    cause,
    fix: advise(drop, cause, template, context),
    since: version.at,
    outlook: 'New instances launch without them.',
    agesOutAt: version.at + windowMs(context),
    dependsOn: ['templates', 'versions', ...USER_SOURCES],
  };
}

export const settingsDropped: Rule<DroppedEvidence> = {
  id: 'settings-dropped',
  on: 'template',
  severities: 'medium',
  summary: 'An edit lost most of the settings of a template.',
  means:
    'A version that is in use, and was written in the last 7 days, lacks at least 3 of the top-level settings of the version before it, and at least half of them. Usually someone set a new image and expected the rest to carry over.',
  matters:
    'The write succeeds and instances still launch, but without their disks, security groups, role or user data.',
  confirm: ['aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --versions 1 2'],
  fix: 'A new version holds only what the call gives, unless the call names a `SourceVersion` (`--source-version` in the AWS CLI). Have the writer name one, or give every setting.',
  needs: [['versions']],

  *check(context) {
    for (const template of context.ownTemplates)
      for (const inUse of versionsInUse(template, context).toReversed()) yield* observe(inUse, template, context);
  },
};
