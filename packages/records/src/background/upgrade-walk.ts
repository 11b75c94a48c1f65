import { ByteReader, ByteWriter, EMPTY, Span, type Tuple } from "@coppice/base";
import type { Reader, Writer } from "@coppice/btree";
import { SLICE_UNITS } from "../indexing/build.js";
import type { StoredSchema } from "../schema/stored-schema.js";
import { COUNTERS_SPACE } from "../space/layout.js";
import { systemSpace, writableSystemSpace } from "../space/system.js";
import { directoryOf } from "../tenants/directory.js";
import { TenantId } from "../tenants/tenant-id.js";
import type { Transaction } from "../tenants/transaction.js";

// After a schema change, tenants are upgraded at their next write, or when this walk over the directory
// reaches them. So the change itself costs the same for a million tenants as for one.

/** A walk that has not finished. */
export interface Walk {
  /** The oldest schema change that some tenant may not have had. */
  readonly since: number;
  /** The directory key to go on from. */
  readonly next: Span;
}

const WALK_KEY: Tuple = ["upgrade"];
const UNITS_PER_TENANT = 16;

// | since, varint | next |
export function readWalk(reader: Reader): Walk | undefined {
  const stored = systemSpace(reader, COUNTERS_SPACE).find(WALK_KEY);
  if (stored === undefined) return undefined;
  const rest = new ByteReader(Span.of(stored.copy()));
  return { since: rest.varint(), next: rest };
}

function writeWalk(writer: Writer, { since, next }: Walk): void {
  writableSystemSpace(writer, COUNTERS_SPACE).put(WALK_KEY, new ByteWriter().varint(since).span(next));
}

/** The latest version of `schema` that gave tenants anything to do: an index to build or a space to drop. */
export function lastDemandingVersion({ tables, dropped }: StoredSchema): number {
  const added = tables.flatMap((table) => table.indexes.map((index) => index.since));
  return Math.max(0, ...added, ...dropped.map((space) => space.version));
}

/** Starts the walk again, if the latest change in `schema` gives tenants anything to do. */
export function queueUpgrade(writer: Writer, schema: StoredSchema): void {
  if (lastDemandingVersion(schema) === schema.version) {
    writeWalk(writer, { since: readWalk(writer)?.since ?? schema.version, next: EMPTY });
  }
}

/** Upgrades one slice of tenants, and says whether there are more. */
export function continueWalk(transaction: Transaction): boolean {
  const { writer, catalog } = transaction;
  const walk = readWalk(writer);
  if (walk === undefined) return false;
  for (const scan = directoryOf(writer).scan(walk.next); scan.next(); ) {
    if (transaction.units >= SLICE_UNITS) {
      writeWalk(writer, { since: walk.since, next: scan.key });
      return true;
    }
    const tenant = transaction.tenant(TenantId.decode(scan.key));
    if (tenant.header.schemaVersion < catalog.version) tenant.atomically(() => {});
    transaction.units += UNITS_PER_TENANT;
  }
  writableSystemSpace(writer, COUNTERS_SPACE).delete(WALK_KEY);
  return false;
}
