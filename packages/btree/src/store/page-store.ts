import { ByteWriter, corrupt } from "@coppice/base";
import { format } from "../page/cells.js";
import { LEAF_HEIGHT, NUMBER_OFFSET, STAMP_OFFSET } from "../page/layout.js";
import { FROZEN, type Page } from "../page/page.js";
import { childId, childNumber, idOf, type PageId } from "../page/pointer.js";
import { PageCache } from "./page-cache.js";
import { FIRST_PAGE, SpaceMap } from "./space-map.js";
import { Version } from "./version.js";

/** Where pages go when they leave the cache. */
export interface Backing {
  /** Fills `page` with the page `id`, or throws. */
  read(page: Page, id: PageId): void;
  /** Writes a dirty page, and returns whether it could. If not, the cache outgrows its limit for now. */
  spill(page: Page): boolean;
}

/** Epochs wrap here, to stay small integers. No page is left unwritten for that long. */
const EPOCH_MASK = 2 ** 30 - 1;

/** Covers the header and the slots of a leaf with entries of a hundred bytes or more. */
const LIKELY_SLOTS_BYTES = 512;

const MAX_JOURNAL_BYTES = 2 ** 19;

/** The life of pages: birth, copy on write, retirement and reuse. It knows nothing of keys or logs. */
export class PageStore {
  readonly cache: PageCache;
  readonly space = new SpaceMap();
  /** Where long values are put together. */
  readonly scratch = new ByteWriter(0);
  /** The last version sealed. */
  newest: Version;
  /** The stamp of pages born now. It moves on before a page number could be written twice with it. */
  stamp = 0;
  /** Set once the store may no longer be read: it makes the error that says why. */
  refusal: (() => Error) | undefined = undefined;
  /** How many pages in use were born since `markAge`. */
  youngCount = 0;
  /** How many older pages have been retired since then. */
  replacedCount = 0;
  private youngStamp = 0;
  private epoch = 0;
  /** The pages allocated since `beginGroup`, for `revert` to free. */
  private readonly born: number[] = [];

  /** Without `saved`, the store starts with an empty tree; without `backing`, it never evicts. */
  constructor(
    capacityPages = Number.POSITIVE_INFINITY,
    private readonly backing?: Backing,
    saved?: { root: PageId; stamp: number },
  ) {
    this.cache = new PageCache(capacityPages);
    const root = saved?.root ?? idOf(this.create(LEAF_HEIGHT));
    this.stamp = saved?.stamp ?? 1;
    this.youngStamp = this.stamp;
    this.epoch++;
    this.newest = new Version(root, this.stamp, undefined, this.born.length);
  }

  /** Evicts down to the limit. Every `Page` held across this call may have become another. */
  trim(): void {
    if (this.cache.journal.end > MAX_JOURNAL_BYTES) this.materializeShadows();
    if (this.cache.residentCount > this.cache.capacityPages) this.evict();
  }

  load(id: PageId): Page {
    const page = this.cache.get(id.number) ?? this.fetch(id);
    page.recent = true;
    return page;
  }

  child(branch: Page, slot: number): Page {
    const page = this.cache.get(childNumber(branch, slot)) ?? this.fetch(childId(branch, slot));
    if (page.height !== branch.height - 1) throw corrupt(`page ${page.number} is at the wrong height`);
    if (page.height === LEAF_HEIGHT) page.prefetch(page.start, page.start + LIKELY_SLOTS_BYTES);
    page.recent = true;
    return page;
  }

  /** A new, empty page. */
  create(height: number): Page {
    const page = this.cache.admit(this.space.allocate());
    format(page, height);
    return this.adopt(page);
  }

  isWritable(page: Page): boolean {
    return page.epoch === this.epoch;
  }

  /** Copy on write: retires the page in this frame, and makes the frame its next version, which may change. */
  renew(page: Page): void {
    const { number, stamp } = page;
    this.cache.renumber(page, this.space.allocate());
    this.retire(number, stamp);
    this.adopt(page);
  }

