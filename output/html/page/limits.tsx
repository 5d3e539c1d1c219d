/** What the audit saw and what it did not. */
import { chunk, uniq } from 'es-toolkit';
import type { ComponentChildren } from 'preact';
import type { Gap } from '../../../core/model/report';
import { SOURCE_NAMES, SOURCES } from '../../../core/model/sources';
import { commonest, groupBy, type Some } from '../../../core/util/collections';
import { count, formatNumber, list, toSafeLine } from '../../../core/util/text';
import { isIncomplete, isWhole, type Reach } from '../verdict';
import { usePage } from './context';
import { FoldedList, Prose } from './parts';
import { capitalized, placeLabel } from './wording';

const SHOWN = 5;

/** Gaps that share one message. */
function GapLine({ same }: { same: Some<Gap> }) {
  const page = usePage();
  const details = [
    same.map(({ action, rule }) => action ?? rule ?? ''),
    same.map((gap) => placeLabel(gap, page)),
    same.flatMap(({ resources = [] }) => resources),
  ].map((values) => list(uniq(values).filter(Boolean), SHOWN));
  return (
    <>
      <Prose text={same[0].message} /> <small>{toSafeLine(details.filter(Boolean).join(' · '))}</small>
    </>
  );
}

/** One message for each kind of gap, so that 200 accounts with the same trouble do not bury one with another. */
function Gaps({ gaps }: { gaps: Gap[] }) {
  const kinds = commonest(gaps, ({ source, reason, action }) => [source, reason, action].join());
  return (
    <FoldedList items={kinds} shown={2 * SHOWN} label={(folded) => `${count(folded, 'more kind')} of gap`}>
      {(kind) => {
        const [first, ...rest] = groupBy(kind, ({ message }) => message).values();
        return (
          <>
            <GapLine same={first as Some<Gap>} />
            <FoldedList items={rest} shown={0} printed={2} label={(folded) => `${formatNumber(folded)} more like this`}>
              {(same) => <GapLine same={same} />}
            </FoldedList>
          </>
        );
      }}
    </FoldedList>
  );
}

const Sentences = ({ texts }: { texts: string[] }) => (
  <FoldedList items={uniq(texts)} shown={SHOWN}>
    {(text) => <Prose text={text} />}
  </FoldedList>
);

const Part = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <section>
    <h2>{title}</h2>
    {children}
  </section>
);

/** Either what was read and judged, or each way in which the report falls short of that. */
export function Limits({ reach }: { reach: Reach }) {
  const { gaps, filters = [], unread = [], skipped, targets } = reach;
  if (isWhole(reach)) {
    const nouns = SOURCE_NAMES.map((source) => SOURCES[source].noun);
    return (
      <p class="whole">
        Every rule ran, and no finding is filtered out. Read without a gap: {list(nouns, nouns.length)}.
      </p>
    );
  }
  const unjudged = [...groupBy(skipped, ({ reason }) => reason)].map(
    ([reason, same]) => `${uniq(same.map(({ rule }) => `\`${rule}\``)).join(', ')}: ${reason}`,
  );
  return (
    <div class="limits">
      {(isIncomplete(reach) || (targets.length === 0 && filters.length === 0)) && (
        <Part title="This read is incomplete">
          <p>What could not be read may hold trouble that is not listed here.</p>
          <Gaps gaps={gaps} />
        </Part>
      )}
      {filters.length > 0 && (
        <Part title="This export is filtered">
          <p>
            It holds only the findings that match <code>{toSafeLine(filters.join(' '))}</code>. There may be others.
          </p>
        </Part>
      )}
      {unread.length > 0 && (
        <Part title="Not read, and so not judged">
          <Sentences texts={chunk(unread, SOURCE_NAMES.length).map((names) => `${capitalized(names.join('; '))}.`)} />
        </Part>
      )}
      {unjudged.length > 0 && (
        <Part title="Rules that did not run">
          <Sentences texts={unjudged} />
        </Part>
      )}
    </div>
  );
}

export const Notes = ({ notes }: { notes: string[] }) =>
  notes.length > 0 && (
    <div class="notes">
      <Part title="Notes">
        <Sentences texts={notes} />
      </Part>
    </div>
  );
