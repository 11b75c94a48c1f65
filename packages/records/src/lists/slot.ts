import { ByteWriter, CoppiceError, checkInteger, type Span } from "@coppice/base";
import { checkVersion, type WriteOptions } from "../collections/if-version.js";
import { Store } from "../collections/store.js";
import { writeRow } from "../collections/write-row.js";
import type { Stamp } from "../keys/row.js";
import type { AnyRecord } from "../proto/index.js";
import type { Table } from "../schema/table.js";
import type { TenantWriter } from "../tenants/tenant-writer.js";
import { beginItem, newestOf, revisionsOf, rowOf, TOMBSTONE } from "./item.js";
import { itemKey } from "./layout.js";
import { retirePosition } from "./positions.js";
import { SideWriter } from "./side.js";

// Writes are synchronous and never nest, so they share these buffers.
const key = new ByteWriter();
const oldItem = new ByteWriter();
const newItem = new ByteWriter();

/** One position of one list, for the length of one write. It changes only inside `atomically`. */
export class Slot {
  /** What the slot holds, copied out of the tree that is about to change. */
  private stored: Span | undefined = undefined;
  revisions = 0;

  /** A slot that is taken to be empty until `load` is called. */
  constructor(
    readonly tenant: TenantWriter,
    private readonly table: Table,
    private readonly name: string,
    private readonly position: number,
  ) {
    itemKey(key, name, checkInteger(position, "position"));
  }

  get isEmpty(): boolean {
    return this.stored === undefined;
  }

  load(): this {
    const stored = new Store(this.tenant, this.table).records.find(key);
    if (stored !== undefined) {
      this.stored = oldItem.recycle().span(stored);
      this.revisions = revisionsOf(this.stored);
    }
    return this;
  }

  /** Throws `NOT_FOUND` unless there is an item, or with `mustBeLive` one that has a value. */
  require(mustBeLive: boolean): this {
    if (mustBeLive ? this.revisions !== TOMBSTONE : !this.isEmpty) return this;
    const collection = this.table.name;
    const found = this.isEmpty ? "no item" : "only a tombstone";
    throw new CoppiceError("NOT_FOUND", `this list in ${collection} has ${found} at that position`, {
      collection,
      key: [this.name, this.position],
    });
  }

  checkVersion(options: WriteOptions | undefined): this {
    checkVersion(options, this.table, [this.name, this.position], this.stored);
    return this;
  }

  /** Stores a normalized value as the newest of `revisions`. */
  save(value: AnyRecord, revisions: number): Stamp {
    const { tenant, table, stored } = this;
    const stamp = tenant.nextStamp();
    table.format.type.codec.write(beginItem(newItem, stamp, revisions), value);
    const row = rowOf(this.name, this.position, value, stamp);
    writeRow(tenant, table, { key, stored, value: newItem, row, stamp });
    return stamp;
  }

  /** Copies the newest value into the history as bytes, which keeps fields that this schema does not know. */
  archive(): void {
    new SideWriter(this.tenant, this.table).addRevision(key, this.revisions - 1, newestOf(this.stored!));
  }

  /** Drops the value and its history. */
  erase(leaveTombstone: boolean): Stamp {
    const { tenant, table, stored } = this;
    if (this.revisions > 1) new SideWriter(tenant, table).eraseRevisions(key);
    const stamp = tenant.nextStamp();
    const value = leaveTombstone ? beginItem(newItem, stamp, TOMBSTONE) : undefined;
    writeRow(tenant, table, { key, stored, value, row: undefined, stamp });
    if (!leaveTombstone) retirePosition(tenant, table, this.name, this.position);
    return stamp;
  }
}
