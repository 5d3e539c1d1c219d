import { toolFix } from '../advice/by-tool';
import { bringOwnTemplate, type CopyEvidence, copyEvidence } from '../advice/copies';
import { deriveVersion, securedMembers, setDefault } from '../advice/new-version';
import { type Advice, scanAgain } from '../advice/steps';
import { causeOfVersions } from '../attribution/culprit';
import { isRancherTemplate, versionHistory } from '../history/template-history';
import { RISKY_SETTINGS, type RiskySetting } from '../launch/risky-settings';
import type { Version } from '../launch/version';
import { atLeast, type Cause } from '../model/finding';
import type { Template } from '../model/inventory';
import { shortPrincipal } from '../model/principal';
import { templateResource } from '../model/resources';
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

export const HOP_LIMIT = 'Containers that use the instance role need a hop limit of 2.';

/** "written 2026-12-01 11:59 UTC by role/deploy". */
export const whenAndWho = ({ at }: Version, { principal }: Cause): string =>
  `written ${formatTime(at)}${principal ? ` by ${shortPrincipal(principal)}` : ''}`;

/** The latest version, where it is a later edit that has ended the setting and brought in none that is worse. */
function endedBy(setting: RiskySetting, version: Version, template: Template, context: Context): Version | undefined {
  const latest = context.resolve(template, '$Latest');
  if (!latest || latest.number <= version.number || isRancherTemplate(template)) return undefined;
  const remains = (other: RiskySetting) =>
    other.rule === setting.rule &&
    atLeast(other.severity, setting.severity) &&
    other.fields(latest.launch.data).length > 0;
  return RISKY_SETTINGS.some(remains) ? undefined : latest;
}

interface Sighting extends VersionInUse {
  template: Template;
  setting: RiskySetting;
  cause: Cause;
  /** The latest version, when it has ended the setting. */
  ended?: Version;
}

function repair(
  { template, version, users, setting, cause, ended }: Sighting,
  general: string,
  context: Context,
): Advice {
  const owner = context.keptFor(template);
  if (owner) return [bringOwnTemplate(owner), general];
  if (ended) {
    const done = [
      `Version ${ended.number} no longer has this setting.`,
      setting.rule === 'imdsv1-allowed' && HOP_LIMIT,
    ];
    return users.length > 0
      ? [...done, `Check what else it changes, and move ${list(users, 3)} to it.`]
      : [...done, 'Make it the default:', setDefault(template, ended, context)];
  }
  const forTool = toolFix(cause.tool, setting.rule);
  if (forTool && cause.tool !== 'cli') return forTool;
  return [
    forTool ?? `${general} If a tool manages this template, make the change there.`,
    ...deriveVersion(template, version, securedMembers(setting.rule, version), context),
  ];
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
      repair: repair({ ...newest, template, setting, cause, ended }, general, context),
      cleanUp: users.length > 0 && 'Running instances keep the old setting until they are replaced.',
      verify: scanAgain(context.inventory.target),
    },
    since: origin.at,
    restsOn: ['templates', 'versions', ...USER_SOURCES],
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
