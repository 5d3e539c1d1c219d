/** For `check --live`: reads only the groups and versions that a change names. */

import { DescribeLaunchTemplateVersionsCommand, type LaunchTemplateVersion } from '@aws-sdk/client-ec2';
import { compact, difference, partition, uniq } from 'es-toolkit';
import type { Wanted } from '../../core/changes/account';
import type { Inventory, Template } from '../../core/model/inventory';
import { FILTERED } from '../../core/model/read';
import type { Gap } from '../../core/model/report';
import { SOURCES, type Source } from '../../core/model/sources';
import { groupBy } from '../../core/util/collections';
import { list } from '../../core/util/text';
import { errorName } from '../aws/client';
import type { Scan } from '../aws/scan';
import { LiveAccount } from '../sources/account';
import { idOrName, type Named } from '../sources/source';
import { versionRecord } from '../sources/versions/record';

/** AWS refuses the whole call when one of the versions has been deleted, so each is then asked for alone. */
async function describeVersions(id: string, numbers: number[], scan: Scan): Promise<LaunchTemplateVersion[]> {
  try {
    const command = new DescribeLaunchTemplateVersionsCommand({ LaunchTemplateId: id, Versions: numbers.map(String) });
    return (await scan.ec2.send(command)).LaunchTemplateVersions ?? [];
  } catch (error) {
    if (!errorName(error).endsWith('VersionNotFound')) throw error;
    if (numbers.length === 1) return [];
    return (await Promise.all(numbers.map((number) => describeVersions(id, [number], scan)))).flat();
  }
}

/** A template may have 10,000 versions. Only the latest, the default and those that a group names or runs matter. */
async function withVersions(template: Template, named: number[], scan: Scan): Promise<Template> {
  const { id, latestVersion = 1, defaultVersion = 1 } = template;
  const numbers = uniq([latestVersion, defaultVersion, ...named]).filter(
    (number) => number >= 1 && number <= latestVersion,
  );
  const versions: Template['versions'] = [];
  await scan.gaps.attempt({ source: 'versions', action: SOURCES.versions.actions[0], resource: template }, async () => {
    for (const record of await describeVersions(id, numbers, scan))
      versions.push(scan.digester.digest(versionRecord.parse({ LaunchTemplateData: {}, ...record })));
  });
  return { ...template, versions: versions.sort((a, b) => a.number - b.number), read: FILTERED };
}

/** A file may refer to a resource by either. */
const namesOf = ({ id, name }: Named): string[] => compact([id, name]);

/** What the change would update must exist. If it does not, these are probably the credentials of another account. */
function notFound(source: Source, wanted: Named[], found: Named[], scan: Scan): Gap[] {
  const names = difference(wanted.map(idOrName), found.flatMap(namesOf));
  if (names.length === 0 || scan.skips(source) || scan.gaps.list().some((gap) => gap.source === source)) return [];
  const { account, region } = scan.target;
  const message = `Account ${account} has no ${SOURCES[source].noun} named ${list(names)} in ${region}. Check --profile and --region.`;
  return [{ source, reason: 'failed', message }];
}

function otherAccount({ account }: Wanted, { target }: Scan): Gap {
  const message = `The change is for account ${account}, but the credentials are for ${target.account}, so nothing was read for it. Pass --profile or --role-arn.`;
  return { source: 'account', reason: 'credentials', message };
}

/** `inRegion` is what the files want from the scan's region. */
export async function readWanted(inRegion: Wanted[], scan: Scan): Promise<Inventory> {
  const [own, foreign] = partition(inRegion, ({ account }) => !account || account === scan.target.account);
  const named = (names: string[]) => uniq(names).map((name) => ({ name }));
  const wanted = {
    templates: own.flatMap(({ templates }) => templates),
    nodegroups: named(own.flatMap(({ nodegroups }) => nodegroups)),
    groups: named(own.flatMap(({ groups }) => groups)),
  };
  const account = new LiveAccount(scan);
  await Promise.all([
    account.read('templates', wanted.templates),
    account.read('nodegroups', wanted.nodegroups),
    account.read('groups', wanted.groups),
  ]);
  const inventory = account.inventory();
  const { nodegroups, groups } = inventory;
  const references = [
    ...nodegroups.flatMap(({ template }) => template ?? []),
    ...groups.flatMap(({ references }) => references),
  ];
  const running = references.map((reference) => ({ ...reference, versions: [Number(reference.version)] }));
  const uses = groupBy([...wanted.templates, ...running], idOrName);
  const templates: Template[] = [];
  for (const template of inventory.templates) {
    const numbers = namesOf(template)
      .flatMap((name) => uses.get(name) ?? [])
      .flatMap(({ versions }) => versions);
    templates.push(await withVersions(template, numbers, scan));
  }
  const gaps = [
    ...foreign.map((one) => otherAccount(one, scan)),
    ...scan.gaps.list(),
    ...notFound('templates', wanted.templates, templates, scan),
    ...notFound('nodegroups', wanted.nodegroups, nodegroups, scan),
    ...notFound('groups', wanted.groups, groups, scan),
  ];
  return { ...inventory, templates, gaps };
}
