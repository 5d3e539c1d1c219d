/** All that is unpacked from one user data. EC2 takes 16 KB, but that much gzip can hold 16 MB. */
export const MAX_UNPACKED_BYTES = 1024 * 1024;

/** Multiparts inside multiparts, and encoded blobs inside blobs. */
export const MAX_DEPTH = 5;

/** MIME parts, nested ones included. */
export const MAX_PARTS = 100;

/** Secrets listed for one user data, so that a digest stays small enough to store. */
export const MAX_SECRETS = 50;
