import { assert, type CoppiceError, type Runtime, randomInteger, type Span } from "@coppice/base";
import type { Volume } from "../volume.js";
import { type Anchor, decodeAnchor, encodeAnchor } from "./anchor.js";
import { Appender } from "./appender.js";
import { FIRST_FRAME_POSITION, LOG_FILE_NAMES, LogFile } from "./log-file.js";
import { findGroups, type LoggedGroup, readGroup } from "./recovery.js";

/** `"full"` acknowledges a commit once it is synced; `"process"`, once the operating system has it. */
export type Durability = "full" | "process";

export interface LogOptions {
  runtime: Runtime;
  durability: Durability;
  /** A recycled file that has grown past this is cut back to it. A multiple of 4,096. */
  retainBytes: number;
}

/**
 * What a checkpoint does with the file that it frees. `"recycle"` keeps its space. `"erase"` shrinks it and
 * wipes its old commits, so two in a row wipe both files. `"close"` empties both and ends appending.
 */
export type CheckpointKind = "recycle" | "erase" | "close";

/**
 * The write-ahead log: numbered groups of opaque bytes, in two files that take turns so that commits can go
 * on during a checkpoint. Its owner keeps an *anchor* in each checkpoint, and opens the log with it.
 */
export class Log {
  /** Whether `append` may be called: from the first checkpoint after opening until a closing one. */
  writable = false;
  /** The space taken by the groups since the last checkpoint began, which is what a recovery would read. */
  backlogBytes = 0;
  private readonly appender: Appender;
  /** Whether the anchor on disk has let go of the file that is not active. */
  private spareIsFree = false;

  private constructor(
    private readonly files: LogFile[],
    private readonly recovered: LoggedGroup[],
    sequence: number,
    private readonly options: LogOptions,
  ) {
    this.appender = new Appender(files, files[0]!, sequence);
  }

  /** Writes and syncs two empty files, and returns their anchor. The caller then syncs the volume. */
  static async create(volume: Volume, runtime: Runtime): Promise<Uint8Array> {
    const logId = randomInteger(runtime);
    for (const name of LOG_FILE_NAMES) await LogFile.create(volume, name, logId);
    const salts = LOG_FILE_NAMES.map(() => randomInteger(runtime));
    const durableBytes = LOG_FILE_NAMES.map(() => FIRST_FRAME_POSITION);
    return encodeAnchor({
      logId,
      sequence: 0,
      first: 0,
      position: FIRST_FRAME_POSITION,
      salts,
      durableBytes,
    });
  }

  /** Verifies everything after the anchor, and writes nothing. Damage is `CORRUPT`. */
  static open(volume: Volume, anchorBytes: Uint8Array, options: LogOptions): Log {
    const anchor = decodeAnchor(anchorBytes);
    const files: LogFile[] = [];
    try {
      for (const index of LOG_FILE_NAMES.keys()) files.push(LogFile.open(volume, anchor, index));
      const groups = findGroups(files, anchor);
      const sequence = anchor.sequence + groups.length;
      return new Log(files, groups, sequence, options);
    } catch (error) {
      for (const { file } of files) file.close();
      throw error;
    }
  }

  /** The number of the last group, recovered or appended. It rises by one for each, for ever. */
  get sequence(): number {
    return this.appender.sequence;
  }

  /** The `IO` error that has stopped the log for good, if a write or a sync has failed. */
  get failure(): CoppiceError | undefined {
    return this.appender.failure;
  }

  get fileBytes(): number {
    return this.files.reduce((sum, { file }) => sum + file.size(), 0);
  }

  /**
   * Yields, once, the payloads that follow the anchor, each valid until the next. They may have been read
   * from the system's cache, so they are durable only after the next checkpoint.
   */
  *replay(): Generator<Span, void> {
    for (const group of this.recovered.splice(0)) yield readGroup(group);
  }

