import type { FormatOptions } from './print-report';
import { isFile, say } from './terminal';

/** For notes that the person at the terminal must see. Only a table that is printed there shows them already. */
export function warnUnlessShown(notes: string[], { format, output }: FormatOptions): void {
  if (format !== 'table' || isFile(output)) for (const note of notes) say(`Warning: ${note}`);
}
