/** The fixes of several findings on one resource, as one list of steps. */
import { isEqual } from 'es-toolkit';
import { FIX_STEPS, type Finding, type FixStep, type RuleId } from '../../core/model/finding';

export interface JointStep extends Required<FixStep> {
  /** The rules whose findings ask for this step. Absent when all of them do. */
  only?: RuleId[];
}

type Fixable = Pick<Finding, 'rule' | 'fix' | 'steps'>;

/** A fix that has no steps is the repair. */
const stepsOf = ({ fix, steps }: Fixable): FixStep[] => steps ?? (fix ? [{ step: 'repair', text: fix }] : []);

/** Each finding's step stays a step of its own. A step that several findings ask for is listed once. */
export function jointSteps(findings: readonly Fixable[]): JointStep[] {
  const joint: (Required<FixStep> & { rules: RuleId[] })[] = [];
  for (const finding of findings) {
    // Where a step is shared, the steps that this finding puts before it must stay before it.
    let position = joint.length;
    for (const { step, text, commands = [] } of stepsOf(finding).toReversed()) {
      const same = joint.find(
        (other) => other.step === step && other.text === text && isEqual(other.commands, commands),
      );
      if (same) {
        same.rules.push(finding.rule);
        position = joint.indexOf(same);
      } else joint.splice(position, 0, { step, text, commands, rules: [finding.rule] });
    }
  }
  return joint
    .sort((a, b) => FIX_STEPS.indexOf(a.step) - FIX_STEPS.indexOf(b.step))
    .map(({ rules, ...step }) => (rules.length < findings.length ? { ...step, only: rules } : step));
}
