/** Finds the one template or group that a command is about, in AWS or in saved input. */

import { LiveAccount } from '../adapters/aws/account';
import { logIn } from '../adapters/aws/login';
import type { Inventory, Nodegroup, Template } from '../core/model/inventory';
import { Context } from '../core/usage/context';
import { UserError } from '../core/util/errors';
import { suggest } from '../core/util/suggest';
import { formatTime } from '../core/util/text';
import { type ReadOptions, settingsFrom } from './options';
import { type Reading, readFrom, readRegion } from './reading';
import { say } from './terminal';

export interface SubjectOptions extends ReadOptions {
  from?: string[];
}

/** What else to read from AWS once the name is known to be a template's, or not to be. */
interface ReadMore {
  template(account: LiveAccount, template: Template): Promise<unknown>;
  otherwise?(account: LiveAccount): Promise<unknown>;
  /** Keeps user data and the names of role sessions, to be shown. */
  keepText?: boolean;
}

export const isNodegroupName = (name: string): boolean => /^[\w-]+\/[\w-]+$/.test(name);

export const isTemplateId = (name: string): boolean => /^lt-[\da-f]{8,17}$/.test(name);

export const referenceTo = (name: string) => (isTemplateId(name) ? { id: name } : { name });

/** The saved input if there is any, and otherwise as much of the account as `read` asks for. */
export async function readPart(
  options: SubjectOptions,
  read: (account: LiveAccount, soFar: () => Context) => Promise<unknown>,
  how: Pick<Reading, 'keepText' | 'focus' | 'store'>,
): Promise<Context> {
  const { keepText } = how;
  const settings = settingsFrom(options);
  if (options.from) return new Context(await readFrom(options.from, { region: options.region, keepText }), settings);
  return readRegion({ login: await logIn(options), settings, ...how }, async (scan) => {
    const account = new LiveAccount(scan);
    const soFar = () => new Context(account.inventory(), settings);
    await read(account, soFar);
    return soFar();
  });
}

export async function readSubject(name: string, options: SubjectOptions, more: ReadMore): Promise<Context> {
  const read = async (account: LiveAccount) => {
    await account.templates.readOne(referenceTo(name));
    const [template] = account.templates.templates;
    await (template ? more.template(account, template) : more.otherwise?.(account));
  };
  const context = await readPart(options, read, { keepText: more.keepText });
  if (options.from) for (const note of context.inventory.notes) say(`Note: ${note}`);
  return context;
}

export const savedInputNote = ({ now }: Context): string =>
  `This goes by saved input, judged as of ${formatTime(now)}. What happened after it was saved is not in it.`;

export function notFound(name: string, noun: string, { target, gaps, templates, nodegroups }: Inventory): UserError {
  if (gaps.some(({ reason }) => reason !== 'truncated'))
    return new UserError(gaps.map(({ message }) => message).join('\n'));
  const known = [...templates, ...nodegroups].map((resource) => resource.name).slice(0, 5000);
  const form = noun.includes('node group') && !name.includes('/') ? 'Give a node group as CLUSTER/GROUP.' : '';
  const hint = known.length > 0 ? suggest(name, known) : form;
  const where = Object.values(target).includes('unknown') ? 'the saved input' : `${target.account} ${target.region}`;
  return new UserError(`There is no ${noun} ${name} in ${where}. ${hint.length < 300 ? hint : ''}`.trim());
}

export function templateNamed(name: string, context: Context, noun = 'launch template'): Template {
  const template = context.template({ id: name }) ?? context.template({ name });
  if (!template) throw notFound(name, noun, context.inventory);
  return template;
}

export const subjectNamed = (name: string, context: Context): Template | Nodegroup =>
  context.nodegroup(name) ?? templateNamed(name, context, 'launch template or node group');
