export interface Selection {
  since?: number;
  /** The newest this many. */
  limit?: number;
}

/** The most entries that are printed as text when no limit is given. */
export const PAGE = 50;

/** `omitted` counts the entries that come before the ones given. */
export function select<T extends { lastAt: string }>(all: T[], { since = 0, limit = all.length }: Selection) {
  const entries = all.filter(({ lastAt }) => Date.parse(lastAt) >= since).slice(-limit);
  return { omitted: all.length - entries.length, entries };
}
