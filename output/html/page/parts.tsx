/** Small pieces that the summary and the findings share. */
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { SEVERITIES, type Severity } from '../../../core/model/finding';
import { formatNumber } from '../../../core/util/text';
import { type Address, toFragment } from './address';
import { usePage } from './context';

export const WORST_FIRST = SEVERITIES.toReversed();

export const Badge = ({ severity }: { severity: Severity }) => <span class={`badge ${severity}`}>{severity}</span>;

/** Text in which backticks mark code, also code that was cut short. Any other lone backtick stays as it is. */
export const Prose = ({ text }: { text: string }) => (
  <>{text.split(/`([^`]+)(?:`|(?=…$))/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>
);

/** A link within this page. */
export function PageLink({ to, children }: { to: Address; children: ComponentChildren }) {
  const { navigate } = usePage();
  function follow(event: MouseEvent) {
    const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (wantsNewTab) return;
    event.preventDefault();
    navigate(to, 'link');
  }
  return (
    <a href={toFragment(to)} onClick={follow}>
      {children}
    </a>
  );
}

interface FoldedProps<T> {
  items: T[];
  /** How many are in view at first. */
  shown: number;
  /** How many are printed. */
  printed?: number;
  /** The words on the fold, for the number of items in it. */
  label?: (folded: number) => string;
  children: (item: T) => ComponentChildren;
}

/** A list whose tail is folded away. Paper has no folds, so it gets the tail too, up to a limit that it states. */
export function FoldedList<T>({
  items,
  shown,
  printed = 20,
  label = (folded) => `${formatNumber(folded)} more`,
  children,
}: FoldedProps<T>) {
  const { isPrinting } = usePage();
  const [isOpen, setOpen] = useState(false);
  const cut = isPrinting ? printed : shown;
  const folded = items.length - cut;
  const rows = (some: T[]) =>
    some.length > 0 && (
      <ul>
        {some.map((item, index) => (
          <li key={index}>{children(item)}</li>
        ))}
      </ul>
    );
  return (
    <>
      {rows(items.slice(0, cut))}
      {folded > 0 && isPrinting && <p class="quiet">Not printed: {formatNumber(folded)} more.</p>}
      {folded > 0 && !isPrinting && (
        <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>{label(folded)}</summary>
          {isOpen && rows(items.slice(cut))}
        </details>
      )}
    </>
  );
}
