const FIRST_CAPACITY = 1024;
const KEPT_CAPACITY = 2 ** 18;

/**
 * The token positions that one search collects, in memory that the next one reuses. Growing a new array
 * for each term would take a third of the time of a phrase.
 */
export class Positions {
  /** It is replaced as it grows, and an old one still holds what it did. */
  values = new Uint32Array(FIRST_CAPACITY);
  length = 0;

  clear(): void {
    this.length = 0;
    if (this.values.length > KEPT_CAPACITY) this.values = new Uint32Array(KEPT_CAPACITY);
  }

  push(position: number): void {
    if (this.length === this.values.length) this.grow();
    this.values[this.length++] = position;
  }

  private grow(): void {
    const values = new Uint32Array(2 * this.length);
    values.set(this.values);
    this.values = values;
  }
}
