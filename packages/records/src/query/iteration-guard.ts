import type { Store } from "../collections/store.js";
import type { Row } from "../keys/row.js";
import type { TenantWriter } from "../tenants/tenant-writer.js";
import type { Predicate } from "./filter/predicate.js";
import type { Rows } from "./run/rows.js";

/**
 * Lets a loop write to the records that it iterates over. It gets each record that existed when it began
 * at most once, as that record is now, and none that was inserted since.
 *
 * A record is known by its *origin*: the counter of its last save before the loop began.
 */
export class IterationGuard {
  private readonly firstCounter: number;
  private readonly predecessors: ReadonlyMap<number, number | undefined>;
  /** Origins given. Most loops never meet a changed record, and never pay for moving these into the set. */
  private readonly recentlyGiven: number[] = [];
  private readonly given = new Set<number>();

  constructor(
    private readonly tenant: TenantWriter,
    private readonly store: Store,
    private readonly predicate: Predicate,
  ) {
    this.firstCounter = tenant.header.counter;
    tenant.predecessors ??= new Map();
    this.predecessors = tenant.predecessors;
  }

  /** The record that `rows` stand on, unless the loop must not get it. */
  admit(rows: Rows): Row | undefined {
    // A merge or a sort has read ahead, and a row built from an index has no counter: ask the tree.
    const isCurrent = this.tenant.header.counter === this.firstCounter && rows.row().counter > 0;
    const row = isCurrent ? rows.row() : this.store.row(rows.key());
    let origin = row?.counter;
    while (origin !== undefined && origin > this.firstCounter) origin = this.predecessors.get(origin);
    if (row === undefined || origin === undefined) return undefined;
    if (origin !== row.counter && (this.wasGiven(origin) || !this.predicate.test(row))) return undefined;
    this.recentlyGiven.push(origin);
    return row;
  }

  private wasGiven(origin: number): boolean {
    for (const recent of this.recentlyGiven.splice(0)) this.given.add(recent);
    return this.given.has(origin);
  }
}
