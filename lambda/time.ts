/** Times are milliseconds since the epoch everywhere but in output, where they are ISO text. */
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const iso = (time: number): string => new Date(time).toISOString().replace('.000Z', 'Z');
