import type { Path } from '../../core/changes/model';
import { at } from './values';

/** The line of each key in the objects of a parsed file. */
export class KeyLines {
  constructor(private readonly objects: Map<unknown, { keys?: Map<string, number> }>) {}

  /** The line of the path's last key, else of the nearest key above it that the file has. */
  lineAt(start: unknown, path: Path): number | undefined {
    let [value, line]: [unknown, number | undefined] = [start, undefined];
    for (const step of path) {
      line = this.objects.get(value)?.keys?.get(String(step)) ?? line;
      value = at(value, step);
    }
    return line;
  }

  /** The line of an object's first key. */
  firstLine(value: unknown): number | undefined {
    return this.objects.get(value)?.keys?.values().next().value;
  }

  /** The lines within one value, so that the rest of the file can be let go. */
  within(top: unknown): KeyLines {
    const kept: KeyLines['objects'] = new Map();
    const keep = (value: unknown): void => {
      const known = typeof value === 'object' && value && !kept.has(value) && this.objects.get(value);
      if (!known) return;
      kept.set(value, known);
      for (const part of Object.values(value)) keep(part);
    };
    keep(top);
    return new KeyLines(kept);
  }
}
