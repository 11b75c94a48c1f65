import { assert, ByteWriter, CoppiceError, EMPTY, type Span } from "@coppice/base";
import { writeFully } from "../io.js";
import {
  BLOCK_BYTES,
  FRAME_HEADER_BYTES,
  frameBytes,
  groupBytes,
  LAST,
  MARKER,
  MAX_FRAME_PAYLOAD_BYTES,
  PART,
  sealFrame,
} from "./frame.js";
import { FIRST_FRAME_POSITION, type LogFile, SIZE_NOTE_POSITION } from "./log-file.js";

/** The growing end of the log: it writes frames, and knows how many of them syncs have covered. */
export class Appender {
  position = FIRST_FRAME_POSITION;
  /** Set for good by the first write or sync that fails. */
  failure: CoppiceError | undefined;
  /** The sync that is running, if one is. It never rejects. */
  syncing: Promise<void> | undefined;
  private durableSequence: number;
  private markedSequence: number;
  private readonly frame = new ByteWriter(BLOCK_BYTES);

  constructor(
    private readonly files: LogFile[],
    /** The file that takes new groups. */
    public active: LogFile,
    /** The last group written. */
    public sequence: number,
  ) {
    this.durableSequence = sequence;
    this.markedSequence = sequence;
  }

  /** Writes a group. `IO` means that nothing has changed. */
  write(payload: Span): void {
    if (this.failure) throw this.failure;
    // One block more, for the marker.
    this.active.reserve(this.position + groupBytes(payload.length) + BLOCK_BYTES);
    this.sequence++;
    this.active.hasUnsyncedFrames = true;
    try {
      this.noteSize();
      let start = payload.start;
      do {
        const end = Math.min(start + MAX_FRAME_PAYLOAD_BYTES, payload.end);
        this.writeFrame(this.position, end === payload.end ? LAST : PART, payload, start, end);
        this.position += frameBytes(end - start);
        start = end;
      } while (start < payload.end);
    } catch (error) {
      throw this.fail(error);
    }
  }

  /** Makes the group just written durable. It returns nothing if it has already done so. */
  sync(): Promise<void> | undefined {
    assert(!this.syncing, "a group was appended before the last one had settled");
    let pending: Promise<void> | undefined;
    try {
      pending = this.active.sync(false);
    } catch (error) {
      throw this.fail(error);
    }
    if (!pending) {
      this.durableSequence = this.sequence;
      return undefined;
    }
    return this.track(pending);
  }

  /** Keeps syncing, with nobody waiting, until every group is covered. A failure stops later writes. */
  syncInBackground(): void {
    if (this.syncing || this.failure || this.durableSequence === this.sequence) return;
    const unsynced = this.files.filter((file) => file.hasUnsyncedFrames);
    const results = Promise.allSettled(unsynced.map(async (file) => file.sync(true)));
    const all = results.then((outcomes) => {
      for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    });
    this.track(all).then(
      () => this.syncInBackground(),
      () => {},
    );
  }

  /** Vouches for the last synced group, which would otherwise pass for a torn tail if it were damaged. */
  mark(): void {
    if (this.failure || this.markedSequence === this.durableSequence) return;
    try {
      this.noteSize();
      this.writeFrame(this.position, MARKER, EMPTY, 0, 0);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Stops the log for good, and returns the error for the commits that were under way. */
  fail(cause: unknown): CoppiceError {
    const reason = cause instanceof Error ? cause.message : String(cause);
    this.failure ??= new CoppiceError("IO", `writing has stopped; close and reopen the database: ${reason}`, {
      cause,
    });
    const message = `the commit may or may not have been stored; reopen the database and look: ${reason}`;
    return new CoppiceError("OUTCOME_UNKNOWN", message, { cause });
  }

  private track(pending: Promise<void>): Promise<void> {
    const coveredSequence = this.sequence;
    const outcome = pending.then(
      () => {
        this.syncing = undefined;
        this.durableSequence = coveredSequence;
      },
      (error) => {
        this.syncing = undefined;
        throw this.fail(error);
      },
    );
    this.syncing = outcome.catch(() => {});
    return outcome;
  }

  private noteSize(): void {
    const { active } = this;
    if (active.managed || active.notedBytes === active.durableBytes) return;
    this.writeFrame(SIZE_NOTE_POSITION, MARKER, EMPTY, 0, 0);
    active.notedBytes = active.durableBytes;
  }

  private writeFrame(position: number, kind: number, payload: Span, start: number, end: number): void {
    const { active, sequence, durableSequence } = this;
    const { salt, durableBytes } = active;
    const frame = this.frame.reset(FRAME_HEADER_BYTES).span(payload, start, end);
    sealFrame(frame, active.logId, {
      kind,
      payloadBytes: end - start,
      salt,
      position,
      sequence,
      durableSequence,
      durableBytes,
    });
    writeFully(active.file, frame.subarray(), position);
    this.markedSequence = durableSequence;
  }
}
