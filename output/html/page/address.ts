/** What the page shows is kept in the address's fragment, so that it can be reloaded, shared and gone back to. */
import { useCallback, useLayoutEffect, useState } from 'preact/hooks';
import { FILTER_NAMES, type Filter } from './filter';

export interface Address {
  filter: Filter;
  /** Counted from 1. An open resource decides the page instead. */
  page?: number;
  /** The key of the open resource. */
  resource?: string;
}

export function toFragment({ filter, page = 1, resource }: Address): string {
  const parameters = new URLSearchParams();
  for (const name of FILTER_NAMES) if (filter[name]) parameters.set(name, filter[name]);
  if (resource) parameters.set('resource', resource);
  else if (page > 1) parameters.set('page', String(page));
  return `#${parameters.toString().replaceAll('%2F', '/')}`;
}

function fromFragment(fragment: string): Address {
  const parameters = new URLSearchParams(fragment.slice(1));
  return {
    filter: Object.fromEntries(FILTER_NAMES.map((name) => [name, parameters.get(name) ?? ''])),
    page: Math.max(Number.parseInt(parameters.get('page') ?? '', 10) || 1, 1),
    resource: parameters.get('resource') ?? undefined,
  };
}

/**
 * What the reader did. Following a link scrolls to its target. Each action is a step for the Back button, except that
 * typing or unfolding several times in a row is one step.
 */
export type Action = 'link' | 'menu' | 'type' | 'unfold';
export type Navigate = (address: Address, action: Action) => void;

/** Whoever follows an address to a part of the list should see that part, and not the summary above it. */
const readLocation = () => ({ address: fromFragment(location.hash), shouldScroll: location.hash !== '' });

export function useAddress(): { address: Address; shouldScroll: boolean; navigate: Navigate } {
  const [state, setState] = useState(readLocation);
  useLayoutEffect(() => {
    const follow = () => setState(readLocation());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const navigate = useCallback<Navigate>((address, action) => {
    setState({ address, shouldScroll: action === 'link' });
    const fragment = toFragment(address);
    if (fragment === (location.hash || '#')) return;
    const isSameStep = (action === 'type' || action === 'unfold') && history.state === action;
    history[isSameStep ? 'replaceState' : 'pushState'](action, '', fragment);
  }, []);
  return { ...state, navigate };
}
