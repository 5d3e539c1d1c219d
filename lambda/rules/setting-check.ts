import type { ResponseLaunchTemplateData } from '@aws-sdk/client-ec2';
import type { Context } from '../analysis/context';
import { lineage, securedTemplates, versionsInUse } from '../analysis/in-use';
import { templateResource } from '../analysis/resources';
import { causeOfVersions } from '../causes/culprit';
import { shortPrincipal } from '../causes/principal';
import type { Problem } from '../causes/problem';
import { list, moment } from '../text';
import { iso } from '../time';
import type { Version } from '../versions/version';
import { fixFor, type Observation, sentences } from './rule';

export interface RiskySetting {
  severity: 'medium' | 'info';
  /** The fields of this launch data that have the setting. */
  fields(data: ResponseLaunchTemplateData): string[];
  /** Ends the sentence "Version 3 …". */
  says: string;
}

/** Looks for the settings in every version in use, and traces each to the version that brought it in. */
export function* checkSettings(
  settings: RiskySetting[],
  problem: Problem,
  fix: string,
  context: Context,
): Generator<Observation> {
  for (const template of securedTemplates(context)) {
    const inUse = versionsInUse(template, context);
    for (const setting of settings) {
      const fieldsOf = ({ launch }: Version) => setting.fields(launch.data);
      const affected = inUse.filter(({ version }) => fieldsOf(version).length > 0);
      const newest = affected.at(-1);
      if (!newest) continue;
      const { version, users } = newest;
      const [origin] = lineage(template, version, (earlier) => fieldsOf(earlier).length > 0);
      const isCertain = origin.number === 1 || context.history(template).numbered(origin.number - 1) !== undefined;
      const cause = causeOfVersions([origin], template, context);
      const owner = context.ownerOf(template);
      const use = users.length > 0 ? `used by ${list(users, 3)}` : 'the default';
      const written = `${moment(origin.at)}${cause.principal ? `, ${shortPrincipal(cause.principal)}` : ''}`;
      yield {
        resource: templateResource(template),
        severity: setting.severity,
        title: `Version ${version.number}, ${use}, ${setting.says}, since version ${origin.number}${isCertain ? '' : ' or earlier'} (${written}).`,
        evidence: {
          versions: affected.map((found) => found.version.number),
          usedBy: affected.flatMap((found) => found.users).slice(0, 20),
          fields: fieldsOf(version),
          introducedIn: origin.number,
          introducedAt: iso(origin.at),
          introducedBy: cause.principal,
          nodegroup: owner,
        },
        cause,
        fix: owner
          ? sentences(
              `This is EKS's own copy, which must not be edited: replace node group ${owner} with one that has a template of yours.`,
              fix,
            )
          : fixFor(cause, problem, fix),
        since: origin.at,
        restsOn: ['templates', 'versions', 'groups', 'nodegroups'],
      };
    }
  }
}