  /** Notes that the writer's tree no longer reaches a page. */
  retire(number: number, stamp: number): void {
    if (stamp < this.youngStamp) this.replacedCount++;
    this.passTo(this.newest, number, stamp);
  }

  /** Makes a page that no version reaches reusable. */
  free(number: number): void {
    this.cache.drop(number);
    this.space.delete(number);
  }

  /** Freezes every page there is, and counts young ones from here. Only between commit groups. */
  markAge(): void {
    this.nextEpoch();
    this.youngStamp = this.stamp;
    this.youngCount = 0;
    this.replacedCount = 0;
  }

  /** Forgets what was allocated so far: `revert` will not be asked to go back past this point. */
  beginGroup(): void {
    this.materializeShadows();
    this.born.length = 0;
    this.newest.bornCount = 0;
  }

  /** Freezes the tree under `root`. The caller holds the version, and must release it. */
  seal(root: PageId): Version {
    this.nextEpoch();
    this.newest = new Version(root, this.stamp, this.newest, this.born.length);
    return this.newest;
  }

  /** Undoes everything since `version` was sealed. Only the writer may hold a newer one. */
  revert(version: Version): void {
    for (const number of this.born.splice(version.bornCount)) {
      if (!this.space.has(number)) continue;
      this.free(number);
      this.youngCount--;
    }
    version.retired.length = 0;
    version.retiredStamps.length = 0;
    version.newer = undefined;
    this.newest = version;
    this.nextEpoch();
  }

  /** Drops `count` holds on a version. The newest version is always held by the writer. */
  release(version: Version, count = 1): void {
    version.holdCount -= count;
    if (version.holdCount > 0) return;
    const { older, newer, retired, retiredStamps } = version;
    newer!.older = older;
    if (older) older.newer = newer;
    for (let i = 0; i < retired.length; i++) this.passTo(older, retired[i]!, retiredStamps[i]!);
    // A closed snapshot may still point here; it must not keep the rest of the list in memory.
    version.older = version.newer = undefined;
  }

  /** The pages that the newest version reaches, and any that were allocated outside the tree. */
  reachedByNewest(): SpaceMap {
    const reached = this.space.clone();
    for (const version of this.newest.history()) {
      for (const number of version.retired) reached.delete(number);
    }
    return reached;
  }

  private passTo(version: Version | undefined, number: number, stamp: number): void {
    if (version !== undefined && stamp < version.stamp) {
      version.retired.push(number);
      version.retiredStamps.push(stamp);
      return;
    }
    if (stamp === this.stamp && this.cache.get(number)?.epoch !== this.epoch) this.stamp++;
    if (stamp >= this.youngStamp) this.youngCount--;
    this.free(number);
  }

  private nextEpoch(): void {
    this.epoch = (this.epoch + 1) & EPOCH_MASK;
    this.stamp++;
  }

  /** Makes a frame with a new number into a page of this epoch. */
  private adopt(page: Page): Page {
    page.epoch = this.epoch;
    page.dirty = true;
    this.born.push(page.number);
    this.youngCount++;
    page.view.setUint32(page.start + NUMBER_OFFSET, page.number, true);
    page.view.setFloat64(page.start + STAMP_OFFSET, this.stamp, true);
    return page;
  }

  private fetch(id: PageId): Page {
    if (id.number < FIRST_PAGE || !this.space.has(id.number))
      throw corrupt(`page ${id.number} is in use but marked free`);
    const page = this.cache.admit(id.number);
    try {
      this.backing!.read(page, id);
    } catch (error) {
      this.cache.drop(id.number);
      throw error;
    }
    return page;
  }

  /** Evicts as it goes: a large group leaves thousands of shadows, and the arena never shrinks. */
  private materializeShadows(): void {
    while (this.cache.materializeNext()) this.evict();
  }

  private evict(): void {
    const { cache } = this;
    while (cache.residentCount > cache.capacityPages) {
      const page = cache.victim();
      if (page.dirty) {
        page.epoch = FROZEN;
        if (!this.backing!.spill(page)) return;
      }
      cache.drop(page.number);
    }
  }
}
