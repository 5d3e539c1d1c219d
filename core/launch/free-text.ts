import type { LaunchData } from '../model/version';
import { maskForComparing } from '../secrets/mask';
import { hashBytes } from '../util/hash';

/** Free text, in which people sometimes put a secret: tag values and interface descriptions. */
const FREE_TEXT = new Set(['Value', 'Description']);

const rewrite = (data: LaunchData, freeText: (text: string) => string): LaunchData =>
  JSON.parse(JSON.stringify(data), (name, value: unknown) => {
    if (typeof value !== 'string' || value === '') return value;
    return FREE_TEXT.has(name) ? freeText(value) : maskForComparing(value);
  });

/** A copy of the data that is safe to store: free text is hashed, and a credential in any other field is masked. */
export const hashFreeText = (data: LaunchData): LaunchData => rewrite(data, hashBytes);

/** The same for data whose free text has been hashed already. */
export const maskLaunchData = (data: LaunchData): LaunchData => rewrite(data, (hash) => hash);
