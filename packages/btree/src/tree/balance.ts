import { assert, ByteWriter, EMPTY, Span } from "@coppice/base";
import { format, removeCells, tryInsert } from "../page/cells.js";
import { ENTRY_OVERHEAD_BYTES, LEAF_HEIGHT, PAGE_BYTES, POINTER_BYTES } from "../page/layout.js";
import type { Page } from "../page/page.js";
import { childId, idOf, relink, writePointer } from "../page/pointer.js";
import { NO_CUT, Run } from "../page/run.js";
import type { Path } from "./path.js";

/** A page is rebuilt in place only if that wins some room; otherwise every insert would rebuild it. */
const TIDY_BYTES = PAGE_BYTES - 256;
/** A neighbour with no more than this takes entries from a full page, which saves a split. */
const SHARE_BYTES = (PAGE_BYTES * 5) / 8;
/** A page with less than this looks for a neighbour to merge with… */
const SPARSE_BYTES = PAGE_BYTES / 3;
/** …if the result leaves room, so that the next insert does not split it again. */
const MERGED_BYTES = (PAGE_BYTES * 7) / 8;
/** When an ascending run splits a page, up to this share of entries after it move along with the run. */
const TRAILING_SHARE = 1 / 8;

// All edits are synchronous, so every tree shares these. Each function needs its path to be writable,
// with counts that already include the change, and leaves the path stale.
export const run = new Run();
const separator = new ByteWriter();
const pointer = Span.of(new Uint8Array(POINTER_BYTES));

/** Inserts an entry into the page at `depth`, making room if it has none. */
export function insert(path: Path, depth: number, slot: number, key: Span, value: Span, flag: number): void {
  if (!tryInsert(path.pages[depth]!, slot, key, value, flag)) makeRoom(path, depth, slot, key, value, flag);
}

function makeRoom(path: Path, depth: number, slot: number, key: Span, value: Span, flag: number): void {
  const page = path.pages[depth]!;
  const count = page.slotCount;
  const ascending = slot === page.nextSlot && slot > count / 2;
  const full = page.usedBytes + ENTRY_OVERHEAD_BYTES + key.length + value.length > TIDY_BYTES;
  if (full && ascending && slot === count) {
    // The page stays as it is, and only its last key is needed, for the separator.
    run.open(page, count - 1).insert(1, key, value, flag);
    addSibling(path, depth, 1);
    return;
  }
  if (full && !ascending && depth > 0 && share(path, depth, slot, key, value, flag)) return;

  run.open(page).insert(slot, key, value, flag);
  if (run.pageBytes(0, run.length) <= TIDY_BYTES) run.write(page, 0, run.length);
  else if (!ascending) split(path, depth, run.middle());
  // Nothing will be inserted behind the run, so the page is left as full as it is.
  else split(path, depth, count - slot <= count * TRAILING_SHARE ? slot : slot + 1);
}

/** Spreads the page's entries and a new one over it and a neighbour, if one has room. */
function share(path: Path, depth: number, slot: number, key: Span, value: Span, flag: number): boolean {
  const leftSlot = openPair(path, depth, SHARE_BYTES);
  if (leftSlot === undefined) return false;
  const isRight = leftSlot < path.slots[depth - 1]!;
  const entriesBefore = isRight ? run.length - path.pages[depth]!.slotCount : 0;
  const cut = run.insert(entriesBefore + slot, key, value, flag).cutNear(run.middle());
  if (cut !== NO_CUT) dealPair(path, depth, leftSlot, cut);
  return cut !== NO_CUT;
}

function split(path: Path, depth: number, wantedCut: number): void {
  const cut = run.cutNear(wantedCut);
  assert(cut !== NO_CUT, "a page and one entry do not fit in two pages");
  run.write(path.pages[depth]!, 0, cut);
  addSibling(path, depth, cut);
}

