/** One audit of one live account and region. The Lambda and the CLI both call it. */

import { judge } from '../../core/evaluate';
import { windowMs } from '../../core/history/loops';
import type { Evaluation } from '../../core/model/evaluation';
import type { Finding } from '../../core/model/finding';
import type { Inventory } from '../../core/model/inventory';
import { Context } from '../../core/usage/context';
import { groupBy } from '../../core/util/collections';
import { hashValue } from '../../core/util/hash';
import type { Kind } from '../aws/memory/memory';
import type { Scan } from '../aws/scan';
import { LiveAccount } from './account';
import { withoutRepeats } from './common/values';
import { checkForDeletions } from './versions';

export interface Audit {
  context: Context;
  inventory: Inventory;
  evaluation: Evaluation;
}

/** The findings that an earlier scan has checked against a fresh read, by their confirmation keys. */
const CONFIRMED: Kind<string[]> = { name: 'confirmed', scheme: '1' };

/** Each round reads one source for each finding. More are needed only while the account keeps changing. */
const MOST_ROUNDS = 8;

function judgeSoFar(account: LiveAccount): Audit {
  const context = new Context(account.inventory(), account.scan.settings);
  return { context, inventory: context.inventory, evaluation: judge(context) };
}

/** A finding that gets worse, or whose evidence is now in another resource, is confirmed again. */
const confirmationKey = ({ id, severity }: Finding, { rereads }: Evaluation): string =>
  hashValue([id, severity, rereads.get(id)]);

const withRereads = ({ sightings, rereads }: Evaluation): Finding[] =>
  sightings.map(({ finding }) => finding).filter(({ id }) => rereads.has(id));

/** The templates in which a deleted version would matter: those that are in use, busy or in a finding. */
function templatesThatMatter({ context, evaluation }: Audit): Set<string> {
  const inFindings = new Set(
    evaluation.sightings.flatMap(({ finding }) => [finding.resource.id, finding.evidence.templateId]),
  );
  const concerned = context.inventory.templates.filter((template) => {
    const isBusy = (template.versions.at(-1)?.at ?? 0) > context.now - windowMs(context);
    return isBusy || context.usesOf(template).length > 0 || inFindings.has(template.id);
  });
  return new Set(concerned.map(({ id }) => id));
}

type IsDue = (finding: Finding, evaluation: Evaluation) => boolean;

/**
 * Reads afresh what the rules ask for, and judges again after each round, since a fresh read may end a finding or point
 * it at something else. A finding whose reads failed is held back; the failure is a gap, so nothing is resolved by that.
 */
async function confirm(first: Audit, isDue: IsDue, account: LiveAccount): Promise<Audit> {
  const succeeded = new Map<string, boolean>();
  const unread = ({ id }: Finding, { rereads }: Evaluation) =>
    (rereads.get(id) ?? []).filter((reread) => !succeeded.get(hashValue(reread)));
  const unconfirmed = ({ evaluation }: Audit) =>
    withRereads(evaluation).filter((finding) => isDue(finding, evaluation) && unread(finding, evaluation).length > 0);

  let result = first;
  for (let round = 0; round < MOST_ROUNDS; round += 1) {
    const wanted = unconfirmed(result).flatMap((finding) => {
      const left = unread(finding, result.evaluation);
      const hasFailed = left.some((reread) => succeeded.has(hashValue(reread)));
      return hasFailed ? [] : left.filter(({ source }) => source === left[0]?.source);
    });
    if (wanted.length === 0) break;
    for (const [source, rereads] of groupBy(withoutRepeats(wanted), (reread) => reread.source)) {
      const done = new Set(await account.reread(source, rereads));
      for (const reread of rereads) succeeded.set(hashValue(reread), done.has(reread));
    }
    result = judgeSoFar(account);
  }
  const heldBack = new Set(unconfirmed(result));
  result.evaluation.sightings = result.evaluation.sightings.filter(({ finding }) => !heldBack.has(finding));
  return result;
}

/** `alerting` gives the ids of the findings that an evaluation would alert on, so that none goes out on memory alone. */
export async function audit(scan: Scan, alerting: (evaluation: Evaluation) => string[] = () => []): Promise<Audit> {
  const account = new LiveAccount(scan);
  await account.readAll();
  let result = judgeSoFar(account);
  const concerned = templatesThatMatter(result);
  const versions = account.itemsOf('versions').filter(({ id }) => concerned.has(id));
  if (await checkForDeletions(versions, result.context, scan)) result = judgeSoFar(account);

  const confirmed = new Set(scan.memory.get(CONFIRMED, ''));
  const alerts = new Set(alerting(result.evaluation));
  const isDue: IsDue = (finding, evaluation) =>
    alerts.has(finding.id) || !confirmed.has(confirmationKey(finding, evaluation));
  result = await scan.inReserve(() => confirm(result, isDue, account));

  const { evaluation } = result;
  const keys = withRereads(evaluation).map((finding) => confirmationKey(finding, evaluation));
  scan.memory.set(CONFIRMED, '', keys);
  return result;
}

/**
 * What a snapshot holds: an audit, and the instances that `prune` needs. No rule needs those, so a failure to read them
 * is a note and not a gap.
 */
export async function capture(scan: Scan): Promise<Inventory> {
  const { inventory } = await audit(scan);
  const account = new LiveAccount(scan);
  await account.read('instances');
  const { instances, reads, gaps } = account.inventory();
  const notes = gaps
    .filter(({ source }) => source === 'instances')
    .map(({ message }) => `${message} Only \`ltaudit prune\` needs them.`);
  return {
    ...inventory,
    instances,
    reads: { ...inventory.reads, instances: reads.instances },
    notes: [...inventory.notes, ...notes],
  };
}
