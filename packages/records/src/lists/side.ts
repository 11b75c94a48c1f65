import { ByteWriter, type Span, writeInteger } from "@coppice/base";
import type { Table } from "../schema/table.js";
import type { WritableSpace } from "../space/key-space.js";
import { sideSpaceOf } from "../space/layout.js";
import { encodeNumber } from "../space/numbers.js";
import { past } from "../space/past.js";
import type { Scan } from "../space/scan.js";
import type { TenantView } from "../tenants/tenant-view.js";
import type { TenantWriter } from "../tenants/tenant-writer.js";
import { headKey, itemKey, revisionsKey } from "./layout.js";

const key = new ByteWriter();

/** Walks the values that an item had before its newest, oldest first. */
export function scanRevisions(view: TenantView, table: Table, item: Span): Scan {
  return view.space(sideSpaceOf(table.id)).scan(revisionsKey(key, item), past(key));
}

/** How many bytes those values take, without decoding them. */
export function revisionBytes(view: TenantView, table: Table, list: string, position: number): number {
  const scan = scanRevisions(view, table, itemKey(new ByteWriter(), list, position));
  let bytes = 0;
  while (scan.next()) bytes += scan.value().length;
  return bytes;
}

/** Writes heads and superseded values, and counts their bytes in the tenant's usage. Only inside `atomically`. */
export class SideWriter {
  private readonly space: WritableSpace;

  constructor(
    private readonly tenant: TenantWriter,
    private readonly table: Table,
  ) {
    this.space = tenant.writable(sideSpaceOf(table.id));
  }

  setHead(name: string, position: number): void {
    const stored = this.space.find(headKey(key.recycle(), name));
    this.put(encodeNumber(position), stored === undefined ? 0 : key.length + stored.length);
  }

  addRevision(item: Span, index: number, value: Span): void {
    writeInteger(revisionsKey(key, item), index);
    this.put(value, 0);
  }

  eraseRevisions(item: Span): void {
    let bytes = 0;
    for (const scan = scanRevisions(this.tenant, this.table, item); scan.next(); ) {
      bytes += scan.key.length + scan.value().length;
    }
    this.space.clear(revisionsKey(key, item), past(key));
    this.tenant.header.addUsage(this.table.id, 0, -bytes);
  }

  private put(value: Span, replacedBytes: number): void {
    this.space.put(key, value);
    this.tenant.header.addUsage(this.table.id, 0, key.length + value.length - replacedBytes);
  }
}
