import { uniq } from 'es-toolkit';
import { toolFix } from '../advice/by-tool';
import { pauseAdvice } from '../advice/pause';
import { pruneOldest, unlessPruned } from '../advice/writes';
import { causeOfVersions, describeCause, UNKNOWN } from '../attribution/culprit';
import { loopSeverity, windowMs, windowStart } from '../history/loops';
import { isRancherTemplate, versionHistory } from '../history/template-history';
import { flappingLoop } from '../history/version-loops';
import { machineHash } from '../launch/compare';
import type { Cause } from '../model/finding';
import type { Template } from '../model/inventory';
import { lacksSome } from '../model/read';
import { templateResource } from '../model/resources';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { commonest } from '../util/collections';
import { cadence, count, formatTime, list } from '../util/text';
import type { Observation, Rule } from './rule';

type FlappingEvidence = {
  fields: string[];
  writers: Cause[];
  /** Short of a loop: the version whose change was undone, and the one that undid it. */
  undoneVersion?: number;
  undoneIn?: number;
};

/** As many as a finding lists. */
const MOST_WRITERS = 50;
const ONE_OWNER = 'Give the field one owner: take it out of one writer, or make both ask for the same value.';

/** One role can fight itself through two tools, so its two commonest sides are traced apart. */
function traceWriters(versions: Version[], template: Template, context: Context): Cause[] {
  const causes = commonest(versions, ({ by }) => by)
    .slice(0, MOST_WRITERS)
    .flatMap((written) => commonest(written, (version) => machineHash(version, false)).slice(0, 2))
    .map((side) => causeOfVersions(side, template, context));
  return [...new Map(causes.map((cause) => [describeCause(cause), cause])).values()];
}

/** The fix for the tool that puts its own value back. An image pipeline on the other side calls for one of its own. */
function repair(fields: string[], { tool }: Cause, writers: Cause[]): string {
  const isAboutImage = fields.join() === 'ImageId' && writers.length > 1;
  const forImage = isAboutImage ? toolFix(tool, 'image-undone') : undefined;
  const forPipeline = writers.some((writer) => writer.tool === 'image-builder') && toolFix('image-builder', 'flapping');
  return forImage ?? (forPipeline || toolFix(tool, 'flapping') || ONE_OWNER);
}

function observeLoop(template: Template, context: Context): Observation<FlappingEvidence> | undefined {
  const loop = flappingLoop(template, context);
  if (!loop) return undefined;
  const resource = templateResource(template);
  const fields = versionHistory(template, context).fields(loop.steps);
  const versions = uniq(loop.steps.flatMap(({ before, version }) => [before, version]));
  const writers = traceWriters(versions, template, context);
  // Of writers that fight, the one that manages the template is the one to start with.
  const manages = ({ tool }: Cause) => !['cli', 'console', 'image-builder'].includes(tool) && toolFix(tool, 'flapping');
  const cause = writers.find(manages) ?? writers[0] ?? UNKNOWN;
  const names = writers.flatMap((writer) => describeCause(writer) ?? []);
  return {
    resource,
    severity: loopSeverity(loop, context),
    title: `${lacksSome(template.read) ? 'At least ' : ''}${count(loop.count, 'change')} to ${list(fields, 3)} went back to earlier data (${cadence(loop.perDay)}).`,
    evidence: { fields, writers },
    cause,
    fix: {
      stop:
        names.length > 1
          ? `Pause one writer: ${names.slice(0, 5).join('; or ')}.`
          : pauseAdvice(cause, resource, context),
      repair: [
        names.length === 1 && 'Both values come from one role, so look for two configurations or jobs that share it.',
        repair(fields, cause, writers),
      ],
      cleanUp: unlessPruned(pruneOldest(template, context), template, context),
    },
    loop,
    since: loop.first,
    outlook: 'New instances get whichever value was written last.',
    dependsOn: ['templates', 'versions'],
  };
}

function observeUndoing(template: Template, context: Context): Observation<FlappingEvidence> | undefined {
  const history = versionHistory(template, context);
  const undoing = isRancherTemplate(template) ? undefined : history.newestUndoing(windowStart(context));
  if (!undoing) return undefined;
  const [{ version }, { version: undone }] = [undoing.step, undoing.undone];
  const fields = history.fields([undoing.undone]);
  const cause = causeOfVersions([version], template, context);
  const author = causeOfVersions([undone], template, context);
  return {
    resource: templateResource(template),
    severity: 'low',
    title: `At ${formatTime(version.at)}, version ${version.number} (${describeCause(cause)}) undid the change to ${list(fields, 3)} in version ${undone.number} (${describeCause(author)}).`,
    evidence: { fields, writers: [cause, author], undoneVersion: undone.number, undoneIn: version.number },
    cause,
    fix: {
      repair: [
        'If its writer meant this as a rollback, nothing is wrong. If it came with an ordinary run, it will happen again.',
        repair(fields, cause, [cause, author]),
      ],
      verify: false,
    },
    since: version.at,
    outlook: 'Instances launched from that version lack the change.',
    agesOutAt: version.at + windowMs(context),
    dependsOn: ['templates', 'versions'],
  };
}

export const versionFlapping: Rule<FlappingEvidence> = {
  id: 'version-flapping',
  on: 'template',
  severities: 'high at 24 or more a day, otherwise medium; low when it happened too rarely to be a loop',
  summary: 'Writers undo each other.',
  means:
    "The template keeps going back to what it held before: A, B, A, B. Usually two tools each believe that they own a field. The finding is low when there is no loop, but in the last 7 days one role undid another's change, as when an apply puts back the image that a pipeline had replaced. A role that rolls back its own change is not reported.",
  matters:
    'What a new instance gets depends on who wrote last, so a patch can vanish unnoticed. Every round can also replace the instances.',
  confirm: [
    "aws ec2 describe-launch-template-versions --launch-template-id TEMPLATE_ID --max-items 10 --query 'LaunchTemplateVersions[].[VersionNumber,CreatedBy,LaunchTemplateData.FIELD]'",
  ],
  fix: ONE_OWNER,
  needs: [['versions']],

  *check(context) {
    for (const template of context.ownTemplates) {
      const observation = observeLoop(template, context) ?? observeUndoing(template, context);
      if (observation) yield observation;
    }
  },
};
