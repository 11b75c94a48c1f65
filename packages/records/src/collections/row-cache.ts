import { ByteReader, ByteWriter, hashSpan, type Span, startsWith } from "@coppice/base";
import type { Engine } from "@coppice/btree";
import { type Row, readStamp, writeStamp } from "../keys/row.js";
import type { AnyRecord } from "../proto/index.js";
import type { Table } from "../schema/table.js";
import { RecordsByHash } from "./records-by-hash.js";

// What 64-bit V8 spends on a value, beyond the bytes that store it.
const OBJECT_BYTES = 32;
const STRING_BYTES = 24;
const NUMBER_BYTES = 8;
const BIGINT_BYTES = 32;

/** A larger record would push out many that are likelier to be read again. */
const MAX_STORED_BYTES = 256 * 1024;
/** A cache that is full, or mostly notes of evicted rows, starts afresh after this many such rows for each it holds. */
const TURNOVER = 16;
const LEAST_TURNOVER = 10_000;
/** Pages go on growing after rows have filled the rest, and a few more are no reason to lose all rows. */
const OVERDRAFT = 1.125;

const note = new ByteReader();

/**
 * Decoded, frozen records of the published state, in the part of `cacheBytes` that pages do not need.
 * When full it refuses new rows: replacing them one by one would make the collector copy every record
 * that a large scan reads.
 *
 * Records are only ever replaced or deleted by key, and each such key is evicted as its commit is
 * published. Ranges are cleared only once nothing links to them.
 */
export class RowCache {
  private rows = new RecordsByHash();
  /** For each row: | its record's size | tenant | position in `tables` | stamp | key length | key | */
  private notes = new ByteWriter();
  private readonly tables: Table[] = [];
  private recordBytes = 0;
  private turnover = 0;

  constructor(private readonly engine: Pick<Engine, "spareCacheBytes">) {}

  get isEmpty(): boolean {
    return this.rows.count === 0;
  }

  private get bytes(): number {
    return this.recordBytes + this.rows.bytes + this.notes.length;
  }

  find(tenant: number, table: Table, key: Span): Row | undefined {
    const slot = this.rows.find(hashOf(tenant, table.id, key));
    if (slot < 0) return undefined;
    const record = this.rows.recordAt(slot);
    this.openNote(slot);
    if (note.varint() !== tenant || this.tables[note.varint()] !== table) return undefined;
    const { counter, era } = readStamp(note);
    return note.varint() === key.length && startsWith(note, key) ? { record, counter, era } : undefined;
  }

  /** Freezes and keeps the record, if there is room. */
  offer(tenant: number, table: Table, key: Span, row: Row, storedBytes: number): void {
    if (storedBytes > MAX_STORED_BYTES || !this.hasRoom()) return;
    const bytes = storedBytes + freeze(row.record);
    if (Number.isNaN(bytes)) return;
    const hash = hashOf(tenant, table.id, key);
    this.remove(hash);
    if (!this.rows.add(hash, row.record, this.notes.end)) return;
    if (!this.tables.includes(table)) this.tables.push(table);
    this.notes.varint(bytes).varint(tenant).varint(this.tables.indexOf(table));
    writeStamp(this.notes, row).varint(key.length).span(key);
    this.recordBytes += bytes;
  }

  evict(tenant: number, spaceId: number, key: Span): void {
    if (this.tables.some((table) => table.id === spaceId)) this.remove(hashOf(tenant, spaceId, key));
  }

  /** Gives way to pages, which have the first claim on `cacheBytes`. */
  shrink(): void {
    if (!this.isEmpty && this.bytes > OVERDRAFT * this.engine.spareCacheBytes) this.clear();
  }

  clear(): void {
    this.rows = new RecordsByHash();
    this.notes = new ByteWriter();
    this.tables.length = 0;
    this.recordBytes = 0;
    this.turnover = 0;
  }

  private hasRoom(): boolean {
    if (this.turnover > TURNOVER * this.rows.count + LEAST_TURNOVER) this.clear();
    if (this.bytes < this.engine.spareCacheBytes) return true;
    this.turnover++;
    this.shrink();
    return false;
  }

  private remove(hash: number): void {
    const slot = this.rows.find(hash);
    if (slot < 0) return;
    this.recordBytes -= this.openNote(slot);
    this.rows.remove(slot);
    this.turnover++;
  }

  /** Points `note` past the record's size, and returns that. */
  private openNote(slot: number): number {
    return note.point(this.notes, this.rows.noteAt(slot), this.notes.end).varint();
  }
}

function hashOf(tenant: number, tableId: number, key: Span): number {
  return (hashSpan(key) + Math.imul(tenant, 0x85ebca6b) + Math.imul(tableId, 0xc2b2ae35)) | 1;
}

/** Freezes `value` deeply, and estimates its overhead. NaN if it holds bytes, which cannot be frozen and so not shared. */
function freeze(value: AnyRecord): number {
  if (value instanceof Uint8Array) return Number.NaN;
  let bytes = OBJECT_BYTES;
  if (Array.isArray(value)) for (const element of value) bytes += freezeValue(element);
  else for (const name in value) bytes += freezeValue(value[name]);
  Object.freeze(value);
  return bytes;
}

function freezeValue(value: unknown): number {
  if (typeof value === "string") return STRING_BYTES;
  if (typeof value === "object") return freeze(value as AnyRecord);
  return typeof value === "bigint" ? BIGINT_BYTES : NUMBER_BYTES;
}
