import { useMemo } from 'preact/hooks';
import type { PageData } from '../data';
import { toFragment, useAddress } from './address';
import { PageContext } from './context';
import { findingsIn, select } from './filter';
import { FindingList } from './list';
import { searcher } from './search';
import { pressedTile, Summary } from './summary';

function prepare({ asOf, accountNames, groups: all }: PageData) {
  const accountLabel = (id: string) => (Object.hasOwn(accountNames, id) ? `${accountNames[id]} (${id})` : id);
  const labels = { asOf: Date.parse(asOf), accountLabel };
  const groups = select(all, () => true);
  return { labels, groups, findings: findingsIn(groups), search: searcher(labels) };
}

export function App({ data, isPrinting }: { data: PageData; isPrinting: boolean }) {
  const { address, shouldScroll, navigate } = useAddress();
  const { labels, groups, findings, search } = useMemo(() => prepare(data), [data]);
  const page = useMemo(() => ({ ...labels, isPrinting, navigate }), [labels, isPrinting, navigate]);
  const pressed = pressedTile(address.filter);
  // Preact skips an element that it has already drawn, so a keystroke does not redraw the summary of 200 accounts.
  const summary = useMemo(
    () => <Summary {...{ data, groups, findings, pressed }} />,
    [data, groups, findings, pressed],
  );
  const asksForSomething = toFragment(address) !== '#';
  return (
    <PageContext.Provider value={page}>
      <main>
        {summary}
        {(findings.length > 0 || asksForSomething) && (
          <FindingList {...{ data, groups, findings, search, address, shouldScroll }} />
        )}
      </main>
    </PageContext.Provider>
  );
}
