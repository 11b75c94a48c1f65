import { compareSpans } from "@coppice/base";
import type { RowFormat } from "../collections/row-format.js";
import type { RowWrite } from "../collections/write-row.js";
import type { Index, Table } from "../schema/table.js";
import type { TenantWriter } from "../tenants/tenant-writer.js";
import type { Change } from "./index-kind.js";
import { isStorageFault } from "./stall.js";

/** Tells each index of a write that was made through `table`. Only inside `atomically`. */
export function maintainIndexes(tenant: TenantWriter, table: Table, write: RowWrite): void {
  const { key, stored, value, row, stamp } = write;
  const { builds } = tenant.header;
  // The catalog's indexes and not the table's, since the handle may be older than the schema.
  const current = tenant.catalog.tableOf(table.id);
  let change!: Change;
  let changeFormat: RowFormat | undefined;
  for (const index of current.indexes) {
    if (index.format !== changeFormat) {
      changeFormat = index.format;
      const decode = changeFormat === current.format ? current.decodeKeyed : changeFormat.decode;
      const after = changeFormat === table.format ? row : value && decode(key, value);
      change = { key, before: stored && decode(key, stored), after, stamp, now: tenant.core.now };
    }
    const unbuiltFrom = builds?.get(index.id);
    // An index without its code refuses the write, even one ahead of its build.
    if (unbuiltFrom === undefined || index.lacksCode || compareSpans(key, unbuiltFrom) < 0)
      update(tenant, index, change);
    else if (index.definition.kind.idempotent) updateAheadOfBuilder(tenant, index, change);
  }
  // The write may have mended what a build is stuck on.
  if (builds !== undefined) tenant.core.builder.request(tenant.id);
}

function update(tenant: TenantWriter, index: Index, change: Change): void {
  if (mayAlter(index, change)) index.bound.update(tenant.writable(index.id), change);
}

/** An index without history follows from its inputs, so a save that leaves them alone is nothing to it. */
function mayAlter({ inputs, definition }: Index, { before, after }: Change): boolean {
  if (before === undefined || after === undefined || inputs === undefined || definition.kind.history)
    return true;
  for (const field of inputs) {
    // A computed field would only be computed twice more.
    if (field.sources === undefined || !Object.is(field.read(before), field.read(after))) return true;
  }
  return false;
}

/** The old record may or may not be in the index, so the kind must not work from a difference. */
function updateAheadOfBuilder(tenant: TenantWriter, index: Index, change: Change): void {
  const space = tenant.writable(index.id);
  const mark = tenant.writer.mark();
  try {
    if (change.before !== undefined) index.bound.update(space, { ...change, after: undefined });
  } catch (error) {
    if (isStorageFault(error)) throw error;
    // A record that the index cannot take was never in it, and this write may be the one that mends it.
    tenant.writer.rollback(mark);
  }
  if (change.after !== undefined) index.bound.update(space, { ...change, before: undefined });
}
