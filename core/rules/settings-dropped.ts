import { toolFix } from '../advice/by-tool';
import { deriveVersion, setDefault } from '../advice/new-version';
import { type Advice, type Fix, scanAgain } from '../advice/steps';
import { causeOfVersions } from '../attribution/culprit';
import { windowMs } from '../history/loops';
import { isRancherTemplate, versionHistory } from '../history/template-history';
import type { Step } from '../history/versions';
import { canonical, type LaunchData } from '../launch/canonical';
import type { Version } from '../launch/version';
import type { Cause } from '../model/finding';
import type { Template } from '../model/inventory';
import { templateResource } from '../model/resources';
import type { Context } from '../usage/context';
import { type VersionInUse, versionsInUse } from '../usage/in-use';
import { USER_SOURCES } from '../usage/users';
import { byText } from '../util/collections';
import { list } from '../util/text';
import type { Observation, Rule } from './rule';
import { whenAndWho } from './setting-check';

type DroppedEvidence = { version: number; previousVersion: number; fields: string[]; usedBy: string[] };

const FEWEST_DROPPED = 3;

const isBlank = (value: unknown): boolean =>
  value === '' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);

const withUserData = (names: string[], { userData }: Version) => (userData ? [...names, 'UserData'] : names);

/** The top-level settings that a step loses, when they are many. A default that was spelled out is no loss. */
function droppedSettings({ before, version }: Step): string[] | undefined {
  const had = withUserData(Object.keys(canonical(before.launch.data)), before);
  const written = Object.entries(version.launch.data).filter(([, value]) => !isBlank(value));
  const has = withUserData(
    written.map(([name]) => name),
    version,
  );
  const dropped = had.filter((name) => !has.includes(name)).sort(byText);
  return dropped.length >= FEWEST_DROPPED && dropped.length >= had.length / 2 ? dropped : undefined;
}

/** What the edit meant to set. Unknown when it holds user data or tag values, which are not kept. */
function intendedMembers({ launch, userData }: Version): LaunchData | undefined {
  const data = canonical(launch.data);
  const members = Object.entries(launch.data).filter(([name]) => name !== 'Operator');
  const isPlain = !userData && members.every(([name, value]) => typeof value !== 'object' || !(name in data));
  const plain = members.filter(([, value]) => typeof value !== 'object');
  return isPlain && plain.length > 0 ? Object.fromEntries(plain) : undefined;
}

function goBack({ before, version }: Step, template: Template, context: Context): Advice {
  const asked = context
    .usesOf(template)
    .map(({ reference }) => reference.version)
    .filter((named) => context.numberOf(template, named) === version.number);
  return asked.every((named) => named === '$Default')
    ? [`If that was not meant, make version ${before.number} the default again:`, setDefault(template, before, context)]
    : `If that was not meant, point its users back at version ${before.number} before they launch more instances.`;
}

function advise(step: Step, cause: Cause, template: Template, context: Context): Fix {
  const isByHand = ['cli', 'console', 'unknown'].includes(cause.tool);
  return {
    stop: goBack(step, template, context),
    repair: [
      toolFix(cause.tool, 'settings-dropped') ?? settingsDropped.fix,
      ...(isByHand ? deriveVersion(template, step.before, intendedMembers(step.version), context) : []),
    ],
    cleanUp: `Move its users to the corrected version, and replace the instances that were launched from version ${step.version.number}.`,
    verify: scanAgain(context.inventory.target),
  };
}

function observe(inUse: VersionInUse, template: Template, context: Context): Observation<DroppedEvidence> | undefined {
  const { version, users } = inUse;
  if (version.at < context.now - windowMs(context)) return undefined;
  const step = versionHistory(template, context).edits.findLast((edit) => edit.version === version);
  const fields = step && droppedSettings(step);
  if (!fields) return undefined;
  const cause = causeOfVersions([version], template, context);
  const use = users.length > 0 ? `used by ${list(users, 3)}` : 'the default';
  return {
    resource: templateResource(template),
    severity: 'medium',
    title: `Version ${version.number}, ${use}, lacks ${fields.length} settings of version ${step.before.number} (${list(fields)}); it was ${whenAndWho(version, cause)}.`,
    evidence: { version: version.number, previousVersion: step.before.number, fields, usedBy: users.slice(0, 20) },
    cause,
    fix: advise(step, cause, template, context),
    since: version.at,
    outlook: 'New instances launch without them.',
    agesOutAt: version.at + windowMs(context),
    restsOn: ['templates', 'versions', ...USER_SOURCES],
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
    for (const template of context.ownTemplates.filter((own) => !isRancherTemplate(own))) {
      for (const inUse of versionsInUse(template, context).toReversed()) {
        const observation = observe(inUse, template, context);
        if (observation) yield observation;
      }
    }
  },
};
