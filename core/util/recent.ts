/** Remembers the latest results, and forgets them all when it is full, so that its memory stays bounded. */
export class Recent<T> {
  private readonly values = new Map<string, T>();

  constructor(private readonly limit = 1000) {}

  get(key: string, make: () => T): T {
    const known = this.values.get(key);
    if (known !== undefined) return known;
    const value = make();
    if (this.values.size >= this.limit) this.values.clear();
    this.values.set(key, value);
    return value;
  }
}
