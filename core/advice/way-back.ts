/** How to return from a suspect version to the one before it. */

import { isController } from '../attribution/tools';
import type { Suspect } from '../history/suspects';
import type { Cause, Resource } from '../model/finding';
import type { Context } from '../usage/context';
import { isOn } from '../usage/groups';
import { risksOnlyIn } from '../usage/lag';
import { list } from '../util/text';
import { toolFix } from './by-tool';
import type { Command } from './commands';
import { missingNames } from './drawbacks';
import { follows, pinVersion, setDefault } from './moves';
import type { Advice } from './steps';

/** With a controller, a command would be undone within minutes. Other tools undo it only when they next run. */
function goBackAtOnce(resource: Resource, { template, previous }: Suspect, context: Context): Command | undefined {
  const use = context.usesOf(template).find(isOn(resource));
  if (!use || previous.template !== template) return undefined;
  // Moving the default would move the template's other users too.
  const isOnlyFollower = follows(use, '$Default') && context.usesOf(template).length === 1;
  const { number } = previous.version;
  return isOnlyFollower ? setDefault(template, number, context) : pinVersion(use, template, number, context);
}

export function wayBack(resource: Resource, suspect: Suspect, { tool }: Cause, context: Context): Advice {
  const { version, previous, wasOnlyAsked } = suspect;
  const target = `version ${previous.version.number} of ${previous.template.name}`;
  const risks = risksOnlyIn(previous.version, version);
  const gone = missingNames(previous.version, context);
  const atOnce = !wasOnlyAsked && !isController(tool) && gone.length === 0 && goBackAtOnce(resource, suspect, context);
  const inTool = toolFix(tool, 'way-back')?.replaceAll('NUMBER', String(previous.version.number));
  return [
    wasOnlyAsked
      ? `Stay on ${target}, which it still has: stop asking for version ${version.number} until that is corrected.`
      : `Go back to ${target}.`,
    risks.length > 0 && `Be aware that version ${previous.version.number} ${list(risks)}.`,
    gone.length > 0 && `That version names ${list(gone, 3)}, which ltaudit did not find, so replace that first.`,
    inTool,
    atOnce && [
      inTool ? 'Until that is applied, this command rolls the group back at once:' : 'This command does that:',
      atOnce,
    ],
  ];
}
