import { CoppiceError, compareSpans, corrupt, Span } from "@coppice/base";
import type { Parts } from "../durable/durable-engine.js";
import type { Problem } from "../engine.js";
import { copyStoredValue, keyOf } from "../page/cells.js";
import { LEAF_HEIGHT, OVERFLOW_HEIGHT, PAGE_BYTES } from "../page/layout.js";
import { Page } from "../page/page.js";
import { childCount, childId, type PageId } from "../page/pointer.js";
import { findMalformation } from "../page/verify.js";
import { overflowPages } from "../store/overflow.js";
import type { PageStore } from "../store/page-store.js";
import { FIRST_PAGE, type SpaceMap } from "../store/space-map.js";

const SLICE_PAGES = 32;
/** Past this many, more problems tell an operator nothing new. */
const MAX_PROBLEMS = 100;

/** The keys that a subtree may hold: from `low`, and below `high`. */
interface Bounds {
  low?: Span;
  high?: Span;
}

interface Summary {
  entries: number;
  hasOverflow: boolean;
}

/** Verifies the newest version, as the file has it, against everything that the tree promises. */
export async function check(parts: Parts): Promise<Problem[]> {
  const { store } = parts.writer;
  const version = store.newest;
  version.holdCount++;
  try {
    return await new Checker(parts).run(version.root);
  } finally {
    store.release(version);
  }
}

class Checker {
  private readonly problems: Problem[] = [];
  private readonly store: PageStore;
  /** The pages that are in use, and that the walk has not come to yet. */
  private readonly unseen: SpaceMap;
  /** A frame for each depth, outside the cache: a resident page would hide damage to the file. */
  private readonly frames: Page[] = [];
  private pageCount = 0;

  constructor(private readonly parts: Parts) {
    this.store = parts.writer.store;
    this.unseen = parts.checkpointer.reachedPages();
  }

  async run(root: PageId): Promise<Problem[]> {
    if (this.parts.files.superblocks.isDamaged()) this.report("a copy of the superblock is damaged");
    for (const id of this.parts.checkpointer.mapPages) this.read(id, 0);
    await this.visit(root, 0, undefined, {});
    // Whatever hangs below a damaged page would be reported too.
    const lostCount = this.problems.length === 0 ? this.unseen.usedCount - FIRST_PAGE : 0;
    if (lostCount > 0) this.report(`${lostCount} pages are neither reachable nor free`);
    return this.problems;
  }

  private async visit(
    id: PageId,
    depth: number,
    height: number | undefined,
    bounds: Bounds,
  ): Promise<Summary | undefined> {
    const page = await this.enter(id, depth, height);
    if (!page) return undefined;
    if (depth > 0 && page.slotCount === 0) this.report(`page ${id.number} is empty`);
    if (page.height === LEAF_HEIGHT) return this.visitLeaf(page, depth, bounds);

    const summary: Summary = { entries: 0, hasOverflow: false };
    let low = bounds.low;
    for (let slot = 0; slot < page.slotCount; slot++) {
      const high = slot + 1 < page.slotCount ? keyOf(page, slot + 1) : bounds.high;
      if (low && high && compareSpans(low, high) >= 0)
        this.report(`page ${id.number} holds keys outside its range`);
      const child = await this.visit(childId(page, slot), depth + 1, page.height - 1, { low, high });
      if (child && child.entries !== childCount(page, slot))
        this.report(`page ${id.number} miscounts a child's entries`);
      if (child?.hasOverflow && !page.overflows(slot))
        this.report(`page ${id.number} overlooks a child's long values`);
      summary.entries += childCount(page, slot);
      summary.hasOverflow ||= page.overflows(slot);
      low = high;
    }
    return summary;
  }

  private async visitLeaf(leaf: Page, depth: number, bounds: Bounds): Promise<Summary> {
    if (!isWithin(leaf, bounds)) this.report(`page ${leaf.number} holds keys outside its range`);
    let hasOverflow = false;
    for (let slot = 0; slot < leaf.slotCount; slot++) {
      if (!leaf.overflows(slot)) continue;
      hasOverflow = true;
      const pages = this.attempt(() => overflowPages(this.store, copyStoredValue(leaf, slot))) ?? [];
      for (const id of pages) await this.enter(id, depth + 1, OVERFLOW_HEIGHT);
    }
    return { entries: leaf.slotCount, hasOverflow };
  }

  /** Accounts for a page and reads it. `height` is what it must have; a root may have any. */
  private async enter(id: PageId, depth: number, height: number | undefined): Promise<Page | undefined> {
    if (this.pageCount++ % SLICE_PAGES === 0) await this.parts.scheduler.turn();
    if (this.problems.length >= MAX_PROBLEMS) return undefined;
    if (id.number < FIRST_PAGE || !this.unseen.has(id.number)) {
      this.report(`page ${id.number} is reached twice, or is marked free`);
      return undefined;
    }
    this.unseen.delete(id.number);
    const page = this.read(id, depth);
    if (!page || (height === undefined ? page.height !== OVERFLOW_HEIGHT : page.height === height))
      return page;
    this.report(`page ${id.number} is at the wrong height`);
    return undefined;
  }

  private read(id: PageId, depth: number): Page | undefined {
    this.frames[depth] ??= new Page(0, Span.of(new Uint8Array(PAGE_BYTES)), 0);
    const page = this.frames[depth];
    page.number = id.number;
    return this.attempt(() => {
      const resident = this.store.cache.get(id.number);
      const fault = resident?.dirty && findMalformation(page.copyFrom(resident));
      if (fault) throw corrupt(`page ${id.number}, not yet written, ${fault}`);
      if (!resident?.dirty) this.parts.files.pages.read(page, id);
      return page;
    });
  }

  /** Turns damage into a problem. Any other failure ends the check. */
  private attempt<T>(action: () => T): T | undefined {
    if (this.store.refusal) throw this.store.refusal();
    try {
      return action();
    } catch (error) {
      if (!(error instanceof CoppiceError && error.code === "CORRUPT")) throw error;
      this.report(error.message);
      return undefined;
    }
  }

  private report(message: string): void {
    if (this.problems.length < MAX_PROBLEMS) this.problems.push({ message });
  }
}

function isWithin(leaf: Page, { low, high }: Bounds): boolean {
  if (leaf.slotCount === 0) return true;
  if (low && compareSpans(keyOf(leaf, 0), low) < 0) return false;
  return !high || compareSpans(keyOf(leaf, leaf.slotCount - 1), high) < 0;
}
