import { ByteWriter } from "@coppice/base";
import type { WriteOptions } from "../collections/if-version.js";
import { Store } from "../collections/store.js";
import { versionOf } from "../keys/row.js";
import type { AnyRecord } from "../proto/index.js";
import type { Table } from "../schema/table.js";
import { past } from "../space/past.js";
import type { Source } from "../tenants/source.js";
import { TenantWriter } from "../tenants/tenant-writer.js";
import { listKey, positionIn } from "./layout.js";
import { takePosition } from "./positions.js";
import { ReadableList } from "./reader.js";
import { Slot } from "./slot.js";
import type { ListItem, ListWriter } from "./types.js";

const cleared = new ByteWriter();

/** `tenant.threads.of(name)`. Outside a transaction its writes are `MISUSE`. `types.ts` documents its calls. */
export class WritableList extends ReadableList implements ListWriter<AnyRecord, AnyRecord> {
  readonly #source: Source;
  readonly #table: Table;
  readonly #name: string;

  constructor(source: Source, table: Table, name: string) {
    super(source, table, name);
    this.#source = source;
    this.#table = table;
    this.#name = name;
  }

  push(input: AnyRecord): number {
    const tenant = this.#tenant();
    const table = this.#table;
    const value = table.format.type.codec.normalize(input);
    return tenant.atomically(() => {
      const position = takePosition(tenant, table, this.#name);
      new Slot(tenant, table, this.#name, position).save(value, 1);
      return position;
    });
  }

  replace(position: number, input: AnyRecord, options?: WriteOptions): string {
    return this.#edit(position, input, options, false);
  }

  revise(position: number, input: AnyRecord, options?: WriteOptions): string {
    return this.#edit(position, input, options, true);
  }

  tombstone(position: number, options?: WriteOptions): string {
    const slot = this.#load(position).require(false).checkVersion(options);
    return versionOf(slot.tenant.atomically(() => slot.erase(true)));
  }

  remove(position: number, options?: WriteOptions): boolean {
    const slot = this.#load(position).checkVersion(options);
    if (!slot.isEmpty) slot.tenant.atomically(() => slot.erase(false));
    return !slot.isEmpty;
  }

  shift(): ListItem<AnyRecord> | undefined {
    this.#tenant();
    const first = this.at(0);
    if (first !== undefined) this.remove(first.position);
    return first;
  }

  clear(): void {
    const tenant = this.#tenant();
    const scan = new Store(tenant, this.#table).records.scan(listKey(cleared, this.#name), past(cleared));
    // With nothing to remove, a tenant that does not exist must not be created.
    if (!scan.next()) return;
    // Item by item, since indexes and the row cache must hear of each.
    tenant.atomically(() => {
      do this.#load(positionIn(scan.key, cleared.length)).erase(false);
      while (scan.next());
    });
  }

  #edit(position: number, input: AnyRecord, options: WriteOptions | undefined, keepsOld: boolean): string {
    const tenant = this.#tenant();
    const value = this.#table.format.type.codec.normalize(input);
    const slot = this.#load(position).require(true).checkVersion(options);
    return tenant.atomically(() => {
      if (keepsOld) slot.archive();
      return versionOf(slot.save(value, keepsOld ? slot.revisions + 1 : slot.revisions));
    });
  }

  #load(position: number): Slot {
    return new Slot(this.#tenant(), this.#table, this.#name, position).load();
  }

  #tenant(): TenantWriter {
    const tenant = TenantWriter.of(this.#source);
    tenant.catalog.require(this.#table);
    return tenant;
  }
}
