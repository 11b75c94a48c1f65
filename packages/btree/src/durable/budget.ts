import { PAGE_BYTES } from "../page/layout.js";
import type { PageStore } from "../store/page-store.js";

const KiB = 2 ** 10;
const MiB = 2 ** 20;

/** How much a recovery may have to redo before a checkpoint is due. */
export interface Budget {
  logBytes: number;
  operations: number;
  /** Pages that are read from all over a large file, and written again. */
  pages: number;
  /** A checkpoint of up to this many pages is read in one sweep instead, which is far quicker. */
  sweptPages: number;
}

/** Redoing this many operations, or this many pages, takes about a second with the system's cache cold. */
const FULL: Budget = { logBytes: 64 * MiB, operations: 1_000_000, pages: 13_000, sweptPages: 32_768 };
const SMALLEST: Budget = { logBytes: 64 * KiB, operations: 500, pages: 16, sweptPages: 0 };
/** For a volume whose every cold start is a recovery inside a request. Redoing it takes about 25 ms there. */
const EVICTABLE: Budget = { logBytes: 1 * MiB, operations: 3000, pages: 160, sweptPages: 0 };
/** A smaller cache suggests a smaller machine, or many databases on one. */
const FULL_CACHE_BYTES = 64 * MiB;
/** Below this the log is never cut just because a checkpoint would be cheap. */
const SHORT_LOG_BYTES = 8 * MiB;

/** From this size on, writing a group twice costs more than the further syncs of a checkpoint. */
const BULK_BYTES = 512 * KiB;
/** How many times a bulk group's size its checkpoint may write. */
const BULK_SWELLING = 1.5;

// Parts of the cost of one of a budget's pages.
const WRITE_COST = 1 / 4;
const SCATTERED_READ_COST = 3 / 4;
const SWEPT_READ_COST = 1 / 8;

export function budgetFor(cacheBytes: number, isEvictable: boolean): Budget {
  if (isEvictable) return EVICTABLE;
  const scale = Math.min(1, cacheBytes / FULL_CACHE_BYTES) ** 2.5;
  const scaled = (part: keyof Budget) => Math.max(SMALLEST[part], Math.floor(FULL[part] * scale));
  return {
    logBytes: Math.ceil(scaled("logBytes") / PAGE_BYTES) * PAGE_BYTES,
    operations: scaled("operations"),
    pages: scaled("pages"),
    sweptPages: scaled("sweptPages"),
  };
}

export function isSwept(budget: Budget, store: PageStore): boolean {
  return store.space.usedCount - store.youngCount <= budget.sweptPages;
}

/** How much of the budget is used. The log bounds space; operations and pages share the time. */
export function shareOfBudget(
  budget: Budget,
  logBytes: number,
  operations: number,
  store: PageStore,
): number {
  // Pages that were dropped with no successor, as by `clear`, are not read.
  const readCount = Math.min(store.replacedCount, store.youngCount);
  const readCost = isSwept(budget, store) ? SWEPT_READ_COST : SCATTERED_READ_COST;
  const pages = store.youngCount * WRITE_COST + readCount * readCost;
  return Math.max(logBytes / budget.logBytes, operations / budget.operations + pages / budget.pages);
}

/** Whether the log has grown to twice what a checkpoint would write, as when few keys change often. */
export function outweighsPages(logBytes: number, pages: number): boolean {
  return logBytes >= Math.max(SHORT_LOG_BYTES, 2 * pages * PAGE_BYTES);
}

/** Whether a group is large and fills the pages that it changed, as long values and sorted loads do. */
export function isBulk(budget: Budget, groupBytes: number, store: PageStore): boolean {
  if (groupBytes < Math.min(BULK_BYTES, budget.logBytes / 2)) return false;
  const spaceMapBytes = store.space.usedCount / 8;
  return store.youngCount * PAGE_BYTES + spaceMapBytes <= groupBytes * BULK_SWELLING;
}
