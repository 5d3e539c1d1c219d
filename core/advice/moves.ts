/** AWS CLI commands that make a template's users launch another version. */

import { uniq } from 'es-toolkit';
import type { Template } from '../model/inventory';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import type { Use } from '../usage/users';
import { list } from '../util/text';
import { type Command, command, onGroup, type Word } from './commands';
import type { Advice } from './steps';

const MOST_COMMANDS = 3;

export const onTemplate = ({ id }: Template, context: Context, action: string, ...flags: Word[]) =>
  command(context.target, 'aws', 'ec2', action, '--launch-template-id', id, ...flags);

export const setDefault = (template: Template, number: number, context: Context): Command =>
  onTemplate(template, context, 'modify-launch-template', '--default-version', number);

/** Undefined where the request would have to repeat settings that ltaudit does not keep, such as a mixed policy. */
export function pinVersion(use: Use, { id }: Template, number: number, context: Context): Command | undefined {
  const { target } = context;
  const { type, name } = use.resource;
  if (type === 'auto-scaling-group' && use.reference.place === 'direct') {
    const template = `LaunchTemplateId=${id},Version=${number}`;
    return onGroup(target, { name }, 'update-auto-scaling-group', '--launch-template', template);
  }
  if (type !== 'nodegroup') return undefined;
  const [cluster = '', nodegroup = ''] = name.split('/');
  const flags = ['--cluster-name', cluster, '--nodegroup-name', nodegroup];
  const template = `id=${id},version=${number}`;
  return command(target, 'aws', 'eks', 'update-nodegroup-version', ...flags, '--launch-template', template);
}

/** Whether moving an alias is enough. A node group or compute environment reads the alias only when it is updated. */
export const follows = ({ reference, resolves }: Use, alias: '$Default' | '$Latest'): boolean =>
  reference.version === alias && resolves === 'at each launch';

export const usersOfVersion = (version: Version, template: Template, context: Context): Use[] =>
  context.usesOf(template).filter(({ reference }) => context.numberOf(template, reference.version) === version.number);

export const namesOf = (uses: Use[]): string => list(uniq(uses.map(({ resource }) => resource.name)), 3);

interface Switch {
  template: Template;
  from: Version;
  number: number;
  /** Where a tool manages the users, it would undo a command that changes their version. */
  isByHand: boolean;
}

/** Moves whatever launches `from` to the version with this number. Users of other versions stay where they are. */
export function bringIntoUse({ template, from, number, isByHand }: Switch, context: Context): Advice {
  const uses = usersOfVersion(from, template, context);
  const onLatest = uses.filter((use) => follows(use, '$Latest'));
  const onDefault = uses.filter((use) => follows(use, '$Default'));
  const pinned = uses.filter((use) => !onLatest.includes(use) && !onDefault.includes(use));
  const pin = (use: Use) => pinVersion(use, template, number, context);
  const byCommand = isByHand ? pinned.filter(pin).slice(0, MOST_COMMANDS) : [];
  const inWords = pinned.filter((use) => !byCommand.includes(use));
  const replacesNodes = byCommand.some(({ resource }) => resource.type === 'nodegroup');
  return [
    onLatest.length > 0 && `New instances of ${namesOf(onLatest)} get it at once, through \`$Latest\`.`,
    inWords.length > 0 && `Set the template version of ${namesOf(inWords)} to ${number}.`,
    (uses.length === 0 || onDefault.length > 0) && [
      `Make version ${number} the default${onDefault.length > 0 ? `, for ${namesOf(onDefault)}` : ''}:`,
      setDefault(template, number, context),
    ],
    byCommand.length > 0 && [
      `Move ${namesOf(byCommand)} to version ${number}${replacesNodes ? ", which replaces a node group's nodes" : ''}:`,
      byCommand.map(pin),
    ],
  ];
}
