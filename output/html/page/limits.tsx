/** What the audit saw and what it did not. */
import { chunk, uniq, upperFirst } from 'es-toolkit';
import type { ComponentChildren } from 'preact';
import type { Gap } from '../../../core/model/report';
import { SCANNED_SOURCES, SOURCES } from '../../../core/model/sources';
import { commonest, groupBy, type Some } from '../../../core/util/collections';
import { count, formatNumber, list } from '../../../core/util/text';
import { FoldedList, Prose } from './parts';
import { placeLabel, report } from './report';

const SHOWN = 5;

/** Gaps that share one message. */
function GapLine({ same }: { same: Some<Gap> }) {
  const details = [
    same.map(({ action, rule }) => action ?? rule ?? ''),
    same.map(placeLabel),
    same.flatMap(({ resources = [] }) => resources),
  ].map((values) => list(uniq(values).filter(Boolean), SHOWN));
  return (
    <>
      <Prose text={same[0].message} /> <small>{details.filter(Boolean).join(' · ')}</small>
    </>
  );
}

/** One message for each kind of gap, so that 200 accounts with the same gap do not hide an account with a different one. */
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

/** Says that everything was read and checked, or else each reason why findings may be missing. */
export function Limits() {
  const { gaps, filters = [], unread, skipped } = report;
  const { limits } = report.verdict;
  if (limits.length === 0) {
    const nouns = SCANNED_SOURCES.map((source) => SOURCES[source].noun);
    return (
      <p class="whole small">
        Every rule ran, and no finding is filtered out. Read without errors: {list(nouns, nouns.length)}.
      </p>
    );
  }
  const skippedRules = [...groupBy(skipped, ({ reason }) => reason)].map(
    ([reason, same]) => `${uniq(same.map(({ rule }) => `\`${rule}\``)).join(', ')}: ${reason}`,
  );
  return (
    <div class="limits">
      {(limits[0] === 'incomplete' || limits[0] === 'no-account') && (
        <Part title="This report is incomplete">
          <p>Some data could not be read, so there may be problems that are not listed here.</p>
          <Gaps gaps={gaps} />
        </Part>
      )}
      {filters.length > 0 && (
        <Part title="This report is filtered">
          <p>
            It holds only the findings that match <code>{filters.join(' ')}</code>. There may be others.
          </p>
        </Part>
      )}
      {unread.length > 0 && (
        <Part title="Not read, so not checked">
          <Sentences texts={chunk(unread, SCANNED_SOURCES.length).map((names) => `${upperFirst(names.join('; '))}.`)} />
        </Part>
      )}
      {skippedRules.length > 0 && (
        <Part title="Rules that did not run">
          <Sentences texts={skippedRules} />
        </Part>
      )}
    </div>
  );
}

export const Notes = () =>
  report.notes.length > 0 && (
    <div class="notes">
      <Part title="Notes">
        <Sentences texts={report.notes} />
      </Part>
    </div>
  );
