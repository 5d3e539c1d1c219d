/** The steps that several rules share for a template that is written too often, fitted to what its versions show. */

import { causeOfVersions } from '../attribution/culprit';
import { isBeingPruned } from '../history/pruning';
import { versionHistory } from '../history/template-history';
import type { NoopLoop } from '../history/version-loops';
import type { Step } from '../history/versions';
import type { Cause } from '../model/finding';
import type { Template } from '../model/inventory';
import { shortPrincipal } from '../model/principal';
import { templateResource } from '../model/resources';
import type { Context } from '../usage/context';
import { list } from '../util/text';
import { toolFix } from './by-tool';
import { command, type Word } from './commands';
import { offerUpgrade, pauseAdvice } from './pause';
import { type Advice, type Fix, verifyAdvice } from './steps';

export const VERSIONS_KEPT = 100;

const COMPARE_FIRST = 'Have the writer compare its launch data with the latest version before it writes a new one.';
export const FETCH_AT_BOOT =
  'Take the value that keeps changing out of the template, and have the instance fetch it at boot.';

function wasCreatedByAnother({ createdBy, versions: [oldest] }: Template, { principal }: Cause): boolean {
  const creator = createdBy ?? (oldest?.number === 1 ? oldest.by : undefined);
  return creator !== undefined && principal !== undefined && shortPrincipal(creator) !== shortPrincipal(principal);
}

/** No-ops that are spelled differently point at that field. Identical ones point at something that AWS never stores. */
export function repairNoops(noops: Step[], cause: Cause, template: Template, context: Context): string {
  const history = versionHistory(template, context);
  const respelled = history.usualFields(noops);
  const others = respelled.filter((field) => field !== 'UserData');
  if (others.length > 0) {
    const differences = noops.slice(-1).flatMap((step) => history.differences(step));
    const wasAdded = differences.some(({ field, before }) => others.includes(field) && before === undefined);
    const repair = (wasAdded && toolFix(cause.tool, 'added-default')) || 'Write it one way, or leave it out.';
    return `The versions differ only in how ${list(others)} is written: in another order, or with a default or empty value that one of them leaves out. ${repair}`;
  }
  if (respelled.length > 0)
    return 'The UserData is the same script, packed anew. Give it a fixed MIME boundary, and gzip it without a time stamp or not at all.';
  const isRedescribed = ({ before, version }: Step) => before.descriptionHash !== version.descriptionHash;
  if (noops.length > 0 && noops.slice(-50).every(isRedescribed))
    return 'Only the description differs from the version before, and that is enough to write a new one. Keep the description fixed: take dates, build numbers and release names out of it.';
  const forImport = wasCreatedByAnother(template, cause) ? toolFix(cause.tool, 'import-loop') : undefined;
  return forImport ?? toolFix(cause.tool, 'noop-writes') ?? COMPARE_FIRST;
}

/** `fields` are those that change in most versions. */
export function repairChurn(fields: string[], { tool }: Cause): string {
  const only = fields.join();
  // These two choose the image themselves, and their own fixes say so.
  if (only === 'ImageId' && tool !== 'image-builder' && tool !== 'cluster-api')
    return 'Each version brings a new image. Publish images less often, or have the writer delete an old version with each new one.';
  const forUserData = only === 'UserData' ? toolFix(tool, 'user-data-churn') : undefined;
  return forUserData ?? toolFix(tool, 'churn') ?? FETCH_AT_BOOT;
}

export const prune = ({ id }: Template, context: Context, ...flags: Word[]) =>
  command(context.target, 'ltaudit', 'prune', id, ...flags);

export const pruneNoops = (template: Template, context: Context): Advice => [
  'Print the commands that delete the versions that change nothing:',
  prune(template, context),
];

/** For versions that really differ, of which `ltaudit prune` by itself offers none. */
export function pruneOldest(template: Template, context: Context): Advice {
  const kept = Math.min(VERSIONS_KEPT, Math.ceil(template.versions.length / 2));
  return [
    `These versions really differ, so deleting them loses history. Print the commands that keep only the newest ${kept} and those in use:`,
    prune(template, context, '--keep-last', kept),
  ];
}

/** No clean-up is needed where the writer deletes old versions itself. */
export const unlessPruned = (advice: Advice, template: Template, context: Context): Advice =>
  isBeingPruned(template, context) ? undefined : advice;

export function fixNoopLoop(loop: NoopLoop, template: Template, context: Context): Fix {
  const cause = causeOfVersions(loop.versions, template, context);
  return {
    stop: pauseAdvice(cause, templateResource(template), context),
    repair: [repairNoops(loop.steps, cause, template, context), offerUpgrade(cause)],
    cleanUp: !loop.pruned && pruneNoops(template, context),
    verify: verifyAdvice(context.target, templateResource(template)),
  };
}
