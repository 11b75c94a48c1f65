import { ByteWriter, EMPTY, Span, startsWith, type Tuple, writeInteger, writeTuple } from "@coppice/base";
import type { Reader, Writer } from "@coppice/btree";
import { Scan } from "./scan.js";

/** A key within a space: its bytes, or a tuple to pack. */
export type SpaceKey = Span | Tuple;

const first = new ByteWriter();
const second = new ByteWriter();

/**
 * The keys of one collection or index in one tenant. Keys are relative to the space, and nothing
 * outside it can be reached. A returned span is borrowed: it is valid until the next call on any space.
 */
export class KeySpace {
  readonly #reader: Reader;
  readonly #owner: number;
  readonly #id: number;

  constructor(reader: Reader, owner: number, id: number) {
    this.#reader = reader;
    this.#owner = owner;
    this.#id = id;
  }

  find(key: SpaceKey): Span | undefined {
    return this.#reader.find(this.absolute(key, first));
  }

  has(key: SpaceKey): boolean {
    return this.#reader.has(this.absolute(key, first));
  }

  /** The first key at or above `start`. For one key it costs less than a scan. */
  firstKey(start: SpaceKey = EMPTY): Span | undefined {
    const cursor = this.#reader.cursor();
    if (!cursor.seek(this.absolute(start, first))) return undefined;
    const { key } = cursor;
    const prefix = this.absolute(EMPTY, first);
    return startsWith(key, prefix)
      ? new Span(key.bytes, key.view, key.start + prefix.length, key.end)
      : undefined;
  }

  /** How many keys lie from `start` up to, but not including, `end`, in O(log n). */
  count(start: SpaceKey = EMPTY, end?: SpaceKey): number {
    return this.#reader.count(this.absolute(start, first), this.absolute(end, second));
  }

  /** Walks the keys from `start` up to, but not including, `end`. */
  scan(start: SpaceKey = EMPTY, end?: SpaceKey, reverse = false): Scan {
    const prefixBytes = this.absolute(EMPTY, first).length;
    return new Scan(
      this.#reader,
      prefixBytes,
      this.absolute(start, first),
      this.absolute(end, second),
      reverse,
    );
  }

  /** The tree's key for `key`; without one, the first key past this space. */
  protected absolute(key: SpaceKey | undefined, into: ByteWriter): ByteWriter {
    writePrefix(into.reset(), this.#owner, key === undefined ? this.#id + 1 : this.#id);
    if (key === undefined) return into;
    return key instanceof Span ? into.span(key) : writeTuple(into, key);
  }
}

/** A space inside a transaction. A borrowed span must be copied before it is stored. */
export class WritableSpace extends KeySpace {
  readonly #writer: Writer;

  constructor(writer: Writer, owner: number, id: number) {
    super(writer, owner, id);
    this.#writer = writer;
  }

  /** Returns whether the key is new. */
  put(key: SpaceKey, value: Span | Uint8Array = EMPTY): boolean {
    return this.#writer.put(this.absolute(key, first), value instanceof Span ? value : Span.of(value));
  }

  /** Returns whether the key was there. */
  delete(key: SpaceKey): boolean {
    return this.#writer.delete(this.absolute(key, first));
  }

  /** Deletes the keys from `start` up to, but not including, `end`. */
  clear(start: SpaceKey = EMPTY, end?: SpaceKey): void {
    this.#writer.clear(this.absolute(start, first), this.absolute(end, second));
  }
}

function writePrefix(writer: ByteWriter, owner: number, space: number): ByteWriter {
  writeInteger(writer, owner);
  writeInteger(writer, space);
  return writer;
}
