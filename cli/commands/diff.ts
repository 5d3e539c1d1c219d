import { type Command, InvalidArgumentError } from 'commander';
import { createTwoFilesPatch } from 'diff';
import type { Verdict } from '../../core/launch/compare';
import { maskedText } from '../../core/launch/user-data/mask';
import type { Version } from '../../core/launch/version';
import type { Template } from '../../core/model/inventory';
import type { Context } from '../../core/usage/context';
import { UserError } from '../../core/util/errors';
import { count, list, ranges, toSafeLine } from '../../core/util/text';
import { SECOND } from '../../core/util/time';
import { describeDifference } from '../../output/history/fields';
import { json, wrapped } from '../../output/text';
import { exitForGaps, type Finish } from '../exit';
import { fromOption, regionOption, textOrJsonOption, withReading } from '../options';
import { readSubject, type SubjectOptions, templateNamed } from '../subject';
import { emit, sayGaps } from '../terminal';

interface Options extends SubjectOptions {
  format: 'table' | 'json';
  showUserData?: boolean;
}

/** The dollar is optional, since a shell would eat an unquoted `$Latest`. */
function versionName(value: string): string {
  if (/^\$?latest$/i.test(value)) return '$Latest';
  if (/^\$?default$/i.test(value)) return '$Default';
  if (/^v?\d+$/.test(value)) return value.replace('v', '');
  throw new InvalidArgumentError('Give a version number, latest or default.');
}

function findVersion(template: Template, name: string, context: Context): Version {
  const version = context.resolve(template, name);
  if (version) return version;
  const stored = list(ranges(template.versions.map(({ number }) => number)), 10);
  const unread = context.inventory.gaps.map(({ message }) => message);
  throw new UserError(
    [`${template.name} has no version ${name}${stored ? `; it has ${stored}` : ''}.`, ...unread].join('\n'),
  );
}

const REASONS: Record<Verdict, (fields: number) => string> = {
  identical: () => 'The launch data is the same. Descriptions are not compared.',
  equivalent: () =>
    'They launch the same machine. They differ only in the order of a set, an empty value or fixed default against none, the packing of user data, or a status.',
  changed: (fields) => `${count(fields, 'field')} can change the machine or its tags.`,
};

async function userDataDiff(before: Version, after: Version): Promise<string> {
  const sides = [before, after];
  if (before.userData?.exact === after.userData?.exact) return 'The user data is the same.';
  if (before.userData?.hash === after.userData?.hash) return 'The user data is the same once it is unpacked.';
  if (sides.some(({ userData }) => userData && userData.text === undefined))
    return 'A snapshot holds no user data to show.';
  const [old = '', fresh = ''] = await Promise.all(
    sides.map(({ userData }) => (userData?.text ? maskedText(userData.text) : '')),
  );
  if (old === fresh) return 'The user data differs only in what is masked or is not text.';
  const patch = createTwoFilesPatch(
    `version ${before.number}`,
    `version ${after.number}`,
    old,
    fresh,
    undefined,
    undefined,
    { timeout: 10 * SECOND },
  );
  return patch?.replace(/^=+\n/, '') ?? 'The user data differs in too many lines to compare.';
}

/** Line endings are a change, so they must show; nothing in a script may steer the terminal. */
const visible = (patch: string): string =>
  patch
    .split('\n')
    .map((line) => line.replaceAll('\r', '^M').split('\t').map(toSafeLine).join('\t'))
    .join('\n');

async function diff(name: string, names: string[], options: Options): Promise<number> {
  const context = await readSubject(name, options, {
    keepText: true,
    // Only a few fields are judged differently in a node group's template.
    template: async (account, { versions }) => versions.some(({ launch }) => launch.eksHash) && account.readUsers(),
  });
  const template = templateNamed(name, context);
  const [before, after] = names.map((version) => findVersion(template, version, context)) as [Version, Version];
  const history = context.history(template);
  const step = history.compare(before, after);
  const { verdict } = step;
  const differences = history.differences(step);
  const reason = REASONS[verdict](differences.length);
  const userData = options.showUserData ? await userDataDiff(before, after) : undefined;
  const { gaps, target } = context.inventory;

  if (options.format === 'json') {
    const read = { ...target, complete: gaps.length === 0, gaps };
    const versions = { template: { id: template.id, name: template.name }, from: before.number, to: after.number };
    emit(json({ schemaVersion: 1, ...read, ...versions, verdict, reason, differences, userDataDiff: userData }));
  } else {
    const hint = differences.some(({ field }) => field === 'UserData')
      ? 'Pass --show-user-data to see how, with credentials masked.'
      : undefined;
    const lines = [
      wrapped(`${template.name}, version ${before.number} to ${after.number}: ${verdict}`),
      wrapped(reason),
      ...differences.map((difference) => wrapped(describeDifference(difference), '    ')),
      userData ? visible(userData) : hint,
    ];
    emit(lines.filter(Boolean).join('\n'));
  }
  sayGaps(gaps);
  return exitForGaps(gaps);
}

export function addDiff(program: Command, finish: Finish): void {
  withReading(program.command('diff'))
    .description('compare two versions of a template')
    .argument('<template>', 'its name or id')
    .argument('<a>', 'the version before: a number, latest or default', versionName)
    .argument('<b>', 'the version after, likewise', versionName)
    .option('--show-user-data', 'show how the user data differs, with credentials masked')
    .addOption(regionOption())
    .addOption(fromOption())
    .addOption(textOrJsonOption())
    .action(async (name: string, a: string, b: string, options: Options) => finish(await diff(name, [a, b], options)));
}
