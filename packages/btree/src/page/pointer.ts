import type { Span } from "@coppice/base";
import {
  LEAF_HEIGHT,
  OVERFLOW_FLAG,
  POINTER_BYTES,
  POINTER_COUNT_OFFSET,
  POINTER_STAMP_OFFSET,
  VALUE_INFO_BYTES,
} from "./layout.js";
import type { Page } from "./page.js";

/** Names one writing of one page: no other has had, or will have, both this number and this stamp. */
export interface PageId {
  readonly number: number;
  readonly stamp: number;
}

export function idOf(page: Page): PageId {
  return { number: page.number, stamp: page.stamp };
}

export function childId(branch: Page, slot: number): PageId {
  const stamp = branch.view.getFloat64(branch.valueAt(slot) + POINTER_STAMP_OFFSET, true);
  return { number: childNumber(branch, slot), stamp };
}

export function childNumber(branch: Page, slot: number): number {
  return branch.view.getUint32(branch.valueAt(slot), true);
}

/** How many entries are under the child. */
export function childCount(branch: Page, slot: number): number {
  return branch.view.getFloat64(branch.valueAt(slot) + POINTER_COUNT_OFFSET, true);
}

export function addToChildCount(branch: Page, slot: number, change: number): void {
  const countAt = pointerToChange(branch, slot) + POINTER_COUNT_OFFSET;
  branch.view.setFloat64(countAt, branch.view.getFloat64(countAt, true) + change, true);
}

export function entryCount(page: Page): number {
  return page.height === LEAF_HEIGHT ? page.slotCount : entriesBefore(page, page.slotCount);
}

/** How many entries are under the slots below `slot`. */
export function entriesBefore(branch: Page, slot: number): number {
  return totalsOf(branch)[slot]!;
}

/** The slot of the child that holds the entry with `rank` others before it, or else the nearest. */
export function slotOfRank(branch: Page, rank: number): number {
  const totals = totalsOf(branch);
  let low = 0;
  let high = branch.slotCount - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (totals[middle]! <= rank) low = middle;
    else high = middle - 1;
  }
  return low;
}

function totalsOf(branch: Page): number[] {
  if (branch.totals) return branch.totals;
  const { slotCount } = branch;
  const totals = new Array<number>(slotCount + 1);
  totals[0] = 0;
  for (let slot = 0; slot < slotCount; slot++) totals[slot + 1] = totals[slot]! + childCount(branch, slot);
  branch.totals = totals;
  return totals;
}

/** Points the slot at the next version of its child, whose count is the same. */
export function redirect(branch: Page, slot: number, child: Page): void {
  writeId(branch.view, pointerToChange(branch, slot), child);
}

/** Points the slot at a child whose entries have changed. */
export function relink(branch: Page, slot: number, child: Page): void {
  const valueAt = pointerToChange(branch, slot);
  branch.setValueInfo(valueAt, POINTER_BYTES | writePointer(branch.memory, valueAt, child));
}

/** Notes that some leaf under the child has a long value. */
export function flagOverflow(branch: Page, slot: number): void {
  branch.setValueInfo(pointerToChange(branch, slot), POINTER_BYTES | OVERFLOW_FLAG);
}

/** Writes a pointer to `child`, and returns the flag that belongs with it. */
export function writePointer({ view }: Span, at: number, child: Page): number {
  writeId(view, at, child);
  view.setFloat64(at + POINTER_COUNT_OFFSET, entryCount(child), true);
  for (let slot = child.slotCount - 1; slot >= 0; slot--) {
    if (child.overflows(slot)) return OVERFLOW_FLAG;
  }
  return 0;
}

function pointerToChange(branch: Page, slot: number): number {
  const valueAt = branch.valueAt(slot);
  branch.totals = undefined;
  branch.shadow?.beforeOverwrite(valueAt - VALUE_INFO_BYTES, VALUE_INFO_BYTES + POINTER_BYTES);
  return valueAt;
}

function writeId(view: DataView, at: number, child: Page): void {
  view.setUint32(at, child.number, true);
  view.setFloat64(at + POINTER_STAMP_OFFSET, child.stamp, true);
}
