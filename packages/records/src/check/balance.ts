import { ByteWriter, hashSpan, type Span } from "@coppice/base";
import type { EntrySink, RecordEntries } from "../indexing/index-kind.js";
import type { Row } from "../keys/row.js";
import type { KeySpace } from "../space/key-space.js";
import { Pace, type Steps } from "./steps.js";

/**
 * Compares an index with its records in any order and in constant memory: it adds up a hash of each entry
 * that the records give, and takes away that of each entry stored. Like a page's checksum, it lets one
 * fault in 2^32 through.
 */
export class Balance implements EntrySink {
  private count = 0;
  private sum = 0;
  private isUpset = false;

  constructor(private readonly entries: RecordEntries) {}

  get isEven(): boolean {
    return this.count === 0 && this.sum === 0 && !this.isUpset;
  }

  addRecord(primaryKey: Span, row: Row): void {
    try {
      this.entries.list(this, primaryKey, row);
    } catch {
      // The rebuild that follows meets the same error, and reports it under the index's name.
      this.isUpset = true;
    }
  }

  put(key: Span, value: Span): void {
    this.count++;
    this.sum = (this.sum + hashEntry(key, value)) | 0;
  }

  *subtract(space: KeySpace): Steps {
    const { entries } = this;
    const previous = new ByteWriter();
    const pace = new Pace();
    for (const scan = space.scan(); scan.next(); ) {
      const { key } = scan;
      const value = scan.value();
      this.count--;
      this.sum = (this.sum - hashEntry(key, value)) | 0;
      if (entries.clash !== undefined) {
        this.isUpset ||= previous.length > 0 && entries.clash(previous, key);
        previous.reset().span(key);
      }
      if (pace.isDue(value.length)) yield undefined;
    }
  }
}

/** A product, so that two entries that swapped values do not add up to the same. */
function hashEntry(key: Span, value: Span): number {
  const hash = hashSpan(key);
  return value.length === 0 ? hash : hash + Math.imul(hash | 1, hashSpan(value));
}
