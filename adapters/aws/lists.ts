import { NOT_GIVEN, type Reread, type SourceRead } from '../../core/model/read';
import { SOURCES } from '../../core/model/sources';
import type { Context } from '../../core/usage/context';
import { distinctItems, listSource, mapLists } from '../sources';
import type { Listing, ListName, Lists } from '../sources/source';
import type { Scan } from './scan';

/** Reads the sources of adapters/sources/ from AWS, and holds what they gave. */
export class ListReader {
  private readonly listings = new Map<string, Listing<unknown>>();

  constructor(private readonly scan: Scan) {}

  get lists(): Lists {
    return mapLists((name) => this.listings.get(name)?.items ?? []);
  }

  extent(source: string): SourceRead {
    return this.listings.get(source)?.read ?? NOT_GIVEN;
  }

  async read(source: ListName, context: () => Context, afresh?: Reread[]): Promise<void> {
    const { scan } = this;
    if (scan.skips(source)) return;
    const { record, read } = listSource(source);
    const listing = await read({
      source,
      scan,
      context,
      afresh,
      before: this.listings.get(source),
      parse: (records = []) => records.map((one) => record.parse(one)).filter((item) => item !== undefined),
      attempt: (work) => scan.gaps.attempt({ source, action: SOURCES[source].actions[0] }, work),
    });
    this.listings.set(source, { ...listing, items: distinctItems(source, listing.items) });
  }
}
