import { ByteReader, type Span } from "@coppice/base";
import { maintainIndexes } from "../indexing/maintain.js";
import { type Row, readStamp, type Stamp } from "../keys/row.js";
import type { Table } from "../schema/table.js";
import type { TenantWriter } from "../tenants/tenant-writer.js";

/** One entry's change. None of the spans is borrowed from the tree. */
export interface RowWrite {
  readonly key: Span;
  /** The entry's value until now, if it has one. */
  readonly stored: Span | undefined;
  /** Its new value, which starts with `stamp`; `undefined` deletes it. */
  readonly value: Span | undefined;
  /** What `value` decodes to: at least the fields of `table.decodeKeyed`. */
  readonly row: Row | undefined;
  readonly stamp: Stamp;
}

const reader = new ByteReader();

/** Stores or deletes one entry, and keeps usage and every index in step. Only inside `atomically`. */
export function writeRow(tenant: TenantWriter, table: Table, write: RowWrite): void {
  const { key, stored, value, row, stamp } = write;
  const records = tenant.writable(table.id);
  if (value === undefined) records.delete(key);
  else records.put(key, value);
  tenant.predecessors?.set(stamp.counter, stored && readStamp(reader.open(stored)).counter);

  const wasLive =
    stored !== undefined && (!table.format.hasTombstones || table.decodeKeyed(key, stored) !== undefined);
  const addedBytes = (value ? key.length + value.length : 0) - (stored ? key.length + stored.length : 0);
  tenant.header.addUsage(table.id, Number(row !== undefined) - Number(wasLive), addedBytes);
  if (wasLive || row !== undefined) maintainIndexes(tenant, table, write);
}
