import { ByteWriter, copyBytes, corrupt, type Span } from "@coppice/base";
import { addCell, format } from "./cells.js";
import { compareBytes } from "./compare.js";
import {
  ENTRY_OVERHEAD_BYTES,
  HEAD_BYTES,
  HEADER_BYTES,
  LEAF_HEIGHT,
  NEXT_SLOT_OFFSET,
  OVERFLOW_FLAG,
  PAGE_BYTES,
  SLOT_BYTES,
  tailBytesOf,
} from "./layout.js";
import type { Page } from "./page.js";

/** No cut leaves two parts that both fit. */
export const NO_CUT = -1;

const MAX_ENTRIES = 2 * Math.ceil(PAGE_BYTES / ENTRY_OVERHEAD_BYTES);

/**
 * The entries of one page or two neighbours, copied out with whole keys, to be dealt into pages again.
 * Tidying, splitting, sharing and merging are all this, for leaves and branches alike.
 */
export class Run {
  length = 0;
  private height = LEAF_HEIGHT;
  /** The index of the entry that `insert` added. */
  private inserted = -1;
  private readonly buffer = new ByteWriter();
  private readonly keyAt = new Int32Array(MAX_ENTRIES);
  private readonly keyBytes = new Int32Array(MAX_ENTRIES);
  private readonly valueAt = new Int32Array(MAX_ENTRIES);
  private readonly valueInfo = new Int32Array(MAX_ENTRIES);

  /** Starts again, with the entries of `page` from `firstSlot` on. */
  open(page: Page, firstSlot = 0): this {
    this.length = 0;
    this.height = page.height;
    this.inserted = -1;
    this.buffer.reset();
    this.append(page, firstSlot);
    return this;
  }

  /** Adds the entries of the next page, which is the child of `parent` at `slot`. */
  extend(page: Page, parent: Page, slot: number): this {
    const first = this.length;
    this.append(page, 0);
    if (this.height !== LEAF_HEIGHT) this.takeKey(first, parent, slot);
    // Each page was verified alone. Prefixes are taken from a run's ends, so the seam must be in order too.
    for (let i = Math.max(first, this.firstKeyed(0) + 1); i <= first + 1 && i < this.length; i++) {
      if (!this.isBelow(i - 1, i))
        throw corrupt(`page ${page.number} and its neighbour have keys out of order`);
    }
    return this;
  }

  insert(index: number, key: Span, value: Span, flag: number): this {
    const shift = (column: Int32Array, entry: number) => {
      column.copyWithin(index + 1, index, this.length)[index] = entry;
    };
    shift(this.keyAt, this.buffer.end);
    shift(this.keyBytes, key.length);
    shift(this.valueAt, this.buffer.span(key).end);
    shift(this.valueInfo, value.length | flag);
    this.buffer.span(value);
    this.length++;
    this.inserted = index;
    return this;
  }

  /** The size of a page that held the entries `from` up to `to`. */
  pageBytes(from: number, to: number): number {
    const prefixBytes = this.prefixBytes(from, to);
    const firstKeyed = this.firstKeyed(from);
    let bytes = HEADER_BYTES + prefixBytes;
    for (let i = from; i < to; i++)
      bytes += this.entryBytes(i, i < firstKeyed ? 0 : this.keyBytes[i]! - prefixBytes);
    return bytes;
  }

  /** The cut that leaves about as many bytes on each side. */
  middle(): number {
    const prefixBytes = this.prefixBytes(0, this.length);
    let low = 0;
    let high = this.length;
    for (let excessBytes = 0; low < high; ) {
      if (excessBytes <= 0) excessBytes += this.entryBytes(low, this.keyBytes[low++]! - prefixBytes);
      else excessBytes -= this.entryBytes(--high, this.keyBytes[high]! - prefixBytes);
    }
    return low;
  }

  /** The cut nearest to `wanted` that leaves two pages, or `NO_CUT`. */
  cutNear(wanted: number): number {
    let cut = Math.max(1, Math.min(wanted, this.length - 1));
    while (this.pageBytes(0, cut) > PAGE_BYTES) cut--;
    if (this.pageBytes(cut, this.length) <= PAGE_BYTES) return cut;
    while (this.pageBytes(cut, this.length) > PAGE_BYTES) cut++;
    return this.pageBytes(0, cut) <= PAGE_BYTES ? cut : NO_CUT;
  }

