import { copyBytes, type Span } from "@coppice/base";
import {
  GARBAGE_BYTES_OFFSET,
  HEAD_BYTES,
  HEADER_BYTES,
  HEAP_START_OFFSET,
  HEIGHT_OFFSET,
  LEAF_HEIGHT,
  NEXT_SLOT_OFFSET,
  OVERFLOW_FLAG,
  PAGE_BYTES,
  PREFIX_BYTES_OFFSET,
  SLOT_BYTES,
  SLOT_CELL_OFFSET,
  SLOT_COUNT_OFFSET,
  SLOT_SUFFIX_BYTES_OFFSET,
  STAMP_OFFSET,
  tailBytesOf,
  VALUE_INFO_BYTES,
} from "./layout.js";
import type { Shadow } from "./shadow.js";

/** No page has this number: the file starts with its superblocks. */
export const NO_PAGE = 0;
/** The epoch of a page that may not change in place. */
export const FROZEN = -1;

export const CACHE_LINE_BYTES = 64;

/**
 * A frame of the cache's arena, and the page that it holds now. Names that end in `At` are offsets into
 * `view`, which covers many frames.
 */
export class Page {
  readonly view: DataView;
  number = NO_PAGE;
  height = LEAF_HEIGHT;
  /** Kept beside the bytes, as `height` is, because every access to a slot starts from it. */
  slotsAt = 0;
  /** Set only while this is known to be a leaf of the published tree. */
  isPublished = false;
  /** The page may change in place while the store is in this epoch. */
  epoch = FROZEN;
  /** Whether the file lacks these bytes. */
  dirty = false;
  /** Whether it was used since the eviction clock last passed. */
  recent = false;
  /** Keeps the compiler from dropping the loads of `prefetch`. */
  prefetched = 0;
  /** A branch's running totals of entries, by slot. They are made on demand, and any change discards them. */
  totals: number[] | undefined = undefined;
  /** The previous version, if it depends on this frame. It must hear of every change to bytes in use. */
  shadow: Shadow | undefined = undefined;

  constructor(
    readonly frame: number,
    readonly memory: Span,
    readonly start: number,
  ) {
    this.view = memory.view;
  }

  /** This frame's bytes alone, for whole-page copies and I/O. Keeping it would double the frame's size. */
  get image(): Uint8Array {
    return this.memory.bytes.subarray(this.start, this.start + PAGE_BYTES);
  }

  get stamp(): number {
    return this.view.getFloat64(this.start + STAMP_OFFSET, true);
  }

  get slotCount(): number {
    return this.field(SLOT_COUNT_OFFSET);
  }

  get prefixBytes(): number {
    return this.slotsAt - this.start - HEADER_BYTES;
  }

  /** Where an insert would continue an ascending run. */
  get nextSlot(): number {
    return this.field(NEXT_SLOT_OFFSET);
  }

  /** The room between the slots and the cells. */
  get gapBytes(): number {
    return this.start + this.field(HEAP_START_OFFSET) - this.slotAt(this.slotCount);
  }

  get usedBytes(): number {
    return PAGE_BYTES - this.gapBytes - this.field(GARBAGE_BYTES_OFFSET);
  }

  /** Call when the frame has been given another header. */
  readHeader(): void {
    this.totals = undefined;
    this.height = this.view.getUint8(this.start + HEIGHT_OFFSET);
    this.slotsAt = this.start + HEADER_BYTES + this.field(PREFIX_BYTES_OFFSET);
  }

  copyFrom(source: Page): this {
    this.image.set(source.image);
    this.readHeader();
    return this;
  }

  field(offset: number): number {
    return this.view.getUint16(this.start + offset, true);
  }

  setField(offset: number, value: number): void {
    this.view.setUint16(this.start + offset, value, true);
  }

  /**
   * Reads a byte of each cache line in a stretch of the page. JavaScript has no prefetch, but these loads
   * depend on nothing, so their misses overlap, where those of a search or a scan would come one by one.
   */
  prefetch(startAt: number, endAt: number): void {
    let sum = 0;
    for (let at = startAt; at < endAt; at += CACHE_LINE_BYTES) sum |= this.view.getUint8(at);
    this.prefetched = sum;
  }

  slotAt(slot: number): number {
    return this.slotsAt + slot * SLOT_BYTES;
  }

  suffixBytes(slotAt: number): number {
    return this.view.getUint16(slotAt + SLOT_SUFFIX_BYTES_OFFSET, true);
  }

  cellAt(slotAt: number): number {
    return this.start + this.view.getUint16(slotAt + SLOT_CELL_OFFSET, true);
  }

  valueAt(slot: number): number {
    const slotAt = this.slotAt(slot);
    return this.cellAt(slotAt) + tailBytesOf(this.suffixBytes(slotAt)) + VALUE_INFO_BYTES;
  }

  /** The value's length and its `OVERFLOW_FLAG`. */
  valueInfo(valueAt: number): number {
    return this.view.getUint16(valueAt - VALUE_INFO_BYTES, true);
  }

  setValueInfo(valueAt: number, info: number): void {
    this.view.setUint16(valueAt - VALUE_INFO_BYTES, info, true);
  }

  overflows(slot: number): boolean {
    return this.valueInfo(this.valueAt(slot)) >= OVERFLOW_FLAG;
  }

  keyBytes(slot: number): number {
    return this.prefixBytes + this.suffixBytes(this.slotAt(slot));
  }

  /** Writes the slot's key at `targetAt` and returns where it ends. It may spoil `HEAD_BYTES` after that. */
  copyKey(slot: number, target: Span, targetAt: number): number {
    copyBytes(this.memory, this.start + HEADER_BYTES, target, targetAt, this.prefixBytes);
    return this.copySuffix(slot, target, targetAt + this.prefixBytes);
  }

  /** As `copyKey`, for a target that has the prefix already. */
  copySuffix(slot: number, target: Span, targetAt: number): number {
    const slotAt = this.slotAt(slot);
    const suffixBytes = this.suffixBytes(slotAt);
    target.view.setInt32(targetAt, this.view.getInt32(slotAt, true), true);
    copyBytes(this.memory, this.cellAt(slotAt), target, targetAt + HEAD_BYTES, tailBytesOf(suffixBytes));
    return targetAt + suffixBytes;
  }
}
