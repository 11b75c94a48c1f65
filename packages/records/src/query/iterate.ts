import { Store } from "../collections/store.js";
import type { Row } from "../keys/row.js";
import type { AnyRecord } from "../proto/index.js";
import type { Table } from "../schema/table.js";
import type { Lease, Source } from "../tenants/source.js";
import { TenantWriter } from "../tenants/tenant-writer.js";
import { planQuery } from "./calls.js";
import { IterationGuard } from "./iteration-guard.js";
import { Prepared } from "./prepared.js";
import type { Projection } from "./projection.js";
import { checkQuery } from "./request.js";
import { openPlan } from "./run/open.js";
import type { Rows } from "./run/rows.js";

/** All matches of `query`, read as they are asked for. A wrong query throws at once. */
export function iterateQuery(source: Source, table: Table, query: unknown): IterableIterator<AnyRecord> {
  const lease = source.lease();
  try {
    return new QueryIterator(lease, table, query);
  } catch (error) {
    lease.release();
    throw error;
  }
}

class QueryIterator implements IterableIterator<AnyRecord> {
  readonly #lease: Lease;
  readonly #rows: Rows;
  readonly #projection: Projection | undefined;
  /** Only a transaction can change under an iterator. */
  readonly #guard: IterationGuard | undefined;
  /** 0 once the lease is released. */
  #remaining: number;

  constructor(lease: Lease, table: Table, query: unknown) {
    const checked = checkQuery(Prepared.of(table), query, false);
    const view = lease.view();
    const store = new Store(view, table);
    this.#lease = lease;
    this.#rows = openPlan(store, planQuery(store, checked));
    this.#projection = checked.projection;
    this.#guard =
      view instanceof TenantWriter ? new IterationGuard(view, store, checked.request.predicate) : undefined;
    this.#remaining = checked.request.limit;
  }

  [Symbol.iterator](): this {
    return this;
  }

  next(): IteratorResult<AnyRecord> {
    const row = this.#remaining > 0 ? this.#nextRow() : undefined;
    if (row === undefined) return this.return();
    const value = this.#projection === undefined ? row.record : this.#projection.of(row);
    if (this.#remaining === 1) this.return();
    else this.#remaining--;
    return { done: false, value };
  }

  return(): IteratorResult<AnyRecord> {
    if (this.#remaining > 0) this.#lease.release();
    this.#remaining = 0;
    return { done: true, value: undefined };
  }

  #nextRow(): Row | undefined {
    // This throws once the transaction has ended, or the snapshot is closed.
    this.#lease.view();
    try {
      while (this.#rows.next()) {
        const row = this.#guard === undefined ? this.#rows.row() : this.#guard.admit(this.#rows);
        if (row !== undefined) return row;
      }
      return undefined;
    } catch (error) {
      // A loop does not call `return` on an iterator that threw.
      this.return();
      throw error;
    }
  }
}
