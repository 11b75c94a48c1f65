import { type StoredTable, spacesOf } from "../schema/stored-schema.js";
import { ERAS_SPACE, PLAIN_SPACE } from "../space/layout.js";
import type { CollectionUsage } from "../tenants/header.js";
import type { TenantView } from "../tenants/tenant-view.js";

/**
 * The first frame, as JSON. Each later one holds entries:
 *
 * | space id | key length | key | value length | value |, with varints for the numbers
 */
export interface Manifest {
  readonly counter: number;
  readonly era: number;
  readonly usage: readonly CollectionUsage[];
  /** The tables that hold anything, with their fully built indexes. */
  readonly tables: readonly StoredTable[];
}

/** The spaces outside the schema that travel with a tenant. */
export const FIXED_SPACES = [ERAS_SPACE, PLAIN_SPACE];

export function manifestOf(view: TenantView): Manifest {
  const { header } = view;
  const tables = view.catalog.stored.tables
    .filter((table) => spacesOf(table).some((spaceId) => !view.isEmpty(spaceId)))
    .map((table) => ({
      ...table,
      indexes: table.indexes.filter((index) => header.hasBuilt(index)),
    }));
  return { counter: header.counter, era: header.era, usage: header.usage, tables };
}
