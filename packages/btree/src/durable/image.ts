import { type Scheduler, Span } from "@coppice/base";
import type { Page } from "../page/page.js";
import type { PageId } from "../page/pointer.js";
import { overflowPages, readOverflow, writeOverflow } from "../store/overflow.js";
import { PageStore } from "../store/page-store.js";
import type { SpaceMap } from "../store/space-map.js";
import type { Version } from "../store/version.js";
import type { PageFile } from "./page-file.js";
import { SPACE_LIST_BYTES, type Superblock } from "./superblock.js";

/** How many pages are written in one turn of the event loop. */
const SLICE_PAGES = 128;

/** A version as a superblock names it. It keeps its pages from reuse until it is released. */
export class Image {
  readonly version: Version;

  private constructor(
    readonly store: PageStore,
    readonly spaceList: Span,
    readonly endPage: number,
    /** The pages of the space map, which the map itself leaves out. */
    readonly mapPages: PageId[],
    /** The numbers of the pages that are still to be written, in order. */
    private unwritten: Uint32Array,
  ) {
    this.version = store.newest;
    this.version.holdCount++;
  }

  /** Opens a store on what a superblock names. */
  static load(
    file: PageFile,
    { root, nextStamp, spaceList, endPage }: Superblock,
    capacityPages: number,
  ): Image {
    const saved = { root, stamp: nextStamp };
    // Until the map has been read, any page may be in use.
    const mapStore = new PageStore(1, file, saved);
    mapStore.space.addAll(new Uint8Array(Math.ceil(endPage / 8)).fill(0xff));
    const mapPages = overflowPages(mapStore, spaceList);

    const store = new PageStore(capacityPages, file, saved);
    store.space.addAll(readOverflow(mapStore, spaceList).subarray());
    for (const { number } of mapPages) store.space.add(number);
    return new Image(store, spaceList, endPage, mapPages, new Uint32Array(0));
  }

  /** Starts an image of the newest version, which reaches the pages in `reached`. */
  static capture(store: PageStore, reached: SpaceMap): Image {
    const spaceList = writeOverflow(store, Span.of(reached.toBytes()), SPACE_LIST_BYTES);
    const mapPages = overflowPages(store, spaceList);
    for (const { number } of mapPages) reached.add(number);
    store.markAge();
    const dirty = store.cache.frames.filter((page) => page.dirty && reached.has(page.number));
    const numbers = Uint32Array.from(dirty, (page) => page.number).sort();
    return new Image(store, spaceList, reached.endPage, mapPages, numbers);
  }

  get root(): PageId {
    return this.version.root;
  }

  /** Writes the pages that the file lacks, a slice at a time, and syncs it. */
  async flush(file: PageFile, scheduler: Scheduler): Promise<void> {
    try {
      while (this.hasUnwritten) {
        await scheduler.turn();
        this.writeSlice(file);
        await file.syncAhead();
      }
    } finally {
      await file.settled();
    }
    await file.sync();
  }

  /** Writes them all without a pause, which leaves `flush` only the sync. */
  writeNow(file: PageFile): void {
    while (this.hasUnwritten) this.writeSlice(file);
  }

  release(): void {
    for (const { number } of this.mapPages) this.store.free(number);
    this.store.release(this.version);
  }

  private get hasUnwritten(): boolean {
    return this.unwritten.length > 0;
  }

  /** Writes each run of consecutive pages in one call. */
  private writeSlice(file: PageFile): void {
    let run: Page[] = [];
    for (const number of this.unwritten.subarray(0, SLICE_PAGES)) {
      const page = this.store.cache.get(number);
      // It may have been spilled meanwhile.
      if (!page?.dirty) continue;
      if (run.length > 0 && run[0]!.number + run.length !== number) {
        file.writePages(run);
        run = [];
      }
      run.push(page);
    }
    if (run.length > 0) file.writePages(run);
    this.unwritten = this.unwritten.subarray(SLICE_PAGES);
  }
}
