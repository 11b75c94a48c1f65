import { Slab } from "@coppice/base";
import type { Cursor, Reader } from "../engine.js";
import { type Bytes, keySpan } from "./bytes.js";
import { RangeIterator, type Source } from "./iterator.js";
import { boundsOf, type Range, ranksOf } from "./range.js";

export interface Entry {
  key: Uint8Array;
  value: Uint8Array;
}

/** Only results go here: whoever holds one can reach the whole slab through its `buffer`. */
const results = new Slab();

const keyAt = (cursor: Cursor): Uint8Array => results.copy(cursor.key);
const entryAt = (cursor: Cursor): Entry => ({ key: keyAt(cursor), value: results.copy(cursor.value()) });

/** The reads that a store, a snapshot and a transaction share. Results are copies, which the caller owns. */
export abstract class KvReader {
  /** The version that is being read. It rises with each commit that writes. */
  abstract get version(): bigint;

  get(key: Bytes): Uint8Array | undefined {
    const value = this.reader().find(keySpan(key));
    return value === undefined ? undefined : results.copy(value);
  }

  has(key: Bytes): boolean {
    return this.reader().has(keySpan(key));
  }

  /** The entries in a range, in byte order of their keys. */
  range(range?: Range): IterableIterator<Entry> {
    const bounds = boundsOf(range);
    return new RangeIterator(this.source(), bounds, entryAt);
  }

  /** The keys in a range. No value is read. */
  keys(range?: Range): IterableIterator<Uint8Array> {
    const bounds = boundsOf(range);
    return new RangeIterator(this.source(), bounds, keyAt);
  }

  /** How many keys are in a range, in O(log n). */
  count(range?: Range): number {
    const { first, end } = ranksOf(this.reader(), boundsOf(range));
    return end - first;
  }

  /** The state to read now. Throws if that is not allowed. */
  protected abstract reader(): Reader;

  /** What a new iterator reads. */
  protected abstract source(): Source;
}
