import { hashSpan, type Span } from "@coppice/base";
import { PAGE_BYTES } from "../page/layout.js";
import { CACHE_LINE_BYTES, type Page } from "../page/page.js";
import { holdsKey } from "../page/search.js";
import type { PageCache } from "../store/page-cache.js";

// A hint is one 32-bit word, and 0 is none:
//
// | frame (17 bits) | slot (9 bits) | tag, from the hash and never 0 (6 bits) |
//
// A byte in a second table says in which cache line of the page the entry's cell starts. With that, the
// processor waits for the cell and for its slot at once.
const TAG_BITS = 6;
const SLOT_BITS = 9;
const TAG_MASK = 2 ** TAG_BITS - 1;
const SLOT_MASK = 2 ** SLOT_BITS - 1;
const FRAME_SHIFT = TAG_BITS + SLOT_BITS;
const MAX_FRAMES = 2 ** (32 - FRAME_SHIFT);

/** A key may use any of this many neighbouring words, which share a cache line. */
const WAYS = 4;
const LIKELY_CELL_BYTES = 3 * CACHE_LINE_BYTES;
const HINTS_PER_FRAME = 64;
/** The most that hints take for each page of the cache, since the table's size is a power of two. */
export const HINT_BYTES_PER_FRAME = 2 * HINTS_PER_FRAME * (Int32Array.BYTES_PER_ELEMENT + 1);

/**
 * Where keys were last found in the published tree, by their hash. A hint saves the descent and the search,
 * and is never trusted: it counts only if its frame holds a published leaf with that key in that slot.
 */
export class Hints {
  /** The slot of the last hit. */
  slot = 0;
  private table = new Int32Array(WAYS);
  private cellLines = new Uint8Array(WAYS);
  private hash = 0;
  private nextWay = 0;

  constructor(private readonly cache: PageCache) {}

  get bytes(): number {
    return this.table.byteLength + this.cellLines.byteLength;
  }

  /** The leaf that holds `key`, if a hint leads there. */
  lookUp(key: Span): Page | undefined {
    this.hash = hashSpan(key);
    const { table, tag, bucket } = this;
    for (let index = bucket; index < bucket + WAYS; index++) {
      const hint = table[index]!;
      if ((hint & TAG_MASK) !== tag) continue;
      const leaf = this.cache.frames[hint >>> FRAME_SHIFT]!;
      const cellAt = leaf.start + this.cellLines[index]! * CACHE_LINE_BYTES;
      leaf.prefetch(cellAt, Math.min(cellAt + LIKELY_CELL_BYTES, leaf.start + PAGE_BYTES));
      this.slot = (hint >>> TAG_BITS) & SLOT_MASK;
      if (leaf.isPublished && holdsKey(leaf, this.slot, key)) return leaf;
    }
    return undefined;
  }

  /** Notes where the key of the last `lookUp` turned out to be. */
  remember(leaf: Page, slot: number): void {
    if (slot > SLOT_MASK || leaf.frame >= MAX_FRAMES) return;
    const wanted = Math.min(this.cache.frames.length, MAX_FRAMES) * HINTS_PER_FRAME;
    if (this.table.length < wanted) {
      this.table = new Int32Array(2 ** Math.ceil(Math.log2(wanted)));
      this.cellLines = new Uint8Array(this.table.length);
    }
    leaf.isPublished = true;
    const index = this.placeFor(this.tag);
    this.table[index] = (leaf.frame << FRAME_SHIFT) | (slot << TAG_BITS) | this.tag;
    this.cellLines[index] = (leaf.cellAt(leaf.slotAt(slot)) - leaf.start) / CACHE_LINE_BYTES;
  }

  private get tag(): number {
    return this.hash >>> (32 - TAG_BITS) || 1;
  }

  private get bucket(): number {
    return Math.imul(this.hash, WAYS) & (this.table.length - 1);
  }

  /** The word of a stale hint with this tag, or an empty one, or else each in turn. */
  private placeFor(tag: number): number {
    const { table, bucket } = this;
    for (let index = bucket; index < bucket + WAYS; index++) {
      if (table[index] === 0 || (table[index]! & TAG_MASK) === tag) return index;
    }
    this.nextWay = (this.nextWay + 1) % WAYS;
    return bucket + this.nextWay;
  }
}
