import type { Runtime, Scheduler, Span } from "@coppice/base";
import type { Location } from "@coppice/wal";

// The engine as the layers above see it. Nothing here allocates per entry: arguments are read during
// the call and never kept, and a returned span is *borrowed*: it points into the page cache or a
// scratch buffer, and is valid only until the next call on this engine or any of its readers or cursors.
// So a borrowed span must be copied before it is passed back in as an argument.

/** One state of the tree. */
export interface Reader {
  /** The value of `key`, borrowed. A key past the size limit is a miss. */
  find(key: Span): Span | undefined;
  /** Whether `key` is there, without reading a long value. */
  has(key: Span): boolean;
  /** How many keys are below `key`, in O(log n). */
  rank(key: Span): number;
  /** How many keys lie from `start` up to, but not including, `end`, in O(log n). */
  count(start: Span, end: Span): number;
  /** A new, unpositioned cursor. It is cheap and needs no closing. */
  cursor(): Cursor;
}

/**
 * A position among the keys. Each move returns whether it landed on an entry. A cursor survives other
 * reads, evictions and writes: after a change to its tree it goes on from the key it stood on.
 */
export interface Cursor {
  /** Moves to the first key at or above `key`. */
  seek(key: Span): boolean;
  /** Moves to the last key below `key`. */
  seekBelow(key: Span): boolean;
  /** Moves to the key that has `rank` keys below it, in O(log n). */
  seekRank(rank: number): boolean;
  next(): boolean;
  previous(): boolean;
  /** The whole key, in the cursor's own buffer: valid until this cursor moves, and fit to pass back in. */
  readonly key: Span;
  /** The value, borrowed. */
  value(): Span;
}

/** The newest state, with every earlier callback's writes. Usable only inside a `transact` callback. */
export interface Writer extends Reader {
  /** Changes with every write and every undo, so that a caller can tell whether what it read still holds. */
  readonly edition: number;
  /** Returns whether the key is new. */
  put(key: Span, value: Span): boolean;
  /** Returns whether the key was there. */
  delete(key: Span): boolean;
  /** Deletes the keys from `start` up to, but not including, `end`. */
  clear(start: Span, end: Span): void;
  /** Names the present point of this callback. It costs nothing. */
  mark(): number;
  /** Undoes the writes since `mark`. It costs nothing if there were none. */
  rollback(mark: number): void;
  /** Runs the database's own `work`, whose writes do not count against `maxTransactionBytes`. */
  unmetered<T>(work: () => T): T;
}

/** A durable state that stays fixed until it is closed. Reading it afterwards is `CLOSED`. */
export interface Snapshot extends Reader {
  /** The engine's `version` when it was taken. */
  readonly version: number;
  /** Throws what a read would: `CLOSED`, the failure of the handle, or the expiry of a lease. */
  checkUsable(): void;
  close(): void;
}

/** The logical operations of a commit, as a visitor receives them. The spans last for the call only. */
export interface OperationVisitor {
  put(key: Span, value: Span): void;
  delete(key: Span): void;
  clear(start: Span, end: Span): void;
}

/** Replays a commit group's operations, in order, to `visitor`. */
export type Operations = (visitor: OperationVisitor) => void;

/** What the pages hold and what they cost. */
export interface EngineStats {
  entries: number;
  /** All of the database's files. */
  fileBytes: number;
  logBytes: number;
  /** Space inside the page file that can be reused now. */
  freeBytes: number;
  /** Space that only open snapshots and iterators keep from reuse. */
  pinnedBytes: number;
  cacheBytes: number;
  /** Pages fetched from the volume since the database was opened. */
  pagesRead: number;
  /** Pages written early, to make room in the cache, since then. */
  pagesSpilled: number;
  /** Checkpoints finished since then. */
  checkpoints: number;
  /** Whether one is under way. */
  checkpointing: boolean;
}

/** Something that `check` found wrong. */
export interface Problem {
  message: string;
}

/** An ordered, transactional key-value store with one writer. */
export interface Engine {
  /** The last durable state. It moves on between turns of the event loop, never within a call. */
  readonly published: Reader;
  /** Counts the commit groups that wrote something, up to `published`. */
  readonly version: number;
  /** Whether a `transact` callback is running. */
  readonly inTransaction: boolean;
  /** The part of `cacheBytes` that pages have not taken, which a cache above the tree may use. */
  readonly spareCacheBytes: number;
  readonly runtime: Runtime;
  readonly scheduler: Scheduler;
  /** Throws unless `published` may be read now: `CLOSED`, the failure of the handle, or `MISUSE` in a callback. */
  checkReadable(): void;
  /**
   * Runs `callback` atomically, in call order, and settles once all that it wrote or could see is durable.
   * A nested call throws `MISUSE` at once; a callback that returns a promise is undone with `MISUSE`.
   */
  transact<T>(callback: (writer: Writer) => T): Promise<T>;
  snapshot(): Snapshot;
  /** A snapshot for an iterator, which may be abandoned: once it pins too much, reading it is `MISUSE`. */
  lease(): Snapshot;
  /** Calls `listener` as each group is published, before anyone can read it and before its promises settle. */
  onPublish(listener: (operations: Operations) => void): void;
  check(): Promise<Problem[]>;
  backup(destination: Location): Promise<void>;
  compact(): Promise<void>;
  stats(): EngineStats;
  /** Finishes accepted commits first. Later calls on the engine are `CLOSED`. */
  close(): Promise<void>;
}
