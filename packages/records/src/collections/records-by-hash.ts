import type { AnyRecord } from "../proto/index.js";

/** A bucket's hashes and notes fill one cache line. */
const WAYS = 8;
const FIRST_SLOTS = 64;
const EMPTY_HASH = 0;

/**
 * Records by hash, each with a number that the owner keeps its notes under. A `Map` would do, but a hit
 * in a large one waits for main memory three times more. Hashes must not be zero.
 */
export class RecordsByHash {
  count = 0;
  /** For each slot, a hash and a note. */
  private cells = new Int32Array(2 * FIRST_SLOTS);
  private records = new Array<AnyRecord | undefined>(FIRST_SLOTS);

  get bytes(): number {
    return 2 * this.cells.byteLength;
  }

  /** The slot that holds `hash`, or -1. */
  find(hash: number): number {
    return this.search(hash, hash);
  }

  recordAt(slot: number): AnyRecord {
    return this.records[slot]!;
  }

  noteAt(slot: number): number {
    return this.cells[2 * slot + 1]!;
  }

  /** Adds a hash that is not there, unless its bucket is full. */
  add(hash: number, record: AnyRecord, note: number): boolean {
    if (2 * this.count >= this.records.length) this.grow();
    const slot = this.search(hash, EMPTY_HASH);
    if (slot < 0) return false;
    this.cells[2 * slot] = hash;
    this.cells[2 * slot + 1] = note;
    this.records[slot] = record;
    this.count++;
    return true;
  }

  remove(slot: number): void {
    this.cells[2 * slot] = EMPTY_HASH;
    this.records[slot] = undefined;
    this.count--;
  }

  private search(hash: number, wanted: number): number {
    const first = hash & (this.records.length - WAYS);
    for (let slot = first; slot < first + WAYS; slot++) if (this.cells[2 * slot] === wanted) return slot;
    return -1;
  }

  private grow(): void {
    const { cells, records } = this;
    this.cells = new Int32Array(2 * cells.length);
    this.records = new Array(2 * records.length);
    this.count = 0;
    for (let slot = 0; slot < records.length; slot++) {
      if (cells[2 * slot] !== EMPTY_HASH) this.add(cells[2 * slot]!, records[slot]!, cells[2 * slot + 1]!);
    }
  }
}
