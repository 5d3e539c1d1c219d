import { useRef, useState } from 'preact/hooks';
import type { FixStep } from '../../../core/model/finding';
import { toSafeLine } from '../../../core/util/text';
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

interface Row extends Omit<FixStep, 'step'> {
  name: string;
}

/** A finding that was stored before fixes had steps has one text. */
function rows({ steps = [], fix }: PageFinding): Row[] {
  if (steps.length === 0) return fix ? [{ name: 'Fix', text: fix }] : [];
  return steps.map(({ step, text, commands }) => ({ name: STEP_NAMES[step], text, commands }));
}

const isSame = (a: Row | Row[], b: Row | Row[]): boolean => JSON.stringify(a) === JSON.stringify(b);

const AsAbove = ({ name, rule }: { name: string; rule: string }) => (
  <>
    <dt>{name}</dt>
    <dd class="repeated">As for {rule}, above.</dd>
  </>
);

function Step({ row, above }: { row: Row; above: PageFinding[] }) {
  const earlier = above.find((other) => rows(other).some((given) => isSame(given, row)));
  if (earlier) return <AsAbove name={row.name} rule={earlier.rule} />;
  return (
    <>
      <dt>{row.name}</dt>
      <dd>
        <Prose text={row.text} />
        {row.commands?.map((command) => (
          <Command key={command} command={command} />
        ))}
      </dd>
    </>
  );
}

/** The steps in order. A fix or a step that a finding above it already gives is not spelled out again. */
export function Fix({ finding, above }: { finding: PageFinding; above: PageFinding[] }) {
  const steps = rows(finding);
  if (steps.length === 0) return null;
  const alike = above.find((other) => isSame(rows(other), steps));
  return (
    <dl class="facts fix">
      {alike ? (
        <AsAbove name="Fix" rule={alike.rule} />
      ) : (
        steps.map((row, index) => <Step key={index} row={row} above={above} />)
      )}
    </dl>
  );
}
