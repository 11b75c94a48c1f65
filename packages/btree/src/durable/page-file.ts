import { assert, ByteWriter, CoppiceError, corrupt } from "@coppice/base";
import { readAvailable, type VolumeFile, writeFully } from "@coppice/wal";
import { PAGE_BYTES } from "../page/layout.js";
import type { Page } from "../page/page.js";
import type { PageId } from "../page/pointer.js";
import { addChecksum, findDamage } from "../page/verify.js";
import type { Backing } from "../store/page-store.js";
import type { SpaceMap } from "../store/space-map.js";

export const PAGE_FILE_NAME = "coppice.pages";

const SWEEP_PAGES = 128;
/** The disk takes in each stretch of this size while the next is written, and no commit waits behind more. */
const STRETCH_BYTES = 4 * 2 ** 20;
const NO_SPACE_CODES = ["ENOSPC", "EDQUOT"];

/** Writes are synchronous, so every file shares this. */
const gathered = new ByteWriter();

/** The operating system's name for what caused an `IO` error, or "". */
export function systemCodeOf(error: unknown): string {
  return ((error as Error).cause as { code?: string } | undefined)?.code ?? "";
}

/** The file of pages. Every method that writes throws `IO`; only a lack of space leaves it usable. */
export class PageFile implements Backing {
  sizeBytes: number;
  pagesRead = 0;
  pagesSpilled = 0;
  /** Pages with lower stamps may be written: the superblocks keep any later session from issuing those. */
  stampLimit = 0;
  /** Why a spill failed. No other is tried until this is cleared. */
  spillError: unknown = undefined;
  failure: CoppiceError | undefined = undefined;
  onFailure = (): void => {};
  private unsyncedBytes = 0;
  private earlySync: Promise<void> | undefined = undefined;

  constructor(readonly file: VolumeFile) {
    this.sizeBytes = file.size();
  }

  read(page: Page, id: PageId): void {
    this.pagesRead++;
    const isWhole = readAvailable(this.file, page.image, id.number * PAGE_BYTES) === PAGE_BYTES;
    page.readHeader();
    const damage = isWhole ? findDamage(page, id) : "is missing";
    if (damage) throw corrupt(`page ${id.number} of ${PAGE_FILE_NAME} ${damage}`);
  }

  /** Reads the pages in use from end to end, so that the system has them in its cache. */
  sweep(space: SpaceMap): void {
    const buffer = new Uint8Array(SWEEP_PAGES * PAGE_BYTES);
    for (
      let number = 0;
      number * PAGE_BYTES < this.sizeBytes;
      number += space.has(number) ? SWEEP_PAGES : 1
    ) {
      if (space.has(number)) readAvailable(this.file, buffer, number * PAGE_BYTES);
    }
  }

  spill(page: Page): boolean {
    if (this.spillError || page.stamp >= this.stampLimit) return false;
    try {
      this.writePages([page]);
      this.pagesSpilled++;
    } catch (error) {
      this.spillError = error;
    }
    return !this.spillError;
  }

  /** Writes pages with consecutive numbers in one call. */
  writePages(pages: Page[]): void {
    gathered.reset();
    for (const page of pages) {
      assert(page.stamp < this.stampLimit, "a page's stamp has not been reserved");
      addChecksum(page);
      gathered.span(page.memory, page.start, page.start + PAGE_BYTES);
    }
    this.write(gathered.subarray(), pages[0]!.number * PAGE_BYTES);
    for (const page of pages) page.dirty = false;
  }

  write(bytes: Uint8Array, position: number): void {
    if (this.failure) throw this.failure;
    const end = position + bytes.length;
    try {
      writeFully(this.file, bytes, position);
    } catch (error) {
      throw end > this.sizeBytes || NO_SPACE_CODES.includes(systemCodeOf(error)) ? error : this.fail(error);
    }
    this.sizeBytes = Math.max(this.sizeBytes, end);
    this.unsyncedBytes += bytes.length;
  }

  truncate(sizeBytes: number): void {
    if (this.failure) throw this.failure;
    if (sizeBytes >= this.file.size()) return;
    this.file.truncate(sizeBytes);
    this.sizeBytes = sizeBytes;
  }

  /** Paces a long run of writes: after each stretch, it waits for the sync of the one before and starts another. */
  async syncAhead(): Promise<void> {
    if (this.unsyncedBytes < STRETCH_BYTES) return;
    await this.settled();
    // Its failure stops the file, so the next write or sync reports it.
    this.earlySync = this.sync().catch(() => {});
  }

  /** Waits for the sync that `syncAhead` left running. Do so before another sync, and before closing. */
  async settled(): Promise<void> {
    await this.earlySync;
  }

  async sync(): Promise<void> {
    if (this.failure) throw this.failure;
    this.unsyncedBytes = 0;
    try {
      await this.file.sync(true);
    } catch (error) {
      // A second sync could succeed without having written anything.
      throw this.fail(error);
    }
  }

  /** Stops all writing for good. */
  fail(cause: unknown): CoppiceError {
    const reason = cause instanceof Error ? cause.message : String(cause);
    this.failure ??= new CoppiceError("IO", `writing has stopped; close and reopen the database: ${reason}`, {
      cause,
    });
    this.onFailure();
    return this.failure;
  }
}
