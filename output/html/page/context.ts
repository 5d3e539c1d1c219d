import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Navigate } from './address';

interface Page {
  isPrinting: boolean;
  navigate: Navigate;
}

export const PageContext = createContext<Page | undefined>(undefined);

export const usePage = (): Page => useContext(PageContext) as Page;
