import { CoppiceError, type Span } from "@coppice/base";
import type { IndexView } from "../indexing/index-kind.js";
import type { Row, Stamp } from "../keys/row.js";
import type { Index, Table } from "../schema/table.js";
import type { KeySpace } from "../space/key-space.js";
import type { TenantView } from "../tenants/tenant-view.js";
import { sealToken, unsealToken } from "./token.js";

/** One collection of one tenant, in one state: what queries and index readers read. */
export class Store {
  /** Entries by encoded primary key, which `table.format` decodes. */
  readonly records: KeySpace;

  constructor(
    readonly view: TenantView,
    readonly table: Table,
  ) {
    view.catalog.require(table);
    this.records = view.space(table.id);
  }

  /** The record with this encoded primary key. It may be frozen and shared with other readers. */
  row(key: Span): Row | undefined {
    const { cache, number } = this.view;
    const cached = cache?.find(number, this.table, key);
    if (cached !== undefined) return cached;
    const value = this.records.find(key);
    if (value === undefined) return undefined;
    const row = this.table.format.decode(key, value);
    if (row !== undefined) cache?.offer(number, this.table, key, row, value.length);
    return row;
  }

  /** The entries of `index`, unless it is being built for this tenant or has been removed. */
  entries(index: Index): KeySpace | undefined {
    return this.view.isReadable(this.table, index) ? this.view.space(index.id) : undefined;
  }

  /** Like `entries`, for a caller that has no other way to answer. */
  openIndex(index: Index): IndexView {
    const space = this.entries(index);
    if (space !== undefined) return new OpenIndex(this, index, space);
    const details = { collection: this.table.name, index: index.name };
    const name = `index ${details.collection}.${details.index}`;
    if (this.view.catalog.has(index.id)) {
      throw new CoppiceError("INDEX_BUILDING", `${name} is being built; await tenant.ready()`, details);
    }
    throw new CoppiceError(
      "SCHEMA",
      `${name} was removed or redefined; use the database that evolve returned`,
      details,
    );
  }
}

/** What an index kind sees of a store. Its fields are private, so a kind has no route to another tenant. */
class OpenIndex implements IndexView {
  readonly #store: Store;
  readonly #index: Index;

  constructor(
    store: Store,
    index: Index,
    readonly space: KeySpace,
  ) {
    this.#store = store;
    this.#index = index;
  }

  get id() {
    return this.#index.id;
  }

  row(key: Span) {
    return this.#store.row(key);
  }

  latest() {
    const { counter, era } = this.#store.view.header;
    return { counter, era };
  }

  issued(stamp: Stamp) {
    return this.#store.view.issued(stamp);
  }

  now() {
    return this.#store.view.core.now();
  }

  seal(query: string, position: Span) {
    return sealToken(this.#store.view.id.key, this.#bindingOf(query), position);
  }

  unseal(query: string, token: unknown) {
    return unsealToken(this.#store.view.id.key, this.#bindingOf(query), token);
  }

  #bindingOf(query: string): string {
    return `${this.#store.table.name} ${this.#index.signature} ${query}`;
  }
}
