import type { Nodegroup, Template } from '../model/inventory';
import { sampleIn } from '../model/read';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { updatedTemplate } from '../usage/groups';
import type { Some } from '../util/collections';
import { versionHistory } from './template-history';
import { neighbours } from './updates';

/** An update or instance refresh that did nothing but move a group between versions. */
export interface Roll {
  id: string;
  at: number;
  /** One for each template whose version moved. */
  moves: Some<{ template: Template; from: Version; to: Version }>;
  /** No earlier update says where it came from, so that is taken to be the newest version at the group's creation. */
  inferred: boolean;
  isRunning: boolean;
  instancesLeft?: number;
}

const RELEASE_PARAMS = ['Version', 'ReleaseVersion'];

/** Whether an update or refresh has replaced nodes, or is replacing them. */
export const isRolling = ({ status }: { status: string }): boolean =>
  ['Successful', 'InProgress', 'Baking'].includes(status);

/** What `$Default` meant is not recorded, so it is known only for the newest roll. */
export function versionAt(
  template: Template,
  version: string,
  at: number,
  current: string | undefined,
  context: Context,
) {
  if (version === '$Latest') return versionHistory(template, context).newestAt(at);
  const named = version === '$Default' ? current : version;
  const found = named === undefined ? undefined : context.resolve(template, named);
  return found && (version !== '$Default' || found.at <= at) ? found : undefined;
}

export const atCreation = (template: Template, createdAt: number | undefined, context: Context) =>
  createdAt === undefined ? undefined : versionHistory(template, context).newestAt(createdAt);

export function* nodegroupRolls(nodegroup: Nodegroup, context: Context): Generator<Roll> {
  const updates = neighbours(nodegroup).filter(isRolling);
  const newest = updates.findLast(({ params }) => params.LaunchTemplateVersion);
  const release = new Map<string, string | undefined>();
  let previous: { template?: Template; version?: Version } | undefined;
  for (const update of updates) {
    const { id, at, params } = update;
    // A release that no earlier update names may have moved: EKS picks the newest one unless it is told otherwise.
    const named = RELEASE_PARAMS.filter((name) => params[name]);
    const releaseMoved = named.some((name) => params[name] !== release.get(name));
    for (const name of named) release.set(name, params[name]);
    if (!params.LaunchTemplateVersion) continue;

    const template = updatedTemplate(update, nodegroup, context);
    const current = update === newest && update.status === 'Successful' ? nodegroup.template?.version : undefined;
    const to = template && versionAt(template, params.LaunchTemplateVersion, at, current, context);
    const origin = previous ?? {
      template,
      version: template && !sampleIn(nodegroup.read) ? atCreation(template, nodegroup.createdAt, context) : undefined,
    };
    const from = origin.template === template ? origin.version : undefined;
    if (template && from && to && from !== to && !releaseMoved) {
      yield { id, at, moves: [{ template, from, to }], inferred: !previous, isRunning: update.status === 'InProgress' };
    }
    previous = { template, version: to };
  }
}
