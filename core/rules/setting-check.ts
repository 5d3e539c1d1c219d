import { isManagingTool, toolFix } from '../advice/by-tool';
import { bringOwnTemplate, type CopyEvidence, copyEvidence } from '../advice/copies';
import { correctVersion, endedBy } from '../advice/new-version';
import type { Advice } from '../advice/steps';
import { causeOfVersions } from '../attribution/culprit';
import { versionHistory } from '../history/template-history';
import { RISKY_SETTINGS, type RiskySetting } from '../launch/risky-settings';
import type { Cause } from '../model/finding';
import type { Template } from '../model/inventory';
import { shortPrincipal } from '../model/principal';
import { templateResource } from '../model/resources';
import type { RuleText } from '../model/rule-text';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { introducedBy, securedTemplates, type VersionInUse, versionsInUse } from '../usage/in-use';
import { USER_SOURCES } from '../usage/users';
import { formatTime, list } from '../util/text';
import { iso } from '../util/time';
import type { Observations, Rule } from './rule';

type SettingEvidence = CopyEvidence &
  OriginEvidence & {
    versions: number[];
    usedBy: string[];
    fields: string[];
    /** The latest version, when it no longer has the setting. */
    endedIn?: number;
  };

export const originEvidence = ({ number, at }: Version, { principal }: Cause) => ({
  introducedIn: number,
  introducedAt: iso(at),
  introducedBy: principal,
});

export type OriginEvidence = ReturnType<typeof originEvidence>;

/** "written 2026-12-01 11:59 UTC by role/deploy". */
export const whenAndWho = ({ at }: Version, { principal }: Cause): string =>
  `written ${formatTime(at)}${principal ? ` by ${shortPrincipal(principal)}` : ''}`;

/** "Version 3, used by web", or "Version 3, the default". */
export const describeVersionInUse = ({ version, users }: VersionInUse): string =>
  `Version ${version.number}, ${users.length > 0 ? `used by ${list(users, 3)}` : 'the default'}`;

type SettingRule = RuleText & { id: RiskySetting['rule'] };

/** The fix is for the tool that wrote the version in use, which would write the setting again, else for its origin's. */
function repair(rule: SettingRule, version: Version, template: Template, origin: Cause, context: Context): Advice {
  const owner = context.keptFor(template);
  if (owner) return [bringOwnTemplate(owner), rule.fix];
  const writer = causeOfVersions([version], template, context).tool;
  const tool = isManagingTool(writer) ? writer : origin.tool;
  const isByHand = !isManagingTool(tool);
  const edit =
    toolFix(tool, rule.id) ?? (isByHand ? 'If a tool manages this template, make the change there.' : rule.fix);
  return correctVersion(version, template, { edit, isByHand }, context);
}

function* observe(
  rule: SettingRule,
  setting: RiskySetting,
  template: Template,
  context: Context,
): Observations<SettingEvidence> {
  const hasSetting = ({ launch }: Version) => setting.fields(launch.data).length > 0;
  const affected = versionsInUse(template, context).filter(({ version }) => hasSetting(version));
  const newest = affected.at(-1);
  if (!newest) return;
  const { version, users } = newest;
  const origin = introducedBy(template, version, hasSetting);
  const isCertain = origin.number === 1 || versionHistory(template, context).numbered(origin.number - 1) !== undefined;
  const cause = causeOfVersions([origin], template, context);
  const ended = endedBy(setting, version, template, context);
  const onlyDefaultLags = ended !== undefined && users.length === 0;
  const written = whenAndWho(origin, cause);
  const history =
    origin === version
      ? `it was ${written}`
      : `the setting ${isCertain ? 'came with' : 'goes back at least to'} version ${origin.number}, ${written}`;
  yield {
    resource: templateResource(template),
    severity: onlyDefaultLags && setting.severity !== 'info' ? 'low' : setting.severity,
    title: `${describeVersionInUse(newest)}, ${setting.says}; ${history}.`,
    evidence: {
      versions: affected.map((found) => found.version.number),
      usedBy: affected.flatMap((found) => found.users).slice(0, 20),
      fields: setting.fields(version.launch.data),
      ...originEvidence(origin, cause),
      endedIn: ended?.number,
      ...copyEvidence(context.keptFor(template)),
    },
    cause,
    fix: {
      repair: repair(rule, version, template, cause, context),
      cleanUp: users.length > 0 && 'Running instances keep the old setting until they are replaced.',
    },
    since: origin.at,
    dependsOn: ['templates', 'versions', ...USER_SOURCES],
  };
}

/** A rule that looks for its settings in every version in use, and traces each to the version that brought it in. */
export const settingRule = (rule: SettingRule): Rule<SettingEvidence> => ({
  ...rule,
  needs: [['versions']],

  *check(context) {
    for (const template of securedTemplates(context))
      for (const setting of RISKY_SETTINGS)
        if (setting.rule === rule.id) yield* observe(rule, setting, template, context);
  },
});
