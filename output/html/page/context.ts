import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Navigate } from './address';

/** What any part of the page may need. */
export interface Page {
  isPrinting: boolean;
  /** The report's time, which ages are counted up to. */
  asOf: number;
  /** An account's id, with its name where the organization gave one. */
  accountLabel: (account: string) => string;
  navigate: Navigate;
}

export const PageContext = createContext<Page | undefined>(undefined);

export const usePage = (): Page => useContext(PageContext) as Page;
