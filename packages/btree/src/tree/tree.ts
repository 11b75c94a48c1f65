import { EMPTY, Span } from "@coppice/base";
import type { Cursor, Reader } from "../engine.js";
import { copyStoredValue } from "../page/cells.js";
import { LEAF_HEIGHT, OVERFLOW_FLAG } from "../page/layout.js";
import type { Page } from "../page/page.js";
import { entriesBefore, entryCount, type PageId } from "../page/pointer.js";
import { searchBranch, searchLeaf } from "../page/search.js";
import { readOverflow } from "../store/overflow.js";
import type { PageStore } from "../store/page-store.js";
import { TreeCursor } from "./cursor.js";

/** Reads the tree under `root`. */
export class Tree implements Reader {
  /** Changes whenever the keys may have, so that cursors know to find their place again. */
  edition = 0;
  private readonly borrowed = new Span(EMPTY.bytes, EMPTY.view, 0, 0);

  constructor(
    readonly store: PageStore,
    public root: PageId,
  ) {}

  get entryCount(): number {
    return entryCount(this.enter());
  }

  find(key: Span): Span | undefined {
    const leaf = this.leafFor(key);
    const slot = searchLeaf(leaf, key);
    return slot < 0 ? undefined : this.valueIn(leaf, slot);
  }

  has(key: Span): boolean {
    return searchLeaf(this.leafFor(key), key) >= 0;
  }

  rank(key: Span): number {
    return this.rankUnder(this.enter(), key);
  }

  count(start: Span, end: Span): number {
    let page = this.enter();
    // What lies before a subtree that holds both keys would cancel out, and is costly to add up.
    while (page.height !== LEAF_HEIGHT) {
      const slot = searchBranch(page, start);
      if (slot !== searchBranch(page, end)) break;
      page = this.store.child(page, slot);
    }
    return Math.max(0, this.rankUnder(page, end) - this.rankUnder(page, start));
  }

  cursor(): Cursor {
    return new TreeCursor(this);
  }

  moveTo(root: PageId): void {
    this.root = root;
    this.touch();
  }

  touch(): void {
    this.edition = (this.edition + 1) | 0;
  }

  /** Throws if this tree may no longer be read. */
  checkUsable(): void {
    if (this.store.refusal !== undefined) throw this.store.refusal();
  }

  /** Starts an operation, at the root. Pages held from before are not to be trusted. */
  enter(): Page {
    this.checkUsable();
    this.store.trim();
    return this.store.load(this.root);
  }

  /** The value in a leaf's slot, borrowed. */
  valueIn(leaf: Page, slot: number): Span {
    const valueAt = leaf.valueAt(slot);
    const info = leaf.valueInfo(valueAt);
    if (info >= OVERFLOW_FLAG) return readOverflow(this.store, copyStoredValue(leaf, slot));
    return this.borrowed.point(leaf.memory, valueAt, valueAt + info);
  }

  protected leafFor(key: Span): Page {
    let page = this.enter();
    while (page.height !== LEAF_HEIGHT) page = this.store.child(page, searchBranch(page, key));
    return page;
  }

  private rankUnder(root: Page, key: Span): number {
    let page = root;
    let rank = 0;
    while (page.height !== LEAF_HEIGHT) {
      const slot = searchBranch(page, key);
      rank += entriesBefore(page, slot);
      page = this.store.child(page, slot);
    }
    const slot = searchLeaf(page, key);
    return rank + (slot < 0 ? ~slot : slot);
  }
}
