/** The view lives in the address's fragment, so that it can be reloaded, shared and gone back to. */
import { useCallback, useLayoutEffect, useState } from 'preact/hooks';
import { FACET_NAMES, type Filter } from './filter';

export interface View {
  filter: Filter;
  /** Counted from 1. An open resource decides the page instead. */
  page?: number;
  /** The key of the open resource. */
  resource?: string;
}

const CRITERIA = [...FACET_NAMES, 'search'] as const;

export function toFragment({ filter, page = 1, resource }: View): string {
  const parameters = new URLSearchParams();
  for (const name of CRITERIA) if (filter[name]) parameters.set(name, filter[name]);
  if (resource) parameters.set('resource', resource);
  else if (page > 1) parameters.set('page', String(page));
  return `#${parameters.toString().replaceAll('%2F', '/')}`;
}

function fromFragment(fragment: string): View {
  const parameters = new URLSearchParams(fragment.slice(1));
  return {
    filter: Object.fromEntries(CRITERIA.map((name) => [name, parameters.get(name) ?? ''])),
    page: Math.max(Number.parseInt(parameters.get('page') ?? '', 10) || 1, 1),
    resource: parameters.get('resource') ?? undefined,
  };
}

/**
 * `jump` scrolls to the new view and `stay` does not; the Back button undoes either. `amend` rewrites the present
 * address, so that typing a word is not a step back for each letter.
 */
export type Move = 'jump' | 'stay' | 'amend';
export type Navigate = (view: View, move: Move) => void;

/** Whoever follows an address to a part of the list should see that part, and not the summary above it. */
const arrival = () => ({ view: fromFragment(location.hash), jumps: location.hash !== '' });

export function useAddress(): { view: View; jumps: boolean; navigate: Navigate } {
  const [state, setState] = useState(arrival);
  useLayoutEffect(() => {
    const follow = () => setState(arrival());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const navigate = useCallback<Navigate>((view, move) => {
    setState({ view, jumps: move === 'jump' });
    const fragment = toFragment(view);
    const isSameStep = move === 'amend' || fragment === (location.hash || '#');
    history[isSameStep ? 'replaceState' : 'pushState'](null, '', fragment);
  }, []);
  return { ...state, navigate };
}
