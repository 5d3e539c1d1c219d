import { uniq } from 'es-toolkit';
import { toolFix } from '../advice/by-tool';
import { bringOwnTemplate } from '../advice/copies';
import type { Fix } from '../advice/steps';
import { prune } from '../advice/writes';
import { causeOfVersions } from '../attribution/culprit';
import { isRancherTemplate } from '../history/template-history';
import type { Cause } from '../model/finding';
import type { Template } from '../model/inventory';
import { hasFailed } from '../model/read';
import { templateResource } from '../model/resources';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { securedTemplates, versionsInUse } from '../usage/in-use';
import { holdsSecret } from '../usage/stored-versions';
import { groupBy, isSome } from '../util/collections';
import { list, ranges } from '../util/text';
import type { Rule } from './rule';
import { type OriginEvidence, originEvidence, whenAndWho } from './setting-check';

type SecretEvidence = OriginEvidence & {
  count: number;
  versions: number[];
  secrets: { kind: string; line: number; part?: number; versions: string }[];
  inUse: boolean;
  /** The version that brought in the newest credential, where that is not the first. */
  lastAddedIn?: number;
};

const MOST_LISTED = 20;
const MOST_TRACKED = 100;

/** For each different credential, by its fingerprint, the version that brought it in. The oldest comes first. */
function firstAppearances(holders: Version[]): Map<string, Version> {
  const appearances = new Map<string, Version>();
  for (const version of holders)
    for (const fingerprint of version.userData?.fingerprints ?? [])
      if (!appearances.has(fingerprint)) appearances.set(fingerprint, version);
  return appearances;
}

function advise(template: Template, { tool }: Cause, context: Context): Fix {
  const stop = 'Rotate the credential: deleting the versions does not revoke it.';
  const fetchIt = 'Have the instance fetch it at boot, from Secrets Manager or Parameter Store.';
  const owner = context.keptFor(template);
  if (owner) return { stop, repair: [bringOwnTemplate(owner), fetchIt] };
  const latest = template.versions.at(-1);
  return {
    stop,
    repair:
      (latest && holdsSecret(latest)) || isRancherTemplate(template)
        ? [fetchIt, toolFix(tool, 'user-data-secret')]
        : `No credential was found in the latest version, ${latest?.number}. Before the other versions can be deleted, the default and every group must be on a version without it.`,
    cleanUp: ['Print the commands that delete the versions that hold it:', prune(template, context, '--with-secrets')],
  };
}

export const userDataSecret: Rule<SecretEvidence> = {
  id: 'user-data-secret',
  on: 'template',
  severities: 'high',
  summary: 'User data holds a credential.',
  means:
    "The user data of a stored version holds a password, key or token, in plain text, gzipped or in a base64 part. Old versions count too. The finding gives the kind of credential, its line and the versions, and never its value. A cluster's join token, a public certificate and a command that fetches a secret are not reported.",
  matters:
    'User data is not encrypted. Anyone who may describe launch templates can read it, and so can any process on the instance.',
  confirm: [
    "aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --versions VERSION --output text --query 'LaunchTemplateVersions[0].LaunchTemplateData.UserData' | base64 -d | gzip -dcf",
  ],
  fix: 'Rotate the credential, and have the instance fetch it at boot from Secrets Manager or Parameter Store. `ltaudit prune` with `--with-secrets` then prints the commands that delete the versions that hold it.',
  needs: [['versions']],

  *check(context) {
    for (const template of securedTemplates(context)) {
      const holders = template.versions.filter(holdsSecret);
      if (!isSome(holders)) continue;
      const [origin] = holders;
      const sightings = holders.flatMap(({ number, userData }) =>
        (userData?.secrets ?? []).map((secret) => ({ secret, number })),
      );
      const secrets = [...groupBy(sightings, ({ secret }) => JSON.stringify(secret)).values()].map((seen) => ({
        ...seen[0].secret,
        versions: list(ranges(seen.map(({ number }) => number)), MOST_LISTED),
      }));
      const numbers = holders.map(({ number }) => number);
      const cause = causeOfVersions([origin], template, context);
      const what = list(uniq(secrets.map(({ kind, line }) => `${kind} on line ${line}`)), 3);
      const where = `${holders.length > 1 ? 'versions' : 'version'} ${list(ranges(numbers), 3)}`;
      const credentials = firstAppearances(holders);
      const newest = [...credentials.values()].findLast((version) => version !== origin);
      const addition =
        newest &&
        ` A different credential was ${whenAndWho(newest, causeOfVersions([newest], template, context))}, in version ${newest.number}.`;
      yield {
        resource: templateResource(template),
        severity: 'high',
        title: `The user data of ${where} holds a credential (${what}), first ${whenAndWho(origin, cause)}.${addition ?? ''}`,
        evidence: {
          count: holders.length,
          versions: numbers.slice(0, MOST_LISTED),
          secrets: secrets.slice(0, MOST_LISTED),
          inUse: versionsInUse(template, context).some(({ version }) => holders.includes(version)),
          ...originEvidence(origin, cause),
          lastAddedIn: newest?.number,
        },
        cause,
        fix: advise(template, cause, context),
        since: origin.at,
        outlook: 'It stays readable until every version that holds it is deleted.',
        dependsOn: ['templates', 'versions'],
        // After a read that was cut short, the rest of the old credentials would look new.
        parts: hasFailed(template.read) ? undefined : [...credentials.keys()].slice(-MOST_TRACKED),
      };
    }
  },
};
