/** Why a node group is sent the same update again, as far as the update and its call show. */

import { updateAction } from '../history/updates';
import type { Cause } from '../model/finding';
import type { Nodegroup, Update } from '../model/inventory';
import type { Context } from '../usage/context';
import { list } from '../util/text';
import { fixFor } from './by-tool';
import type { Advice } from './steps';

interface Diagnosis {
  /** Ends the sentence "6 updates …". */
  what: string;
  alias?: string;
  repair: Advice;
}

const GENERAL = {
  'alias-update':
    'Give the node group a template version number in place of `$Latest` or `$Default`: EKS reads back a number, so an alias always looks out of date.',
  'number-update':
    "Have the caller compare the template version, the Kubernetes version and the release with the node group's own, and update only when one differs.",
  'autoscaler-fight': 'Stop sending the desired size, and leave it to the autoscaler.',
  'config-update': 'Write the labels, taints and limits as EKS reads them back, so that the writer sees no difference.',
};

const SIZES = ['DesiredSize', 'MinSize', 'MaxSize'];

const advise = (cause: Cause, problem: keyof typeof GENERAL): string => fixFor(cause, problem, GENERAL[problem]);

/** EKS records the number that an alias stood for, so mostly only the call shows what was asked. */
function diagnoseVersion(version: string, asked: string | undefined, cause: Cause): Diagnosis {
  const what = `asked for template version ${version}, which it already had`;
  const alias = [asked, version].find((named) => named?.startsWith('$'));
  if (alias) return { what, alias, repair: [`The calls ask for \`${alias}\`.`, advise(cause, 'alias-update')] };
  if (asked) return { what, repair: ['The calls already give a number.', advise(cause, 'number-update')] };
  return {
    what,
    repair: [
      "No call shows what was asked for, so look at the version in the caller's configuration. The usual cause is an alias.",
      advise(cause, 'alias-update'),
      'If it is a number already, something else causes the updates.',
      advise(cause, 'number-update'),
    ],
  };
}

export function diagnoseRepeat(update: Update, cause: Cause, nodegroup: Nodegroup, context: Context): Diagnosis {
  const { LaunchTemplateVersion: version, DesiredSize: size, MinSize, MaxSize } = update.params;
  if (version)
    return diagnoseVersion(version, context.succeeded(nodegroup.name, updateAction(update)).at(-1)?.version, cause);

  const names = Object.keys(update.params).sort();
  const besideSizes = names.filter((name) => !SIZES.includes(name));
  const [min, max] = [MinSize ?? nodegroup.sizes?.min, MaxSize ?? nodegroup.sizes?.max];
  const isFixedSize = min !== undefined && String(min) === String(max);
  if (size && !isFixedSize)
    return {
      what: `set its desired size back to ${size}`,
      repair: [
        'This is a fight with an autoscaler, which moves the size in between.',
        advise(cause, 'autoscaler-fight'),
        besideSizes.length > 0 &&
          `If the group's scaling activities show that its size never moves, it is ${list(besideSizes, 3)} that never matches: write that as EKS reports it.`,
      ],
    };
  return {
    what: `sent the same ${list(besideSizes.length > 0 ? besideSizes : names, 3)} again`,
    repair: advise(cause, update.type === 'VersionUpdate' ? 'number-update' : 'config-update'),
  };
}
