import { allocate, CoppiceError, corrupt, type Span } from "@coppice/base";
import type { Cursor } from "../engine.js";
import { HEAD_BYTES, HEAP_START_OFFSET, LEAF_HEIGHT, PAGE_BYTES } from "../page/layout.js";
import { NO_PAGE, type Page } from "../page/page.js";
import { entriesBefore, slotOfRank } from "../page/pointer.js";
import { searchBranch, searchLeaf } from "../page/search.js";
import type { Tree } from "./tree.js";

const FIRST_KEY_BYTES = 64;

type Goal = "at or above" | "above" | "below";

/**
 * Remembers a leaf and a key, and no path. Leaving the leaf, or finding that it has changed, costs one
 * descent by the key; in return a cursor pins nothing and no write has to know of it.
 */
export class TreeCursor implements Cursor {
  readonly key = allocate(FIRST_KEY_BYTES);
  private keyRoomBytes = FIRST_KEY_BYTES;
  /** Undefined unless the last move landed on an entry. */
  private leaf: Page | undefined = undefined;
  private leafNumber = NO_PAGE;
  private slot = 0;
  private edition = 0;
  private isPrefetched = false;

  constructor(private readonly tree: Tree) {
    this.key.end = this.key.start;
  }

  seek(key: Span): boolean {
    return this.descend(key, "at or above");
  }

  seekBelow(key: Span): boolean {
    return this.descend(key, "below");
  }

  seekRank(rank: number): boolean {
    let page = this.tree.enter();
    let rest = rank;
    while (page.height !== LEAF_HEIGHT) {
      const slot = slotOfRank(page, rest);
      rest -= entriesBefore(page, slot);
      page = this.tree.store.child(page, slot);
    }
    return rest >= 0 && rest < page.slotCount ? this.land(page, rest | 0) : this.miss();
  }

  next(): boolean {
    const { leaf } = this;
    if (leaf === undefined) return false;
    if (!this.isCurrent(leaf) || this.slot + 1 === leaf.slotCount) return this.descend(this.key, "above");
    return this.step(leaf, this.slot + 1);
  }

  previous(): boolean {
    const { leaf } = this;
    if (leaf === undefined) return false;
    if (!this.isCurrent(leaf) || this.slot === 0) return this.descend(this.key, "below");
    return this.step(leaf, this.slot - 1);
  }

  value(): Span {
    const { leaf } = this;
    if (leaf !== undefined && this.isCurrent(leaf)) return this.tree.valueIn(leaf, this.slot);
    const value = leaf && this.tree.find(this.key);
    if (value) return value;
    throw new CoppiceError("MISUSE", "the cursor is not on an entry; move it before reading a value");
  }

  private isCurrent(leaf: Page): boolean {
    this.tree.checkUsable();
    return this.edition === this.tree.edition && leaf.number === this.leafNumber;
  }

  private descend(key: Span, goal: Goal): boolean {
    const { store } = this.tree;
    const direction = goal === "below" ? -1 : 1;
    let page = this.tree.enter();
    // The nearest subtree on the goal's side, in case the leaf has nothing there.
    let fork: Page | undefined;
    let forkSlot = 0;
    while (page.height !== LEAF_HEIGHT) {
      const slot = searchBranch(page, key);
      if (slot + direction >= 0 && slot + direction < page.slotCount) {
        fork = page;
        forkSlot = slot + direction;
      }
      page = store.child(page, slot);
    }

    const found = searchLeaf(page, key);
    let slot = found < 0 ? ~found : found;
    if (goal === "below" || (goal === "above" && found >= 0)) slot += direction;
    if (slot >= 0 && slot < page.slotCount) return this.land(page, slot);
    if (fork === undefined) return this.miss();

    for (
      page = fork, slot = forkSlot;
      page.height !== LEAF_HEIGHT;
      slot = direction > 0 ? 0 : page.slotCount - 1
    ) {
      page = store.child(page, slot);
    }
    // Misplaced keys would send a scan round in circles.
    if (page.slotCount === 0 || ~searchLeaf(page, key) !== (direction > 0 ? 0 : page.slotCount)) {
      throw corrupt(`page ${page.number} holds keys outside its range`);
    }
    return this.land(page, slot);
  }

  private land(leaf: Page, slot: number): boolean {
    this.leaf = leaf;
    this.leafNumber = leaf.number;
    this.slot = slot;
    this.edition = this.tree.edition;
    this.isPrefetched = false;
    const { key } = this;
    const roomBytes = leaf.keyBytes(slot) + HEAD_BYTES;
    if (roomBytes > this.keyRoomBytes) {
      this.keyRoomBytes = 2 * roomBytes;
      const room = allocate(this.keyRoomBytes);
      key.point(room, room.start, room.end);
    }
    key.end = leaf.copyKey(slot, key, key.start);
    return true;
  }

  /** Moves within the leaf, whose prefix the key has already. */
  private step(leaf: Page, slot: number): boolean {
    if (leaf.keyBytes(slot) + HEAD_BYTES > this.keyRoomBytes) return this.land(leaf, slot);
    if (!this.isPrefetched) {
      // Cells lie in the order in which they came, so the processor cannot guess the next.
      leaf.prefetch(leaf.start + leaf.field(HEAP_START_OFFSET), leaf.start + PAGE_BYTES);
      this.isPrefetched = true;
    }
    const { key } = this;
    key.end = leaf.copySuffix(slot, key, key.start + leaf.prefixBytes);
    this.slot = slot;
    return true;
  }

  private miss(): boolean {
    this.leaf = undefined;
    return false;
  }
}
