import { useMemo } from 'preact/hooks';
import type { PageData } from '../data';
import { useAddress } from './address';
import type { Medium } from './charts/theme';
import { PageContext } from './context';
import { findingsIn, select } from './filter';
import { FindingList } from './list';
import { searcher } from './search';
import { Summary } from './summary';

function accountLabeller({ coverage = [] }: PageData): (account: string) => string {
  const names = new Map(coverage.flatMap(({ account, accountName }) => (accountName ? [[account, accountName]] : [])));
  return (account) => (names.has(account) ? `${names.get(account)} (${account})` : account);
}

function prepare(data: PageData) {
  const basis = { asOf: Date.parse(data.asOf), accountLabel: accountLabeller(data) };
  const groups = select(data.groups, () => true);
  return { basis, groups, findings: findingsIn(groups), search: searcher(basis) };
}

export function App({ data, medium }: { data: PageData; medium: Medium }) {
  const { view, jumps, navigate } = useAddress();
  const { basis, groups, findings, search } = useMemo(() => prepare(data), [data]);
  const page = useMemo(() => ({ ...basis, medium, navigate }), [basis, medium, navigate]);
  // The same element is not drawn again, which spares each keystroke the summary of 200 accounts.
  const summary = useMemo(() => <Summary data={data} groups={groups} findings={findings} />, [data, groups, findings]);
  return (
    <PageContext.Provider value={page}>
      <main>
        {summary}
        {findings.length > 0 && (
          <FindingList groups={groups} findings={findings} search={search} view={view} jumps={jumps} />
        )}
      </main>
    </PageContext.Provider>
  );
}
