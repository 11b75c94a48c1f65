import type { Span } from "@coppice/base";
import { compareBytes, headOf, SIGN_BIT } from "./compare.js";
import { HEAD_BYTES, HEADER_BYTES, SLOT_BYTES } from "./layout.js";
import type { Page } from "./page.js";

/** The slot that holds `key`, or else the complement (`~`) of the slot where it would go. */
export function searchLeaf(leaf: Page, key: Span): number {
  return search(leaf, key, 0);
}

/** The slot of the child whose range holds `key`. */
export function searchBranch(branch: Page, key: Span): number {
  const slot = search(branch, key, 1);
  return slot >= 0 ? slot : ~slot - 1;
}

export function holdsKey(leaf: Page, slot: number, key: Span): boolean {
  const slotAt = leaf.slotAt(slot);
  const suffixAt = key.start + leaf.prefixBytes;
  const suffixBytes = key.end - suffixAt;
  return (
    slot < leaf.slotCount &&
    leaf.suffixBytes(slotAt) === suffixBytes &&
    leaf.view.getInt32(slotAt) === headOf(key.view, suffixAt, suffixBytes) &&
    compareTail(leaf, slotAt, key.view, suffixAt, suffixBytes) === 0 &&
    comparePrefix(leaf, key) === 0
  );
}

/** Zero if `key` starts with the page's prefix; otherwise which side of all the page's keys it is on. */
export function comparePrefix(page: Page, key: Span): number {
  const prefixBytes = page.prefixBytes;
  const length = Math.min(prefixBytes, key.end - key.start);
  return (
    compareBytes(key.view, key.start, page.view, page.start + HEADER_BYTES, length) || length - prefixBytes
  );
}

function search(page: Page, key: Span, firstSlot: number): number {
  let low = firstSlot;
  let high = page.slotCount;
  const side = comparePrefix(page, key);
  if (side !== 0) return side < 0 ? ~low : ~high;

  const view = page.view;
  const slotsAt = page.slotAt(0);
  const suffixAt = key.start + page.prefixBytes;
  const suffixBytes = key.end - suffixAt;
  const head = headOf(key.view, suffixAt, suffixBytes) ^ SIGN_BIT;
  while (low < high) {
    const middle = (low + high) >> 1;
    const slotAt = slotsAt + middle * SLOT_BYTES;
    const slotHead = view.getInt32(slotAt) ^ SIGN_BIT;
    if (head > slotHead) low = middle + 1;
    else if (head < slotHead) high = middle;
    else {
      const order = compareTail(page, slotAt, key.view, suffixAt, suffixBytes);
      if (order === 0) return middle;
      if (order > 0) low = middle + 1;
      else high = middle;
    }
  }
  return ~low;
}

/** Orders a suffix against a slot with the same head. */
export function compareTail(
  page: Page,
  slotAt: number,
  key: DataView,
  suffixAt: number,
  suffixBytes: number,
): number {
  const slotBytes = page.suffixBytes(slotAt);
  const length = Math.min(suffixBytes, slotBytes) - HEAD_BYTES;
  return (
    compareBytes(key, suffixAt + HEAD_BYTES, page.view, page.cellAt(slotAt), length) ||
    suffixBytes - slotBytes
  );
}