/** Gives the page at `depth` a new right neighbour, which takes the run from `cut` on. */
function addSibling(path: Path, depth: number, cut: number): void {
  const left = path.pages[depth]!;
  const right = path.store.create(left.height);
  if (depth > 0) {
    fillRight(path, depth - 1, path.slots[depth - 1]!, left, right, cut);
    return;
  }
  const root = path.store.create(left.height + 1);
  tryInsert(root, 0, EMPTY, pointer, 0);
  path.pages[0] = root;
  path.tree.root = idOf(root);
  fillRight(path, 0, 0, left, right, cut);
}

/** Writes the run back into the two neighbours that it came from, divided at `cut`. */
export function dealPair(path: Path, depth: number, leftSlot: number, cut: number): void {
  const parent = path.pages[depth - 1]!;
  const left = path.ownChild(parent, leftSlot, path.store.child(parent, leftSlot));
  const right = path.ownChild(parent, leftSlot + 1, path.store.child(parent, leftSlot + 1));
  removeCells(parent, leftSlot + 1, 1);
  run.write(left, 0, cut);
  fillRight(path, depth - 1, leftSlot, left, right, cut);
}

/** Writes the run from `cut` on into `right`, and enters that into the parent after `left`. */
function fillRight(
  path: Path,
  parentDepth: number,
  leftSlot: number,
  left: Page,
  right: Page,
  cut: number,
): void {
  run.write(right, cut, run.length);
  relink(path.pages[parentDepth]!, leftSlot, left);
  const flag = writePointer(pointer, 0, right);
  insert(path, parentDepth, leftSlot + 1, run.separator(cut, separator), pointer, flag);
}

/** Opens the run on the page at `depth` and a neighbour of at most `maxBytes`; returns the left one's slot. */
function openPair(path: Path, depth: number, maxBytes: number): number | undefined {
  const page = path.pages[depth]!;
  const parent = path.pages[depth - 1]!;
  const slot = path.slots[depth - 1]!;
  const left = slot > 0 ? path.store.child(parent, slot - 1) : undefined;
  if (left && left.usedBytes <= maxBytes) {
    run.open(left).extend(page, parent, slot);
    return slot - 1;
  }
  const right = slot + 1 < parent.slotCount ? path.store.child(parent, slot + 1) : undefined;
  if (!right || right.usedBytes > maxBytes) return undefined;
  run.open(page).extend(right, parent, slot + 1);
  return slot;
}

/** Restores the tree's shape after the page at `depth` lost entries. */
export function mend(path: Path, depth: number): void {
  const page = path.pages[depth]!;
  if (depth === 0) lowerRoot(path);
  else if (page.slotCount === 0) unlink(path, depth, path.slots[depth - 1]!);
  else if (page.usedBytes < SPARSE_BYTES) {
    const leftSlot = openPair(path, depth, MERGED_BYTES - page.usedBytes);
    if (leftSlot !== undefined && run.pageBytes(0, run.length) <= PAGE_BYTES)
      mergePair(path, depth, leftSlot);
  }
}

/** Writes the whole run into the left of the two neighbours that it came from, and drops the right. */
export function mergePair(path: Path, depth: number, leftSlot: number): void {
  const parent = path.pages[depth - 1]!;
  const left = path.ownChild(parent, leftSlot, path.store.child(parent, leftSlot));
  run.write(left, 0, run.length);
  relink(parent, leftSlot, left);
  unlink(path, depth, leftSlot + 1);
}

function unlink(path: Path, depth: number, slot: number): void {
  const parent = path.pages[depth - 1]!;
  const { number, stamp } = childId(parent, slot);
  path.store.retire(number, stamp);
  removeCells(parent, slot, 1);
  mend(path, depth - 1);
}

function lowerRoot({ pages, store, tree }: Path): void {
  let root = pages[0]!;
  if (root.slotCount === 0) format(root, LEAF_HEIGHT);
  while (root.height !== LEAF_HEIGHT && root.slotCount === 1) {
    const child = store.child(root, 0);
    store.retire(root.number, root.stamp);
    root = child;
    tree.root = idOf(root);
  }
}
