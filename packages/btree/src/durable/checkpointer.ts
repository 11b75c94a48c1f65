import type { Scheduler } from "@coppice/base";
import type { CheckpointKind, Log, Volume } from "@coppice/wal";
import { PAGE_BYTES } from "../page/layout.js";
import type { PageId } from "../page/pointer.js";
import type { PageStore } from "../store/page-store.js";
import type { SpaceMap } from "../store/space-map.js";
import type { Version } from "../store/version.js";
import { type Budget, isBulk, outweighsPages, shareOfBudget } from "./budget.js";
import { Image } from "./image.js";
import type { PageFile } from "./page-file.js";
import type { Superblock, Superblocks } from "./superblock.js";

/** How many stamps a superblock sets aside. A crash skips what is left of them. */
const STAMP_RESERVE = 2 ** 28;
/** While a checkpoint runs, writers may use this share of the next budget before they have to wait. */
const OVERLAP_SHARE = 1 / 3;

/** The files of an open database. */
export interface Files {
  volume: Volume;
  pages: PageFile;
  superblocks: Superblocks;
  log: Log;
}

/** Moves the log's contents into the page file, and tells writers when they are too far ahead of that. */
export class Checkpointer {
  finishedCount = 0;
  /** Operations committed since the last checkpoint began. */
  operationCount = 0;
  /** The checkpoint that is under way. */
  running: Promise<void> | undefined = undefined;
  private readonly store: PageStore;
  private draft: Image | undefined = undefined;
  private lastFailed = false;

  constructor(
    private readonly files: Files,
    private saved: Superblock,
    private image: Image,
    readonly budget: Budget,
    private readonly scheduler: Scheduler,
  ) {
    this.store = image.store;
  }

  /** The pages of the space maps, which belong to no tree. */
  get mapPages(): PageId[] {
    return [...this.image.mapPages, ...(this.draft?.mapPages ?? [])];
  }

  /** The pages that the store's newest version reaches. */
  reachedPages(): SpaceMap {
    const reached = this.store.reachedByNewest();
    for (const { number } of this.mapPages) reached.delete(number);
    return reached;
  }

  /** Whether checkpoints are the only holders of `version`. */
  holdsAlone(version: Version): boolean {
    return (
      version.holdCount === Number(this.image.version === version) + Number(this.draft?.version === version)
    );
  }

  /** What must finish before the next commit group may run, if anything. It rejects if the disk is full. */
  holdBack(): Promise<void> | undefined {
    const { log, pages } = this.files;
    const isStuck = !log.writable || this.lastFailed || pages.spillError !== undefined;
    if (this.running) return isStuck || this.share() >= OVERLAP_SHARE ? this.running : undefined;
    return isStuck ? this.run("recycle") : undefined;
  }

  /** Starts a checkpoint if one is due. A failure shows at the next commit, which tries again. */
  consider(): void {
    const { log } = this.files;
    if (this.running || !log.writable) return;
    if (this.share() >= 1 || outweighsPages(log.backlogBytes, this.store.youngCount))
      this.run("recycle").catch(() => {});
  }

  /** Takes a checkpoint of all that has been committed by now. To erase, it takes one for each log file. */
  async run(kind: CheckpointKind): Promise<void> {
    while (this.running) await this.running.catch(() => {});
    const first = this.checkpoint(kind);
    return this.track(kind === "erase" ? first.then(() => this.checkpoint(kind)) : first);
  }

  /** Whether the group just sealed is better stored by `commit` than in the log. */
  beatsLog(groupBytes: number): boolean {
    return !this.running && isBulk(this.budget, groupBytes, this.store);
  }

  /**
   * Commits the group just sealed by taking a checkpoint, so that its bytes are written once. It fails as
   * `Log.append` does: the pages are written in this tick, while a full disk can still undo the group.
   */
  commit(): Promise<void> {
    const draft = this.capture();
    try {
      draft.writeNow(this.files.pages);
    } catch (error) {
      throw this.abandon(error);
    }
    return this.track(this.files.log.bypass(() => this.complete(draft, "recycle")));
  }

  /**
   * Must precede the session's first page write. What was read at open may have come from the system's
   * cache and not be durable; an older superblock must not come back once its pages have been reused.
   */
  async claim(): Promise<void> {
    const { volume, pages, superblocks } = this.files;
    if (pages.stampLimit > 0) return;
    await volume.sync().catch((error) => Promise.reject(pages.fail(error)));
    await superblocks.write({ ...this.saved, nextStamp: this.store.stamp + STAMP_RESERVE });
  }

  private share(): number {
    return shareOfBudget(this.budget, this.files.log.backlogBytes, this.operationCount, this.store);
  }

  private track(checkpoint: Promise<void>): Promise<void> {
    this.running = checkpoint.finally(() => {
      this.running = undefined;
    });
    return this.running;
  }

  private async checkpoint(kind: CheckpointKind): Promise<void> {
    await this.claim().catch((error) => Promise.reject(this.abandon(error)));
    return this.complete(this.capture(), kind);
  }

  private capture(): Image {
    this.files.pages.spillError = undefined;
    this.operationCount = 0;
    this.draft = Image.capture(this.store, this.reachedPages());
    return this.draft;
  }

  /** Call in the tick of the capture, so that the image holds exactly the groups before the log's cut. */
  private async complete(draft: Image, kind: CheckpointKind): Promise<void> {
    const { log, pages } = this.files;
    try {
      await log.checkpoint((anchor) => this.save(draft, anchor, kind), kind);
      if (kind !== "recycle") pages.truncate(this.store.space.endPage * PAGE_BYTES);
    } catch (error) {
      throw this.abandon(error);
    }
    this.lastFailed = false;
    this.finishedCount++;
  }

  /** Gives up a checkpoint that failed with `error`, and returns that. The next commit tries again. */
  private abandon(error: unknown): unknown {
    const { log, pages } = this.files;
    this.lastFailed = true;
    if (log.failure) pages.fail(log.failure.cause);
    this.draft?.release();
    this.draft = undefined;
    return error;
  }

  private async save(draft: Image, anchor: Uint8Array, kind: CheckpointKind): Promise<void> {
    const { pages, superblocks } = this.files;
    // Pages first: a durable root must never point at unwritten children.
    await draft.flush(pages, this.scheduler);
    const { root, endPage, spaceList } = draft;
    const nextStamp = this.store.stamp + (kind === "close" ? 0 : STAMP_RESERVE);
    const superblock = { ...this.saved, root, endPage, spaceList, nextStamp, anchor };
    // After a failure here, either image may be the one on disk, so no page could safely be reused.
    await superblocks.write(superblock).catch((error) => Promise.reject(pages.fail(error)));
    this.saved = superblock;
    this.image.release();
    this.image = draft;
    this.draft = undefined;
  }
}
