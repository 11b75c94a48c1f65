import { compareSpans, corrupt, encodeText, Span, viewOf } from "@coppice/base";
import { readAvailable, writeFully } from "../io.js";
import type { Volume, VolumeFile } from "../volume.js";
import type { Anchor } from "./anchor.js";
import { BLOCK_BYTES } from "./frame.js";

export const LOG_FILE_NAMES: readonly string[] = ["coppice.log0", "coppice.log1"];

// The first block is a label, written once. The second holds a marker frame that is written again whenever
// a sync has made the file longer. A cut takes with it the frames that knew that size, but not this note.
//
// 0                16      24       4096        8192
// | the file's name | logId | zeros… | size note | frames…
const LOG_ID_OFFSET = 16;
const LABEL_BYTES = 24;
export const SIZE_NOTE_POSITION = BLOCK_BYTES;
export const FIRST_FRAME_POSITION = 2 * BLOCK_BYTES;

/** The least that a log in use takes on a disk. */
const FLOOR_BYTES = 8 * BLOCK_BYTES;
const MAX_GROWTH_BYTES = 1024 * 1024;
const ZEROS = /* @__PURE__ */ new Uint8Array(16 * BLOCK_BYTES);

function emptyLog(name: string, logId: number): Uint8Array {
  const bytes = new Uint8Array(FIRST_FRAME_POSITION);
  bytes.set(encodeText(name));
  viewOf(bytes).setFloat64(LOG_ID_OFFSET, logId, true);
  return bytes;
}

/**
 * One of the two files, and its space. Frames only ever overwrite blocks that were filled before: a sync
 * then has no metadata to write, and a full disk shows itself before a commit is at stake.
 */
export class LogFile {
  /** Whether it has frames that no sync has begun to cover. */
  hasUnsyncedFrames = false;
  /** The size that its note gives, under the present salt. */
  notedBytes = 0;
  /** The size that it shrinks to while the database is open. */
  readonly floorBytes: number;
  private allocatedBytes = 0;

  private constructor(
    readonly name: string,
    readonly file: VolumeFile,
    readonly managed: boolean,
    readonly logId: number,
    public salt: number,
    public durableBytes: number,
  ) {
    this.floorBytes = managed ? FIRST_FRAME_POSITION : FLOOR_BYTES;
  }

  static async create(volume: Volume, name: string, logId: number): Promise<void> {
    const file = volume.open(name);
    try {
      file.truncate(0);
      writeFully(file, emptyLog(name, logId), 0);
      await file.sync();
    } finally {
      file.close();
    }
  }

  static open(volume: Volume, anchor: Anchor, index: number): LogFile {
    const name = LOG_FILE_NAMES[index]!;
    if (!volume.list().includes(name)) throw corrupt(`${name} is missing`);
    const { logId, salts, durableBytes } = anchor;
    return new LogFile(
      name,
      volume.open(name),
      volume.managed === true,
      logId,
      salts[index]!,
      durableBytes[index]!,
    );
  }

  checkLabel(): void {
    const label = new Uint8Array(LABEL_BYTES);
    readAvailable(this.file, label, 0);
    const expected = emptyLog(this.name, this.logId).subarray(0, LABEL_BYTES);
    if (compareSpans(Span.of(label), Span.of(expected)) !== 0) {
      throw corrupt(`${this.name} is damaged, or belongs to another database`);
    }
  }

  /** Brings a file that was closed, and so holds no frame, up to the floor. */
  async prepare(): Promise<void> {
    // Whatever lies past the durable size may be left over from a failed sync, so it is filled again.
    this.allocatedBytes = this.durableBytes;
    if (this.allocatedBytes >= this.floorBytes) return;
    this.fillTo(this.floorBytes);
    await this.sync(false);
  }

  /** Makes room up to `endPosition`, or throws `IO` without having touched a frame. */
  reserve(endPosition: number): void {
    if (this.managed || endPosition <= this.allocatedBytes) return;
    try {
      this.fillTo(endPosition + Math.min(this.allocatedBytes, MAX_GROWTH_BYTES));
    } catch (error) {
      if (endPosition > this.allocatedBytes) throw error;
    }
  }

  sync(background: boolean): Promise<void> | undefined {
    const coveredBytes = Math.max(this.allocatedBytes, this.durableBytes);
    this.hasUnsyncedFrames = false;
    const pending = this.file.sync(background);
    if (pending) return pending.then(() => this.noteDurable(coveredBytes));
    this.noteDurable(coveredBytes);
  }

  /** Gives back the space past `sizeBytes`. No anchor may still promise more. */
  shrink(sizeBytes: number): void {
    this.allocatedBytes = Math.min(this.allocatedBytes, sizeBytes);
    this.durableBytes = Math.min(this.durableBytes, sizeBytes);
    if (this.file.size() > sizeBytes) this.file.truncate(sizeBytes);
  }

  /** Overwrites the old frames of a file that has been shrunk to the floor. */
  async erase(): Promise<void> {
    this.allocatedBytes = FIRST_FRAME_POSITION;
    this.fillTo(this.floorBytes);
    await this.sync(false);
  }

  private noteDurable(coveredBytes: number): void {
    this.durableBytes = coveredBytes;
  }

  private fillTo(sizeBytes: number): void {
    while (this.allocatedBytes < sizeBytes) {
      const zeros = ZEROS.subarray(0, sizeBytes - this.allocatedBytes);
      writeFully(this.file, zeros, this.allocatedBytes);
      this.allocatedBytes += zeros.length;
    }
  }
}
