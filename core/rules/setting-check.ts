import { isManagingTool, toolFix } from '../advice/by-tool';
import { bringOwnTemplate, type CopyEvidence, copyEvidence } from '../advice/copies';
import { correctVersion, endedBy } from '../advice/new-version';
import { type Advice, scanAgain } from '../advice/steps';
import { causeOfVersions } from '../attribution/culprit';
import { versionHistory } from '../history/template-history';
import { RISKY_SETTINGS, type RiskySetting } from '../launch/risky-settings';
import type { Cause } from '../model/finding';
import type { Template } from '../model/inventory';
import { shortPrincipal } from '../model/principal';
import { templateResource } from '../model/resources';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { introducedBy, securedTemplates, type VersionInUse, versionsInUse } from '../usage/in-use';
import { USER_SOURCES } from '../usage/users';
import { formatTime, list } from '../util/text';
import { iso } from '../util/time';
import type { Observation } from './rule';

export type SettingEvidence = CopyEvidence & {
  versions: number[];
  usedBy: string[];
  fields: string[];
  introducedIn: number;
  introducedAt: string;
  introducedBy?: string;
  /** The latest version, when it no longer has the setting. */
  endedIn?: number;
};

/** "written 2026-12-01 11:59 UTC by role/deploy". */
export const whenAndWho = ({ at }: Version, { principal }: Cause): string =>
  `written ${formatTime(at)}${principal ? ` by ${shortPrincipal(principal)}` : ''}`;

/** The fix is for the tool that wrote the version in use, which would write the setting again, else for its origin's. */
function repair(
  rule: RiskySetting['rule'],
  version: Version,
  template: Template,
  origin: Cause,
  general: string,
  context: Context,
): Advice {
  const owner = context.keptFor(template);
  if (owner) return [bringOwnTemplate(owner), general];
  const writer = causeOfVersions([version], template, context).tool;
  const tool = isManagingTool(writer) ? writer : origin.tool;
  const isByHand = !isManagingTool(tool);
  const edit = toolFix(tool, rule) ?? (isByHand ? 'If a tool manages this template, make the change there.' : general);
  return correctVersion(version, template, { edit, isByHand }, context);
}

function observe(
  setting: RiskySetting,
  inUse: VersionInUse[],
  template: Template,
  general: string,
  context: Context,
): Observation<SettingEvidence> | undefined {
  const hasSetting = ({ launch }: Version) => setting.fields(launch.data).length > 0;
  const affected = inUse.filter(({ version }) => hasSetting(version));
  const newest = affected.at(-1);
  if (!newest) return undefined;
  const { version, users } = newest;
  const origin = introducedBy(template, version, hasSetting);
  const isCertain = origin.number === 1 || versionHistory(template, context).numbered(origin.number - 1) !== undefined;
  const cause = causeOfVersions([origin], template, context);
  const ended = endedBy(setting, version, template, context);
  const onlyDefaultLags = ended !== undefined && users.length === 0;
  const use = users.length > 0 ? `used by ${list(users, 3)}` : 'the default';
  const written = whenAndWho(origin, cause);
  const history =
    origin === version
      ? `it was ${written}`
      : `the setting ${isCertain ? 'came with' : 'goes back at least to'} version ${origin.number}, ${written}`;
  return {
    resource: templateResource(template),
    severity: onlyDefaultLags && setting.severity !== 'info' ? 'low' : setting.severity,
    title: `Version ${version.number}, ${use}, ${setting.says}; ${history}.`,
    evidence: {
      versions: affected.map((found) => found.version.number),
      usedBy: affected.flatMap((found) => found.users).slice(0, 20),
      fields: setting.fields(version.launch.data),
      introducedIn: origin.number,
      introducedAt: iso(origin.at),
      introducedBy: cause.principal,
      endedIn: ended?.number,
      ...copyEvidence(context.keptFor(template)),
    },
    cause,
    fix: {
      repair: repair(setting.rule, version, template, cause, general, context),
      cleanUp: users.length > 0 && 'Running instances keep the old setting until they are replaced.',
      verify: scanAgain(context.target),
    },
    since: origin.at,
    dependsOn: ['templates', 'versions', ...USER_SOURCES],
  };
}

/** Looks for the rule's settings in every version in use, and traces each to the version that brought it in. */
export function* checkSettings(
  rule: RiskySetting['rule'],
  generalFix: string,
  context: Context,
): Generator<Observation<SettingEvidence>> {
  for (const template of securedTemplates(context)) {
    const inUse = versionsInUse(template, context);
    for (const setting of RISKY_SETTINGS.filter((risky) => risky.rule === rule)) {
      const observation = observe(setting, inUse, template, generalFix, context);
      if (observation) yield observation;
    }
  }
}
