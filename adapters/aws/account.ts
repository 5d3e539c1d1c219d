import { LiveAccount as Account } from '../sources/account';
import type { Named } from '../sources/source';

/** For the callers that have yet to move to adapters/sources/account.ts. */
export class LiveAccount extends Account {
  get templates() {
    return { readOne: (reference: Named) => this.readTemplate(reference), templates: this.inventory().templates };
  }
}
