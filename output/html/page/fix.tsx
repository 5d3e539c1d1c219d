import { isEqual } from 'es-toolkit';
import { useRef, useState } from 'preact/hooks';
import { toSafeLine } from '../../../core/util/text';
import { type JointStep, jointSteps } from '../../view/steps';
import { STEP_NAMES } from '../../view/wording';
import type { PageFinding } from '../data';
import { Prose } from './parts';

/** What is copied is what is shown, so no hidden character reaches a shell. */
function Command({ command }: { command: string }) {
  const text = command.split('\n').map(toSafeLine).join('\n');
  const code = useRef<HTMLElement>(null);
  const [label, setLabel] = useState('Copy');
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setLabel('Copied');
    } catch {
      // A page that is served over plain HTTP or shown in a frame gets no clipboard.
      getSelection()?.selectAllChildren(code.current as HTMLElement);
      setLabel('Selected');
    }
  }
  return (
    <div class="command">
      <code ref={code}>{text}</code>
      <button type="button" aria-live="polite" onClick={copy} onBlur={() => setLabel('Copy')}>
        {label}
      </button>
    </div>
  );
}

const AsAbove = ({ name, rule }: { name: string; rule: string }) => (
  <>
    <dt>{name}</dt>
    <dd class="quiet">The same as for {rule} above.</dd>
  </>
);

function Step({ step, sameAs }: { step: JointStep; sameAs?: PageFinding }) {
  if (sameAs) return <AsAbove name={STEP_NAMES[step.step]} rule={sameAs.rule} />;
  return (
    <>
      <dt>{STEP_NAMES[step.step]}</dt>
      <dd>
        <Prose text={step.text} />
        {step.commands.map((command) => (
          <Command key={command} command={command} />
        ))}
      </dd>
    </>
  );
}

/** The steps in order. A fix or a step that a finding above it already gives is not repeated. */
export function Fix({ finding, above }: { finding: PageFinding; above: PageFinding[] }) {
  const steps = jointSteps([finding]);
  if (steps.length === 0) return null;
  const sameFix = above.find((other) => isEqual(jointSteps([other]), steps));
  const withStep = (step: JointStep) => above.find((other) => jointSteps([other]).some((its) => isEqual(its, step)));
  return (
    <dl class="facts fix">
      {sameFix ? (
        <AsAbove name="Fix" rule={sameFix.rule} />
      ) : (
        steps.map((step, index) => <Step key={index} step={step} sameAs={withStep(step)} />)
      )}
    </dl>
  );
}
