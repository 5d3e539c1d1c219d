import { Fragment } from 'preact';
import { findingState } from '../../view/verdict';
import type { PageFinding } from '../data';
import { usePage } from './context';
import { Fix } from './fix';
import { Badge, Prose } from './parts';
import { describeAge, facts, type Readable, readable } from './wording';

/** In these facts, backticks mark code. */
const PROSE_FACTS = ['Outlook', 'Muted'];

function Evidence({ value }: { value: Readable }) {
  if (typeof value === 'string') return <Prose text={value} />;
  if ('items' in value) {
    return (
      <ul>
        {value.items.map((item, index) => (
          <li key={index}>
            <Evidence value={item} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <dl>
      {value.entries.map((entry) => (
        <Fragment key={entry.key}>
          <dt title={`In JSON: ${entry.key}`}>{entry.name}</dt>
          <dd>
            <Evidence value={entry.value} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** `above` are the findings that its resource's card shows before it. */
export function FindingRow({ finding, above }: { finding: PageFinding; above: PageFinding[] }) {
  const { isPrinting } = usePage();
  const state = findingState(finding);
  return (
    <section class={`finding ${state}`}>
      <p class="labels row">
        <Badge severity={finding.severity} />
        {state !== 'open' && <span class="badge state">{state}</span>}
        {finding.unconfirmed && <span class="badge partial">unconfirmed</span>}
        <span class="rule">{finding.rule}</span>
        {finding.firstSeen && <span class="age small">{describeAge(finding)}</span>}
      </p>
      <div>
        <h4>
          <Prose text={finding.title} />
        </h4>
        <dl class="facts">
          {facts(finding).map(({ name, text }) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{PROSE_FACTS.includes(name) ? <Prose text={text} /> : text}</dd>
            </Fragment>
          ))}
        </dl>
        <Fix finding={finding} above={above} />
        {Object.keys(finding.evidence).length > 0 && (
          <details class="evidence" open={isPrinting}>
            <summary>Evidence</summary>
            <Evidence value={readable(finding.evidence)} />
          </details>
        )}
      </div>
    </section>
  );
}
