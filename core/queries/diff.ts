/** How two versions of a template differ. */
import { createTwoFilesPatch } from 'diff';
import { versionHistory } from '../history/template-history';
import type { Verdict } from '../launch/compare';
import { maskedText } from '../launch/user-data/mask';
import type { Template } from '../model/inventory';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { UserError } from '../util/errors';
import { count, list, ranges } from '../util/text';
import { SECOND } from '../util/time';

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
    'They launch the same machine. They differ only in how they are written: the order of a list, an empty or default value that one of them leaves out, how the user data is packed, or a status field.',
  changed: (fields) => `They differ in ${count(fields, 'field')} that can change the machine or its tags.`,
};

function userDataDiff(before: Version, after: Version): string {
  const sides = [before, after];
  if (before.userData?.exact === after.userData?.exact) return 'The user data is the same.';
  if (before.userData?.hash === after.userData?.hash) return 'The user data is the same once it is unpacked.';
  if (sides.some(({ userData }) => userData && userData.text === undefined))
    return 'A snapshot holds no user data to show.';
  const [old = '', fresh = ''] = sides.map(({ userData }) => (userData?.text ? maskedText(userData.text) : ''));
  if (old === fresh) return 'The user data differs only in what is masked or is not text.';
  const [oldName, freshName] = [`version ${before.number}`, `version ${after.number}`];
  const patch = createTwoFilesPatch(oldName, freshName, old, fresh, undefined, undefined, { timeout: 10 * SECOND });
  return patch?.replace(/^=+\n/, '') ?? 'The user data differs in too many lines to compare.';
}

/** The versions are given as a number, `$Latest` or `$Default`. */
export function diffVersions(template: Template, from: string, to: string, context: Context, withUserData = false) {
  const [before, after] = [findVersion(template, from, context), findVersion(template, to, context)];
  const history = versionHistory(template, context);
  const step = history.compare(before, after);
  const differences = history.differences(step);
  return {
    template: { id: template.id, name: template.name },
    from: before.number,
    to: after.number,
    verdict: step.verdict,
    reason: REASONS[step.verdict](differences.length),
    differences,
    userDataDiff: withUserData ? userDataDiff(before, after) : undefined,
  };
}

export type VersionDiff = ReturnType<typeof diffVersions>;
