import { corrupt, type Span } from "@coppice/base";
import type { OperationVisitor } from "../engine.js";
import { copyStoredValue, overwriteValue, removeCells } from "../page/cells.js";
import { LEAF_HEIGHT, MAX_INLINE_BYTES, OVERFLOW_FLAG } from "../page/layout.js";
import type { Page } from "../page/page.js";
import { childCount, childId, type PageId } from "../page/pointer.js";
import { searchLeaf } from "../page/search.js";
import { overflowPages, writeOverflow } from "../store/overflow.js";
import type { PageStore } from "../store/page-store.js";
import { insert, mend } from "./balance.js";
import { Path } from "./path.js";
import type { Tree } from "./tree.js";

/** What an edit cut off from the tree. Its pages are retired last, since finding them may evict. */
interface Cuttings {
  /** Pages that lead to others. */
  subtrees: PageId[];
  overflowLists: Span[];
}

/**
 * Changes a tree, for transactions, undo and recovery alike. If a call throws, the tree is left
 * half changed, and the store must be reverted.
 */
export class Editor implements OperationVisitor {
  readonly path: Path;
  private readonly store: PageStore;

  constructor(private readonly tree: Tree) {
    this.path = new Path(tree);
    this.store = tree.store;
  }

  /** Returns whether the key is new. */
  put(key: Span, value: Span): boolean {
    const { path } = this;
    const roomBytes = MAX_INLINE_BYTES - (key.end - key.start);
    const flag = value.end - value.start > roomBytes ? OVERFLOW_FLAG : 0;
    const stored = flag ? writeOverflow(this.store, value, roomBytes) : value;

    const depth = path.descend(key);
    const leaf = path.own(depth);
    if (flag) path.flagOverflow(depth);
    const slot = searchLeaf(leaf, key);
    if (slot < 0) {
      path.count(depth, 1);
      insert(path, depth, ~slot, key, stored, flag);
      return true;
    }

    const valueAt = leaf.valueAt(slot);
    const oldInfo = leaf.valueInfo(valueAt);
    const oldList = oldInfo >= OVERFLOW_FLAG ? copyStoredValue(leaf, slot) : undefined;
    if (oldInfo === ((stored.end - stored.start) | flag)) overwriteValue(leaf, valueAt, stored);
    else {
      removeCells(leaf, slot, 1);
      insert(path, depth, slot, key, stored, flag);
    }
    if (oldList) this.retireOverflow(oldList);
    return false;
  }

  /** Returns whether the key was there. */
  delete(key: Span): boolean {
    const { path } = this;
    const depth = path.descend(key);
    const slot = searchLeaf(path.pages[depth]!, key);
    if (slot < 0) return false;
    const leaf = path.own(depth);
    const oldList = leaf.overflows(slot) ? copyStoredValue(leaf, slot) : undefined;
    this.remove(depth, slot, 1, 1);
    if (oldList) this.retireOverflow(oldList);
    return true;
  }

  /** Returns whether the range held any key. */
  clear(start: Span, end: Span): boolean {
    const rank = this.tree.rank(start);
    const total = this.tree.rank(end) - rank;
    for (let left = total; left > 0; ) {
      const cuttings: Cuttings = { subtrees: [], overflowLists: [] };
      left -= this.cut(rank, left, cuttings);
      this.retireCuttings(cuttings);
    }
    return total > 0;
  }

  /** Removes up to `limit` entries from `rank` on, as whole slots of one page, and returns how many. */
  private cut(rank: number, limit: number, cuttings: Cuttings): number {
    const { path } = this;
    let page = this.tree.enter();
    for (let depth = 0, rest = rank; ; depth++) {
      path.pages[depth] = page;
      let slot = 0;
      while (slot < page.slotCount && rest >= weight(page, slot)) rest -= weight(page, slot++);
      if (slot === page.slotCount)
        throw corrupt(`page ${page.number} has fewer entries than its parent counts`);

      let endSlot = slot;
      let removed = 0;
      while (rest === 0 && endSlot < page.slotCount && removed + weight(page, endSlot) <= limit) {
        removed += weight(page, endSlot);
        this.collect(page, endSlot++, cuttings);
      }
      if (endSlot > slot) {
        path.own(depth);
        this.remove(depth, slot, endSlot - slot, removed);
        return removed;
      }
      path.slots[depth] = slot;
      page = this.store.child(page, slot);
    }
  }

  private remove(depth: number, slot: number, slotCount: number, entryCount: number): void {
    removeCells(this.path.pages[depth]!, slot, slotCount);
    this.path.count(depth, -entryCount);
    mend(this.path, depth);
  }

  private collect(page: Page, slot: number, cuttings: Cuttings): void {
    if (page.height === LEAF_HEIGHT) {
      if (page.overflows(slot)) cuttings.overflowLists.push(copyStoredValue(page, slot));
      return;
    }
    const child = childId(page, slot);
    // A leaf without long values is retired unread.
    if (page.height > 1 || page.overflows(slot)) cuttings.subtrees.push(child);
    else this.store.retire(child.number, child.stamp);
  }

  private retireCuttings(cuttings: Cuttings): void {
    const { store } = this;
    for (;;) {
      for (const list of cuttings.overflowLists.splice(0)) this.retireOverflow(list);
      const id = cuttings.subtrees.pop();
      if (!id) return;
      store.trim();
      const page = store.load(id);
      for (let slot = 0; slot < page.slotCount; slot++) this.collect(page, slot, cuttings);
      store.retire(id.number, id.stamp);
    }
  }

  private retireOverflow(list: Span): void {
    for (const { number, stamp } of overflowPages(this.store, list)) this.store.retire(number, stamp);
  }
}

/** How many entries a slot stands for. */
function weight(page: Page, slot: number): number {
  return page.height === LEAF_HEIGHT ? 1 : childCount(page, slot);
}
