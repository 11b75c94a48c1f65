import { ByteWriter, CoppiceError, compareSpans, invalid, type Span } from "@coppice/base";
import { type Row, type Stamp, unstamped, versionOf, writeStamp } from "../keys/row.js";
import type { AnyRecord } from "../proto/index.js";
import { keysToDelete } from "../query/calls.js";
import type { Table } from "../schema/table.js";
import type { Source } from "../tenants/source.js";
import { TenantWriter } from "../tenants/tenant-writer.js";
import { checkVersion, storedVersion, type WriteOptions } from "./if-version.js";
import { encodeKey, keyOf } from "./primary-key.js";
import { recordStart } from "./row-format.js";
import { Store } from "./store.js";
import { TableHandle } from "./table-handle.js";
import { writeRow } from "./write-row.js";

// Calls are synchronous and never nest, so they share these buffers.
const lookupKey = new ByteWriter();
const writtenKey = new ByteWriter();
const oldValue = new ByteWriter();
const newValue = new ByteWriter();

/** `tenant.notes`, on the published state, a snapshot or a transaction. `types.ts` documents its calls. */
export class CollectionHandle extends TableHandle {
  readonly #source: Source;
  readonly #table: Table;

  constructor(source: Source, table: Table) {
    super(source, table);
    this.#source = source;
    this.#table = table;
  }

  get(key: unknown): AnyRecord | undefined {
    return this.#store().row(encodeKey(this.#table, key, lookupKey))?.record;
  }

  getMany(keys: readonly unknown[]): (AnyRecord | undefined)[] {
    const store = this.#store();
    if (!Array.isArray(keys)) throw invalid("getMany takes an array of keys");
    return Array.from(keys, (key) => store.row(encodeKey(this.#table, key, lookupKey))?.record);
  }

  has(key: unknown): boolean {
    return this.#store().records.has(encodeKey(this.#table, key, lookupKey));
  }

  version(key: unknown): string | undefined {
    return storedVersion(this.#store().records.find(encodeKey(this.#table, key, lookupKey)));
  }

  put(record: AnyRecord, options?: WriteOptions): string {
    return this.#save(record, options, false);
  }

  insert(record: AnyRecord): string {
    return this.#save(record, undefined, true);
  }

  update(key: unknown, patch: unknown, options?: WriteOptions): string {
    const tenant = TenantWriter.of(this.#source);
    const table = this.#table;
    const { format, name: collection } = table;
    const stored = load(tenant, table, encodeKey(table, key, writtenKey));
    checkVersion(options, table, key, stored);
    if (stored === undefined) {
      throw new CoppiceError("NOT_FOUND", `${collection} has no record with this key to update`, {
        collection,
        key,
      });
    }
    return tenant.atomically(() => {
      const stamp = tenant.nextStamp();
      format.type.codec.patch(
        writeStamp(newValue.recycle(), stamp),
        stored,
        recordStart(stored),
        stored.end,
        patch,
        tenant.catalog.storedTable(table.id).history,
      );
      const row = table.decodeKeyed(writtenKey, newValue)!;
      if (compareSpans(format.key.write(lookupKey.reset(), keyOf(table, row)), writtenKey) !== 0) {
        throw invalid("update cannot change the key; delete the record and insert another", {
          collection,
          key,
        });
      }
      return storeNewValue(tenant, table, stored, row, stamp);
    });
  }

  delete(key: unknown, options?: WriteOptions): boolean {
    const tenant = TenantWriter.of(this.#source);
    const table = this.#table;
    const stored = load(tenant, table, encodeKey(table, key, writtenKey));
    checkVersion(options, table, key, stored);
    if (stored !== undefined) tenant.atomically(() => remove(tenant, table, stored));
    return stored !== undefined;
  }

  deleteWhere(where: unknown): number {
    const tenant = TenantWriter.of(this.#source);
    const table = this.#table;
    const keys = keysToDelete(this.#store(), where)[Symbol.iterator]();
    let step = keys.next();
    // With nothing to delete, a tenant that does not exist must not be created.
    if (step.done) return 0;
    return tenant.atomically(() => {
      let count = 0;
      for (; !step.done; step = keys.next(), count++) {
        remove(tenant, table, load(tenant, table, writtenKey.reset().span(step.value))!);
      }
      return count;
    });
  }

  #save(input: AnyRecord, options: WriteOptions | undefined, mustBeNew: boolean): string {
    const tenant = TenantWriter.of(this.#source);
    const table = this.#table;
    const { format, name: collection } = table;
    const record = format.type.codec.normalize(input);
    const values = keyOf(table, unstamped(record));
    const stored = load(tenant, table, format.key.store(writtenKey.recycle(), values));
    const key = format.key.present(values);
    checkVersion(options, table, key, stored);
    if (mustBeNew && stored !== undefined) {
      const message = `${collection} already has a record with this key; use put to replace it`;
      throw new CoppiceError("EXISTS", message, { collection, key });
    }
    return tenant.atomically(() => {
      const stamp = tenant.nextStamp();
      format.type.codec.write(writeStamp(newValue.recycle(), stamp), record);
      return storeNewValue(tenant, table, stored, { record, counter: stamp.counter, era: stamp.era }, stamp);
    });
  }

  #store(): Store {
    return new Store(this.#source.view(), this.#table);
  }
}

/** The stored value, copied out of the tree that is about to change. */
function load(tenant: TenantWriter, table: Table, key: Span): Span | undefined {
  const stored = new Store(tenant, table).records.find(key);
  return stored && oldValue.recycle().span(stored);
}

/** Stores `newValue` under `writtenKey`, and returns its version. */
function storeNewValue(
  tenant: TenantWriter,
  table: Table,
  stored: Span | undefined,
  row: Row,
  stamp: Stamp,
): string {
  writeRow(tenant, table, { key: writtenKey, stored, value: newValue, row, stamp });
  return versionOf(stamp);
}

function remove(tenant: TenantWriter, table: Table, stored: Span): void {
  writeRow(tenant, table, {
    key: writtenKey,
    stored,
    value: undefined,
    row: undefined,
    stamp: tenant.nextStamp(),
  });
}
