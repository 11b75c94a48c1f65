import { ByteWriter, compareSpans, Span, sharedLength } from "@coppice/base";
import { copyStoredValue, keyOf, removeCells } from "../page/cells.js";
import { LEAF_HEIGHT, OVERFLOW_FLAG } from "../page/layout.js";
import type { Page } from "../page/page.js";
import { childNumber } from "../page/pointer.js";
import { searchBranch } from "../page/search.js";
import { overflowPages } from "../store/overflow.js";
import { dealPair, insert, mergePair, run } from "../tree/balance.js";
import type { Editor } from "../tree/editor.js";
import type { Path } from "../tree/path.js";

// Steps that rewrite pages and change no entry. Each takes the page that `key` leads to, and returns a higher key
// for the next step, or nothing after the last page. Keys stay good while transactions run in between.

/** Rebuilds the page at `height` from its live entries, and fills it from its right neighbour. */
export function repack(path: Path, key: Span, height: number): Span | undefined {
  const depth = path.descend(key, height);
  const page = path.own(depth);
  const parent = path.pages[depth - 1];
  const slot = path.slots[depth - 1]!;
  if (parent && slot + 1 < parent.slotCount) {
    const cut = run
      .open(page)
      .extend(path.store.child(parent, slot + 1), parent, slot + 1)
      .fullestCut();
    if (cut === run.length) {
      mergePair(path, depth, slot);
      return repack(path, key, height);
    }
    const next = run.key(cut, new ByteWriter());
    dealPair(path, depth, slot, cut);
    return next;
  }
  run.open(page).write(page, 0, run.length);
  const next = upperBound(path, depth);
  return next && height === LEAF_HEIGHT ? refreshSeparator(path, next) : next;
}

/** Moves the next leaf, its ancestors and its long values below page `limit`, as far as there is room there. */
export function relocate(editor: Editor, key: Span, limit: number): Span | undefined {
  const { path } = editor;
  let depth = path.descend(key, LEAF_HEIGHT + 1);
  const parent = path.pages[depth]!;
  if (parent.height !== LEAF_HEIGHT) {
    // Leaves that may stay are passed over unread.
    let slot = searchBranch(parent, key);
    while (slot < parent.slotCount && childNumber(parent, slot) < limit && !parent.overflows(slot)) slot++;
    path.slots[depth] = slot;
    if (slot < parent.slotCount) path.pages[++depth] = path.store.child(parent, slot);
  }
  const deepest = path.pages.slice(0, depth + 1).findLastIndex((page) => page.number >= limit);
  if (deepest >= 0) path.own(deepest);
  const next = upperBound(path, depth);
  const page = path.pages[depth]!;
  for (const { key, list } of page.height === LEAF_HEIGHT ? longValues(page) : []) {
    if (overflowPages(path.store, list).every(({ number }) => number < limit)) continue;
    editor.put(key, Span.of(path.tree.find(key)!.copy()));
  }
  return next;
}

function longValues(leaf: Page): { key: Span; list: Span }[] {
  const values = [];
  for (let slot = 0; slot < leaf.slotCount; slot++) {
    if (leaf.overflows(slot)) values.push({ key: keyOf(leaf, slot), list: copyStoredValue(leaf, slot) });
  }
  return values;
}

/** The separator that ends the range of the page at `depth`. */
function upperBound({ pages, slots }: Path, depth: number): Span | undefined {
  for (let i = depth - 1; i >= 0; i--) {
    if (slots[i]! + 1 < pages[i]!.slotCount) return keyOf(pages[i]!, slots[i]! + 1);
  }
  return undefined;
}

/** A separator may be part of a key that was deleted. This swaps it for part of the key that follows it. */
function refreshSeparator(path: Path, separator: Span): Span {
  const leafDepth = path.descend(separator);
  const fresh = keyOf(path.pages[leafDepth]!, 0);
  fresh.end = fresh.start + Math.min(separator.length, sharedLength(separator, fresh) + 1);
  if (compareSpans(fresh, separator) === 0) return separator;

  const depth = path.slots.slice(0, leafDepth).findLastIndex((slot) => slot > 0);
  const branch = path.own(depth);
  const slot = path.slots[depth]!;
  const flag = branch.overflows(slot) ? OVERFLOW_FLAG : 0;
  const pointer = copyStoredValue(branch, slot);
  removeCells(branch, slot, 1);
  insert(path, depth, slot, fresh, pointer, flag);
  return fresh;
}
