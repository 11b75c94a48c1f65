import { allocate, copyBytes, keep, Span } from "@coppice/base";
import { headOf } from "./compare.js";
import {
  GARBAGE_BYTES_OFFSET,
  HEAD_BYTES,
  HEAP_START_OFFSET,
  HEIGHT_OFFSET,
  NEXT_SLOT_OFFSET,
  OVERFLOW_FLAG,
  PAGE_BYTES,
  PREFIX_BYTES_OFFSET,
  SLOT_BYTES,
  SLOT_CELL_OFFSET,
  SLOT_COUNT_OFFSET,
  SLOT_SUFFIX_BYTES_OFFSET,
  tailBytesOf,
  VALUE_INFO_BYTES,
} from "./layout.js";
import type { Page } from "./page.js";
import { comparePrefix } from "./search.js";

/** Empties the page. It zeroes too, so that deleted bytes do not travel to the file in a reused frame. */
export function format(page: Page, height: number, prefixBytes = 0): void {
  page.shadow?.materialize();
  page.memory.bytes.fill(0, page.start + HEIGHT_OFFSET, page.start + PAGE_BYTES);
  page.view.setUint8(page.start + HEIGHT_OFFSET, height);
  page.setField(HEAP_START_OFFSET, PAGE_BYTES);
  page.setField(PREFIX_BYTES_OFFSET, prefixBytes);
  page.readHeader();
}

/** Inserts an entry, unless the page would have to be rebuilt for it. `flag` is `OVERFLOW_FLAG` or 0. */
export function tryInsert(page: Page, slot: number, key: Span, value: Span, flag: number): boolean {
  if (comparePrefix(page, key) !== 0) return false;
  const suffixAt = key.start + page.prefixBytes;
  const valueBytes = value.end - value.start;
  if (SLOT_BYTES + tailBytesOf(key.end - suffixAt) + VALUE_INFO_BYTES + valueBytes > page.gapBytes)
    return false;

  page.totals = undefined;
  const slotAt = page.slotAt(slot);
  const slotsEnd = page.slotAt(page.slotCount);
  if (slotAt < slotsEnd) {
    page.shadow?.beforeShift(slotAt, slotsEnd - slotAt);
    page.memory.bytes.copyWithin(slotAt + SLOT_BYTES, slotAt, slotsEnd);
  }
  const valueAt = addCell(page, slotAt, key, suffixAt, key.end - suffixAt, valueBytes | flag);
  copyBytes(value, value.start, page.memory, valueAt, valueBytes);
  page.setField(NEXT_SLOT_OFFSET, slot + 1);
  return true;
}

/** Fills the vacant slot at `slotAt`, gives it a cell, and returns where the caller must put the value. */
export function addCell(
  page: Page,
  slotAt: number,
  key: Span,
  suffixAt: number,
  suffixBytes: number,
  valueInfo: number,
): number {
  const tailBytes = tailBytesOf(suffixBytes);
  const cellOffset =
    page.field(HEAP_START_OFFSET) - tailBytes - VALUE_INFO_BYTES - (valueInfo & ~OVERFLOW_FLAG);
  page.setField(HEAP_START_OFFSET, cellOffset);
  page.setField(SLOT_COUNT_OFFSET, page.slotCount + 1);

  page.view.setInt32(slotAt, headOf(key.view, suffixAt, suffixBytes));
  page.view.setUint16(slotAt + SLOT_CELL_OFFSET, cellOffset, true);
  page.view.setUint16(slotAt + SLOT_SUFFIX_BYTES_OFFSET, suffixBytes, true);
  copyBytes(key, suffixAt + HEAD_BYTES, page.memory, page.start + cellOffset, tailBytes);
  const valueAt = page.start + cellOffset + tailBytes + VALUE_INFO_BYTES;
  page.setValueInfo(valueAt, valueInfo);
  return valueAt;
}

/** Replaces a value with one of the same length. */
export function overwriteValue(page: Page, valueAt: number, value: Span): void {
  const valueBytes = value.end - value.start;
  page.shadow?.beforeOverwrite(valueAt, valueBytes);
  copyBytes(value, value.start, page.memory, valueAt, valueBytes);
}

/** Removes `count` entries. Their cells become garbage until the page is rebuilt. */
export function removeCells(page: Page, firstSlot: number, count: number): void {
  page.totals = undefined;
  const endSlot = firstSlot + count;
  for (let slot = firstSlot; slot < endSlot; slot++) discardCell(page, slot);
  const slotsEnd = page.slotAt(page.slotCount);
  const firstAt = page.slotAt(firstSlot);
  page.shadow?.beforeOverwrite(firstAt, slotsEnd - firstAt);
  page.memory.bytes.copyWithin(firstAt, page.slotAt(endSlot), slotsEnd);
  page.setField(SLOT_COUNT_OFFSET, page.slotCount - count);
}

function discardCell(page: Page, slot: number): void {
  const cellAt = page.cellAt(page.slotAt(slot));
  const valueAt = page.valueAt(slot);
  const cellBytes = valueAt + (page.valueInfo(valueAt) & ~OVERFLOW_FLAG) - cellAt;
  const heapStart = page.field(HEAP_START_OFFSET);
  // The newest cell is given back at once, so an entry that keeps growing leaves no garbage.
  if (cellAt === page.start + heapStart) {
    page.shadow?.beforeOverwrite(cellAt, cellBytes);
    page.setField(HEAP_START_OFFSET, heapStart + cellBytes);
  } else page.setField(GARBAGE_BYTES_OFFSET, page.field(GARBAGE_BYTES_OFFSET) + cellBytes);
}

/** A copy of the slot's whole key. */
export function keyOf(page: Page, slot: number): Span {
  const key = allocate(page.keyBytes(slot) + HEAD_BYTES);
  key.end = page.copyKey(slot, key, key.start);
  return key;
}

/** A copy of the value as the cell holds it: for a long one, its list of pages. It outlives the cell. */
export function copyStoredValue(page: Page, slot: number): Span {
  const valueAt = page.valueAt(slot);
  const valueEnd = valueAt + (page.valueInfo(valueAt) & ~OVERFLOW_FLAG);
  return keep(new Span(page.memory.bytes, page.view, valueAt, valueEnd));
}