  /**
   * Adds a group, and returns nothing if it can be acknowledged already. The payload is not kept. Append the
   * next one only when this one has settled.
   *
   * Failing with `IO` means that the group was not stored; unless `failure` is set, the log can go on, as
   * after a full disk. `OUTCOME_UNKNOWN` means that it may have been stored, and always sets `failure`.
   */
  append(payload: Span): Promise<void> | undefined {
    assert(this.writable, "appending to a log whose salts are not fresh");
    const { appender } = this;
    const start = appender.position;
    appender.write(payload);
    this.backlogBytes += appender.position - start;
    if (this.options.durability === "full") return appender.sync();
    appender.syncInBackground();
  }

  /**
   * Numbers a group without writing it, for an owner that stores it with the `checkpoint` that `store` starts
   * at once. If that fails, either state may be the one on disk: `OUTCOME_UNKNOWN`.
   */
  bypass(store: () => Promise<void>): Promise<void> {
    const { appender } = this;
    appender.sequence++;
    return store().catch((error) => Promise.reject(appender.fail(error.cause ?? error)));
  }

  /** Call when a burst of commits has ended. It writes a marker frame, and never throws. */
  rest(): void {
    if (this.writable && !this.appender.active.managed) this.appender.mark();
  }

  /**
   * Cuts the log after the last group appended, at once. `save` must then make durable the state as of that
   * group, with the anchor, in every copy of the superblock. Appending may go on meanwhile. If `save` throws,
   * the older anchor stays good, and a later checkpoint may try again. Run one at a time.
   *
   * The first one after opening changes both salts, or frames that recovery dropped could come back.
   */
  async checkpoint(
    save: (anchor: Uint8Array) => Promise<void>,
    kind: CheckpointKind = "recycle",
  ): Promise<void> {
    const { appender, files } = this;
    if (appender.failure) throw appender.failure;
    if (kind === "close") this.writable = false;
    const freed = this.writable ? [this.switchFiles()] : files;
    if (!this.writable) appender.position = FIRST_FRAME_POSITION;
    const { sequence, position, active } = appender;
    this.backlogBytes = 0;
    if (!this.writable && kind !== "close") for (const file of files) await file.prepare();

    const anchor: Anchor = {
      logId: active.logId,
      sequence,
      first: files.indexOf(active),
      position,
      salts: files.map((file) => (freed.includes(file) ? randomInteger(this.options.runtime) : file.salt)),
      durableBytes: files.map((file) =>
        freed.includes(file) ? Math.min(file.durableBytes, this.keptBytes(file, kind)) : file.durableBytes,
      ),
    };
    await save(encodeAnchor(anchor));
    for (const file of freed) await this.recycle(file, anchor.salts[files.indexOf(file)]!, kind);
    this.spareIsFree = true;
    this.writable = kind !== "close";
  }

  /** Waits for any sync that is running, and closes the files. It writes nothing. */
  async close(): Promise<void> {
    this.writable = false;
    while (this.appender.syncing) await this.appender.syncing;
    for (const { file } of this.files) file.close();
  }

  /** Returns the file that is no longer active. After a failed checkpoint that has happened already. */
  private switchFiles(): LogFile {
    const { appender } = this;
    const spare = () => this.files.find((file) => file !== appender.active)!;
    if (this.spareIsFree) {
      appender.active = spare();
      appender.position = FIRST_FRAME_POSITION;
      this.spareIsFree = false;
    }
    return spare();
  }

  private keptBytes(file: LogFile, kind: CheckpointKind): number {
    if (kind === "close") return FIRST_FRAME_POSITION;
    return kind === "erase" ? file.floorBytes : Math.max(file.floorBytes, this.options.retainBytes);
  }

  private async recycle(file: LogFile, salt: number, kind: CheckpointKind): Promise<void> {
    file.salt = salt;
    file.notedBytes = 0;
    file.hasUnsyncedFrames = false;
    // A sync that is running would report the size from before the cut.
    await this.appender.syncing;
    try {
      file.shrink(this.keptBytes(file, kind));
      if (kind === "erase") await file.erase();
    } catch (error) {
      this.appender.fail(error);
      throw this.appender.failure;
    }
  }
}
