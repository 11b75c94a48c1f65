import { ByteReader, CoppiceError, type Span, unpack } from "@coppice/base";
import type { Index, Table } from "../schema/table.js";
import type { TenantId } from "../tenants/tenant-id.js";

/** Whether the disk failed a read or a write, which says nothing about the record at hand. */
export function isStorageFault(error: unknown): boolean {
  return error instanceof CoppiceError && error.code === "IO";
}

/** The key of the record that a build is stuck on, as callers see it. */
export function stalledKey({ format }: Table, key: Span): unknown {
  try {
    return format.key.present(format.key.read(new ByteReader(key)));
  } catch {
    // The key may itself be the trouble, by being too wide for the running type.
    return format.key.present(unpack(key.copy()));
  }
}

/** What `ready()` rejects with while `cause` keeps the record at `key` out of an index. */
export function stallError(
  tenant: TenantId,
  table: Table,
  index: Index,
  key: Span,
  cause: unknown,
): CoppiceError {
  const known = cause instanceof CoppiceError ? cause : undefined;
  const reason = known?.message ?? "its code threw";
  const message = `index ${table.name}.${index.name} cannot take a record, and waits until that is fixed: ${reason}`;
  return new CoppiceError(known?.code ?? "INVALID", message, {
    collection: table.name,
    index: index.name,
    tenant: tenant.name,
    key: stalledKey(table, key),
    field: known?.field,
    value: known?.value,
    cause,
  });
}
