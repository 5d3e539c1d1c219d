import { offerUpgrade, pauseAdvice } from '../advice/pause';
import { diagnoseRepeat } from '../advice/repeats';
import { causeOfUpdates } from '../attribution/culprit';
import { withMarks } from '../attribution/marks';
import { describePace, loopSeverity, recent, windowMs } from '../history/loops';
import { repeatLoops, sureRepeats } from '../history/update-loops';
import type { Nodegroup, Update } from '../model/inventory';
import { nodegroupResource } from '../model/resources';
import type { Context } from '../usage/context';
import { isSome, last, type Some } from '../util/collections';
import { count, duration } from '../util/text';
import type { Observations, Rule } from './rule';

type RepeatEvidence = {
  count?: number;
  updateType: string;
  parameters: string[];
  templateVersion?: string;
  alias?: string;
  desiredSize?: string;
};

/** What these repeats ask for, who sends them, and the repair. */
function explain(repeats: Some<Update>, nodegroup: Nodegroup, context: Context) {
  const update = last(repeats);
  const resource = nodegroupResource(nodegroup);
  const cause = withMarks(causeOfUpdates(repeats, nodegroup, context), resource, context);
  const { what, alias, repair } = diagnoseRepeat(update, cause, nodegroup, context);
  const { LaunchTemplateVersion: templateVersion, DesiredSize: desiredSize } = update.params;
  const parameters = Object.keys(update.params).sort();
  const evidence = { updateType: update.type, parameters, templateVersion, alias, desiredSize };
  return { what, repair, evidence, resource, cause, since: repeats[0].at };
}

function* observe(nodegroup: Nodegroup, context: Context): Observations<RepeatEvidence> {
  for (const loop of repeatLoops(nodegroup, context)) {
    const { what, repair, evidence, ...explanation } = explain(loop.items, nodegroup, context);
    const updates = `${loop.estimated ? 'About ' : ''}${count(loop.count, 'update')}`;
    yield {
      ...explanation,
      severity: loopSeverity(loop, context),
      title: `${updates} ${describePace(loop)} ${what}.`,
      evidence,
      loop,
      fix: {
        stop: pauseAdvice(explanation.cause, explanation.resource, context),
        repair: [repair, offerUpgrade(explanation.cause)],
      },
      outlook:
        'Its update history keeps growing until EKS throttles requests to load it (HTTP 429), and real updates have to wait behind the repeats.',
      dependsOn: ['nodegroups', 'updates'],
    };
  }

  const ofVersion = recent(sureRepeats(nodegroup, context), context).filter(
    ({ params }) => params.LaunchTemplateVersion,
  );
  const oldestThatCounts = ofVersion.at(-context.thresholds.templateRepeats);
  if (!oldestThatCounts || !isSome(ofVersion)) return;
  const { what, repair, evidence, ...explanation } = explain(ofVersion, nodegroup, context);
  yield {
    ...explanation,
    severity: 'low',
    title: `${count(ofVersion.length, 'update')} in the last ${duration(windowMs(context))} ${what}.`,
    evidence: { count: ofVersion.length, ...evidence },
    fix: { repair, verify: 'The next run that changes nothing should start no update.' },
    agesOutAt: oldestThatCounts.at + windowMs(context),
    dependsOn: ['nodegroups', 'updates'],
  };
}

export const nodegroupUpdateLoop: Rule<RepeatEvidence> = {
  id: 'nodegroup-update-loop',
  on: 'node group',
  severities: 'high at 24 or more a day, otherwise medium; low when it happened too rarely to be a loop',
  summary: 'A node group keeps being updated to what it already has.',
  means:
    "A tool keeps sending the node group the same update as its last successful one. Usually it asks for `$Latest` or `$Default`, EKS answers with a number, and the tool sees a difference for ever. Updates that reset the desired size count only at 24 a day, and mean a fight with an autoscaler unless the group's size is fixed. The finding is low when there is no loop, but a template version was repeated twice in 7 days.",
  matters:
    "Each update blocks the next one and may replace nodes. EKS never shortens a node group's history, and a long one fails to load.",
  confirm: [
    'aws eks list-updates --name CLUSTER --nodegroup-name GROUP --max-items 10',
    'aws eks describe-update --name CLUSTER --nodegroup-name GROUP --update-id UPDATE_ID',
  ],
  fix: 'Give the node group a version number in place of `$Latest` or `$Default`. Leave the desired size to the autoscaler, and write labels and taints as EKS reports them.',
  needs: [['updates']],

  *check(context) {
    for (const nodegroup of context.inventory.nodegroups) yield* observe(nodegroup, context);
  },
};
