import { type CoppiceError, EMPTY, type Span } from "@coppice/base";
import type { TenantWriter } from "../tenants/tenant-writer.js";
import { markReady, markUnready, type Stall } from "../tenants/unready.js";
import { ReadAhead } from "./read-ahead.js";
import { isStorageFault, stallError } from "./stall.js";

// Work is counted in units, each roughly a microsecond, since the clock may stand still.

/** The work of one background slice. */
export const SLICE_UNITS = 3000;
/** What a tenant's upgrade may add to the write that brings it about. */
const UPGRADE_UNITS = 1000;
const READ_BYTES_PER_UNIT = 1024;
const WRITTEN_BYTES_PER_UNIT = 32;
/** A build's first slice fills a few new pages. Later ones may touch another page for each record. */
const FIRST_RECORD_UNITS = 1;
const LATER_RECORD_UNITS = 12;

export interface BuildSlice {
  /** Whether another slice would get further. */
  readonly more: boolean;
  /** What stopped the first of the builds that are stuck. */
  readonly error: CoppiceError | undefined;
}

/**
 * Brings a tenant up to the schema: it gives up dropped spaces and starts on new indexes, which is all
 * that a small tenant needs. Only inside `atomically`.
 */
export function upgradeTenant(tenant: TenantWriter): void {
  const { header, catalog, core } = tenant;
  for (const { id, version } of catalog.stored.dropped) {
    if (version <= header.schemaVersion) continue;
    header.forget(id);
    core.sweeper.discard(tenant.writer, [tenant.number, id]);
  }
  for (const { id, since } of catalog.stored.tables.flatMap((table) => table.indexes)) {
    if (since > header.schemaVersion) header.setBuild(id, EMPTY);
  }
  header.schemaVersion = catalog.version;
  if (advanceBuilds(tenant, UPGRADE_UNITS).more) core.builder.request(tenant.id);
}

/** Indexes one slice of records, and saves how far each build has come. Only inside `atomically`. */
export function advanceBuilds(tenant: TenantWriter, units = SLICE_UNITS): BuildSlice {
  const { header, transaction } = tenant;
  const builds = [...(header.builds ?? [])];
  const lastUnit = transaction.units + units;
  const stalls: Stall[] = [];
  let firstError: CoppiceError | undefined;
  for (const [position, [indexId, from]] of builds.entries()) {
    // In equal shares, so that the builds keep close and each page of records comes from the disk once.
    const error = advance(tenant, indexId, from, (lastUnit - transaction.units) / (builds.length - position));
    if (error !== undefined) stalls.push({ indexId, code: error.code, message: error.message });
    firstError ??= error;
  }

  if (header.builds === undefined) markReady(tenant.writer, tenant.id);
  else markUnready(tenant.writer, tenant.id, stalls);
  return { more: (header.builds?.size ?? 0) > stalls.length, error: firstError };
}

/** Returns the error of a record that cannot be indexed. The build then stays at that record. */
function advance(tenant: TenantWriter, indexId: number, from: Span, units: number): CoppiceError | undefined {
  const { header, writer, transaction, core } = tenant;
  const { table, index } = tenant.catalog.indexOf(indexId);
  const decode = table.decoderFor(index);
  const space = tenant.writable(indexId);
  const recordUnits = from.length === 0 ? FIRST_RECORD_UNITS : LATER_RECORD_UNITS;
  const lastUnit = transaction.units + units;
  for (const records = new ReadAhead(tenant.space(table.id).scan(from)); records.next(); ) {
    const { key, value } = records;
    if (transaction.units >= lastUnit) {
      header.setBuild(indexId, key);
      return undefined;
    }
    const mark = writer.mark();
    try {
      const after = decode(key, value);
      if (after !== undefined)
        index.bound.update(space, { key, before: undefined, after, stamp: after, now: core.now });
    } catch (cause) {
      if (isStorageFault(cause)) throw cause;
      writer.rollback(mark);
      header.setBuild(indexId, key);
      return stallError(tenant.id, table, index, key, cause);
    }
    transaction.units +=
      recordUnits + value.length / READ_BYTES_PER_UNIT + (writer.mark() - mark) / WRITTEN_BYTES_PER_UNIT;
  }
  header.forget(indexId);
  return undefined;
}
