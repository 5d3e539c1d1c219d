import { render } from 'preact';
import { useMemo } from 'preact/hooks';
import { toFragment, useAddress } from './address';
import { PageContext } from './context';
import { FindingList } from './list';
import { allFindings } from './report';
import { pressedTile, Summary } from './summary';
import { isolateAllText } from './text';

function App({ isPrinting }: { isPrinting: boolean }) {
  const { address, shouldScroll, navigate } = useAddress();
  const page = useMemo(() => ({ isPrinting, navigate }), [isPrinting, navigate]);
  const pressed = pressedTile(address.filter);
  // Preact skips an element that it has already drawn, so a keystroke does not redraw the summary of 200 accounts.
  const summary = useMemo(() => <Summary pressed={pressed} />, [pressed]);
  const asksForSomething = toFragment(address) !== '#';
  return (
    <PageContext.Provider value={page}>
      <main>
        {summary}
        {(allFindings.length > 0 || asksForSomething) && <FindingList address={address} shouldScroll={shouldScroll} />}
      </main>
    </PageContext.Provider>
  );
}

const root = document.getElementById('page') as HTMLElement;

/** `render` is synchronous, which printing needs: the browser lays out its pages as soon as the event returns. */
const show = (isPrinting: boolean) => render(<App isPrinting={isPrinting} />, root);

isolateAllText();
addEventListener('beforeprint', () => show(true));
addEventListener('afterprint', () => show(false));
show(false);
