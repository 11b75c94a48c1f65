import type { Span } from "@coppice/base";
import { compareBytes, headOf, SIGN_BIT } from "./compare.js";
import { HEAD_BYTES, HEADER_BYTES, SLOT_BYTES } from "./layout.js";
import type { Page } from "./page.js";

/** Two probes beside the last result settle the same place or the next one. */
const GUESSES = 2;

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

/** Bisects; but while searches of a page keep ending side by side, it starts where the last one did. */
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
  for (let guesses = page.isFollowed ? GUESSES : 0; low < high; guesses--) {
    const middle = guesses > 0 ? Math.max(low, Math.min(page.lastSlot, high - 1)) : (low + high) >> 1;
    const slotAt = slotsAt + middle * SLOT_BYTES;
    const slotHead = view.getInt32(slotAt) ^ SIGN_BIT;
    if (head > slotHead) low = middle + 1;
    else if (head < slotHead) high = middle;
    else {
      const order = compareTail(page, slotAt, key.view, suffixAt, suffixBytes);
      if (order === 0) return page.noteSearch(middle);
      if (order > 0) low = middle + 1;
      else high = middle;
    }
  }
  return ~page.noteSearch(low);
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
