import { ByteWriter, checkOptions, compareSpans, PAST_TUPLES } from "@coppice/base";
import type { Core } from "../core.js";
import { NO_TENANT } from "../space/layout.js";
import { exportTenant } from "../transfer/export.js";
import type { Chunks } from "../transfer/frames.js";
import { importTenant } from "../transfer/import.js";
import { directoryOf, unlinkTenant } from "./directory.js";
import { nameIn, TenantId, type TenantName } from "./tenant-id.js";

/** Which tenants `list` gives. */
export interface TenantRange {
  /** Whole segments: `"a"` gives `"a"` and `["a", "b"]`, and not `"ab"`. */
  readonly prefix?: TenantName;
  readonly after?: TenantName;
}

/** The keys of the ids in `range`: from `start` up to, but not including, `end`. */
export function tenantBounds(range: TenantRange): [start: ByteWriter, end: ByteWriter] {
  checkOptions(range, "tenants.list", ["prefix", "after"]);
  const { prefix, after } = range;
  const start = new ByteWriter();
  if (prefix !== undefined && !(Array.isArray(prefix) && prefix.length === 0))
    start.span(TenantId.parse(prefix).key);
  const end = new ByteWriter().span(start).byte(PAST_TUPLES);
  const resume = after === undefined ? start : new ByteWriter().span(TenantId.parse(after).key).byte(0);
  return [compareSpans(resume, start) > 0 ? resume : start, end];
}

/** `db.tenants`: the tenants as wholes. */
export class Tenants {
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
  }

  /** The ids in order, read as they are asked for. */
  list(range: TenantRange = {}): IterableIterator<TenantName> {
    this.#core.engine.checkReadable();
    return this.#names(...tenantBounds(range));
  }

  count(): number {
    this.#core.engine.checkReadable();
    return directoryOf(this.#core.engine.published).count();
  }

  /** The tenant's records, indexes and versions from one snapshot, as bytes that `import` reads. */
  export(id: TenantName): AsyncIterableIterator<Uint8Array> {
    return exportTenant(this.#core, TenantId.parse(id));
  }

  /** Imports an export, whole or not at all, under an id that is not in use. */
  async import(id: TenantName, chunks: Chunks): Promise<void> {
    this.#core.engine.checkReadable();
    await importTenant(this.#core, TenantId.parse(id), chunks);
  }

  /**
   * Makes the tenant unreadable at once, and says whether it existed. Its bytes have left the files when
   * a later `compact()` resolves.
   */
  async delete(id: TenantName): Promise<boolean> {
    const parsed = TenantId.parse(id);
    return this.#core.transact(({ writer, core }) => {
      const number = unlinkTenant(writer, parsed);
      if (number !== NO_TENANT) core.sweeper.discard(writer, [number]);
      return number !== NO_TENANT;
    });
  }

  *#names(start: ByteWriter, end: ByteWriter): Generator<TenantName> {
    const lease = this.#core.engine.lease();
    try {
      for (const scan = directoryOf(lease).scan(start, end); scan.next(); ) yield nameIn(scan.key);
    } finally {
      lease.close();
    }
  }
}
