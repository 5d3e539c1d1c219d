import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Bytes as text: in the encoding that a byte-order mark names, and otherwise in this one. */
export const decodeText = (bytes: Uint8Array, encoding: 'utf-8' | 'utf-16le' = 'utf-8'): string =>
  legacyHookDecode(bytes, encoding);