  /** The cut that leaves the first page fullest. It is `length` if one page holds everything. */
  fullestCut(): number {
    let low = 1;
    let high = this.length;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.pageBytes(0, middle) <= PAGE_BYTES) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Replaces what `page` holds with the entries `from` up to `to`. */
  write(page: Page, from: number, to: number): void {
    const { buffer } = this;
    const prefixBytes = this.prefixBytes(from, to);
    const firstKeyed = this.firstKeyed(from);
    format(page, this.height, prefixBytes);
    copyBytes(buffer, this.keyAt[firstKeyed]!, page.memory, page.start + HEADER_BYTES, prefixBytes);
    for (let i = from, slotAt = page.slotAt(0); i < to; i++, slotAt += SLOT_BYTES) {
      const suffixBytes = i < firstKeyed ? 0 : this.keyBytes[i]! - prefixBytes;
      const info = this.valueInfo[i]!;
      const valueAt = addCell(page, slotAt, buffer, this.keyAt[i]! + prefixBytes, suffixBytes, info);
      copyBytes(buffer, this.valueAt[i]!, page.memory, valueAt, info & ~OVERFLOW_FLAG);
    }
    if (this.inserted >= from && this.inserted < to)
      page.setField(NEXT_SLOT_OFFSET, this.inserted - from + 1);
  }

  /** The key that a parent needs for the page that starts at `cut`. Between leaves, the shortest. */
  separator(cut: number, target: ByteWriter): Span {
    this.key(cut, target);
    return this.height === LEAF_HEIGHT ? target.reset(this.sharedBytes(cut - 1, cut) + 1) : target;
  }

  key(index: number, target: ByteWriter): Span {
    return target.reset().span(this.buffer, this.keyAt[index]!, this.keyAt[index]! + this.keyBytes[index]!);
  }

  private append(page: Page, firstSlot: number): void {
    // One copy of the whole page brings every value along.
    const shift = this.buffer.end - page.start;
    this.buffer.array(page.image);
    for (let slot = firstSlot, count = page.slotCount; slot < count; slot++) {
      const index = this.length++;
      const valueAt = page.valueAt(slot);
      this.valueAt[index] = valueAt + shift;
      this.valueInfo[index] = page.valueInfo(valueAt);
      this.takeKey(index, page, slot);
    }
  }

  private takeKey(index: number, page: Page, slot: number): void {
    const { buffer } = this;
    const length = page.keyBytes(slot);
    buffer.reserve(length + HEAD_BYTES);
    page.copyKey(slot, buffer, buffer.end);
    this.keyAt[index] = buffer.end;
    this.keyBytes[index] = length;
    buffer.end += length;
  }

  private firstKeyed(from: number): number {
    return this.height === LEAF_HEIGHT ? from : from + 1;
  }

  private entryBytes(index: number, suffixBytes: number): number {
    return ENTRY_OVERHEAD_BYTES + tailBytesOf(suffixBytes) + (this.valueInfo[index]! & ~OVERFLOW_FLAG);
  }

  private prefixBytes(from: number, to: number): number {
    const first = this.firstKeyed(from);
    if (first >= to) return 0;
    // The heads are there anyway: a prefix that leaves even the longest key less than one only takes room.
    const sharedBytes = this.sharedBytes(first, to - 1);
    let longestBytes = 0;
    for (let i = first; i < to && longestBytes < sharedBytes + HEAD_BYTES; i++) {
      longestBytes = Math.max(longestBytes, this.keyBytes[i]!);
    }
    return Math.min(sharedBytes, tailBytesOf(longestBytes));
  }

  private isBelow(a: number, b: number): boolean {
    const { view } = this.buffer;
    const [aBytes, bBytes] = [this.keyBytes[a]!, this.keyBytes[b]!];
    const order = compareBytes(view, this.keyAt[a]!, view, this.keyAt[b]!, Math.min(aBytes, bBytes));
    return (order || aBytes - bBytes) < 0;
  }

  private sharedBytes(a: number, b: number): number {
    const { bytes } = this.buffer;
    const aAt = this.keyAt[a]!;
    const bAt = this.keyAt[b]!;
    const limit = Math.min(this.keyBytes[a]!, this.keyBytes[b]!);
    let length = 0;
    while (length < limit && bytes[aAt + length] === bytes[bAt + length]) length++;
    return length;
  }
}
