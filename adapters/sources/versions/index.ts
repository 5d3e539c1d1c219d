/** Versions never change, so each is read once. After that only new ones are read, and now and then a check for deletions. */
import { paginateDescribeLaunchTemplateVersions } from '@aws-sdk/client-ec2';
import { partition, sumBy } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Template } from '../../../core/model/inventory';
import { FILTERED } from '../../../core/model/read';
import { maskSecrets } from '../../../core/secrets/mask';
import type { Context } from '../../../core/usage/context';
import { byText, type Some } from '../../../core/util/collections';
import type { Scan } from '../../aws/scan';
import { distinct } from '../common/distinct';
import { dailyRechecks } from '../common/schedule';
import { isNamed, type Job, type SourceAdapter, type TemplateVersions } from '../source';
import { PAGE_SIZE, VersionReader } from './reader';
import { versionRecord, writeVersions } from './record';

/** With the 15 pages that list 3,000 templates, a few loops and the hourly look-ups, a scan stays under 64 EC2 calls. */
const RECHECK_CALLS = 30;
/** Enough to keep up the rate while answers take their time, and few enough to hold their pages in memory. */
const AT_ONCE = 3;

const pagesFor = (count: number): number => Math.ceil(count / PAGE_SIZE);

/** Every template's latest version, 200 to a call. It only saves calls, so what it misses is read one by one. */
async function readLatest(readers: VersionReader[], scan: Scan): Promise<void> {
  const byId = new Map(readers.map((reader) => [reader.id, reader]));
  const input = { Versions: ['$Latest'], MaxResults: PAGE_SIZE };
  try {
    for await (const page of paginateDescribeLaunchTemplateVersions({ client: scan.ec2 }, input)) {
      for (const record of page.LaunchTemplateVersions ?? [])
        byId.get(record.LaunchTemplateId ?? '')?.takeLatest(record);
    }
  } catch {
    // If the cause lasts, the reads of single templates fail too, and become the gap.
  }
}

async function readNewVersions(readers: VersionReader[], scan: Scan): Promise<void> {
  // The template that is furthest behind is the likeliest to be looping.
  const behind = readers.filter(({ isBehind }) => isBehind).sort((a, b) => b.unread - a.unread);
  const [lackingOne, lackingMore] = partition(behind, ({ unread }) => unread === 1);
  const allLatest = pagesFor(readers.length);
  scan.pacers.ec2.expect(sumBy(lackingMore, ({ unread }) => pagesFor(unread)) + Math.min(allLatest, lackingOne.length));
  await pLimit(AT_ONCE).map(lackingMore, (reader) => reader.catchUp());
  if (lackingOne.length > allLatest) await readLatest(readers, scan);
  await pLimit(AT_ONCE).map(lackingOne, (reader) => reader.isBehind && reader.catchUp());
}

async function read(job: Job<TemplateVersions>): Promise<undefined> {
  const { scan, only } = job;
  const isWanted = (template: Template) => !only || only.some((wanted) => isNamed(template, wanted));
  const readers = (await job.itemsOf('templates')).filter(isWanted).map((template) => {
    const known = job.items.get(template.id);
    return Object.assign(known instanceof VersionReader ? known : new VersionReader(template, job), { template, job });
  });
  job.put(readers);
  if (!only) await readNewVersions(readers, scan);
  for (const reader of only ? readers : []) {
    if (!reader.wasReadAfresh) scan.pacers.ec2.expect(pagesFor(reader.template.latestVersion ?? 1));
    if ((reader.wasReadAfresh || (await reader.recheck())) && reader.isBehind) await reader.catchUp();
  }
}

/** Looks for deleted versions: daily, and sooner where CloudTrail shows a deletion. Gives whether anything was read. */
export async function checkForDeletions(items: TemplateVersions[], context: Context, scan: Scan): Promise<boolean> {
  // A template's only version cannot be deleted.
  const readers = items
    .filter((item) => item instanceof VersionReader)
    .filter(({ log, isGone, isBehind, wasReadAfresh }) => log.size > 1 && !isGone && !isBehind && !wasReadAfresh);
  const { overdue, early } = dailyRechecks(
    readers,
    { checkedAt: ({ log }) => log.checkedAt, calls: ({ log }) => pagesFor(log.size), budget: RECHECK_CALLS },
    scan,
  );
  const deletedAt = (id: string) => context.succeeded(id, 'DeleteLaunchTemplateVersions').at(-1)?.at ?? -1;
  const hinted = readers.filter(({ id, log }) => log.passes.all || deletedAt(id) >= log.checkedAt);
  const budget = { calls: RECHECK_CALLS - sumBy(overdue, ({ log }) => pagesFor(log.size)) };
  await pLimit(AT_ONCE).map(overdue, (reader) => reader.recheck());
  for (const reader of new Set([...hinted, ...early])) {
    if (budget.calls > 0 && !overdue.includes(reader) && !(await reader.recheck(budget))) break;
  }
  return overdue.length + early.length + hinted.length > 0;
}

const merge = (copies: Some<TemplateVersions>): TemplateVersions => ({
  ...copies[0],
  name: copies.flatMap(({ name }) => name || []).sort(byText)[0],
  defaultVersion: copies.flatMap(({ defaultVersion }) => defaultVersion ?? []).sort((a, b) => b - a)[0],
  versions: distinct(
    copies.flatMap((copy) => copy.versions),
    ({ number }) => String(number),
  ).sort((a, b) => a.number - b.number),
});

export const versions: SourceAdapter<TemplateVersions> = {
  read,
  load: (file) =>
    file.list('LaunchTemplateVersions', versionRecord).map((record) => ({
      id: record.templateId,
      name: record.templateName && maskSecrets(record.templateName),
      defaultVersion: record.isDefault ? record.number : undefined,
      versions: [file.digester.digest(record, { fromSnapshot: file.isSnapshot })],
      read: FILTERED,
    })),
  save: ({ templates }) => ({ LaunchTemplateVersions: templates.flatMap(writeVersions) }),
  merge,
};
