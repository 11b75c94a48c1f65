import { ByteWriter, CoppiceError, type Span } from "@coppice/base";
import type { Core } from "../core.js";
import { type StoredTable, spacesOf } from "../schema/stored-schema.js";
import { ERAS_SPACE, NO_TENANT, PLAIN_SPACE } from "../space/layout.js";
import { writePair } from "../space/pairs.js";
import type { CollectionUsage } from "../tenants/header.js";
import { FixedState } from "../tenants/published.js";
import type { TenantId } from "../tenants/tenant-id.js";
import type { TenantView } from "../tenants/tenant-view.js";
import { writeFrames } from "./frames.js";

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

// A frame is one slice of work, for the exporter and for the importer. It ends at either of these.
const FRAME_BYTES = 256 * 1024;
const FRAME_ENTRIES = 4096;

export function exportTenant(core: Core, id: TenantId): AsyncIterableIterator<Uint8Array> {
  return writeFrames(payloads(core, id));
}

async function* payloads(core: Core, id: TenantId): AsyncGenerator<Span> {
  const state = FixedState.take(core);
  try {
    const view = state.tenant(id).view();
    if (view.number === NO_TENANT)
      throw new CoppiceError("NOT_FOUND", "there is no such tenant to export", { tenant: id.name });
    const manifest = manifestOf(view);
    const frame = new ByteWriter(FRAME_BYTES);
    yield frame.text(JSON.stringify(manifest));
    frame.reset();
    let entryCount = 0;
    for (const spaceId of [...FIXED_SPACES, ...manifest.tables.flatMap(spacesOf)]) {
      for (const scan = view.space(spaceId).scan(); scan.next(); ) {
        writePair(frame.varint(spaceId), scan.key, scan.value());
        if (frame.length < FRAME_BYTES && ++entryCount < FRAME_ENTRIES) continue;
        yield frame;
        frame.recycle();
        entryCount = 0;
        await core.engine.scheduler.turn();
      }
    }
    if (frame.length > 0) yield frame;
  } finally {
    state.close();
  }
}

function manifestOf(view: TenantView): Manifest {
  const { counter, era, usage, schemaVersion, builds } = view.header;
  const tables = view.catalog.stored.tables
    .filter((table) => spacesOf(table).some((spaceId) => !view.isEmpty(spaceId)))
    .map((table) => ({
      ...table,
      indexes: table.indexes.filter(({ id, since }) => since <= schemaVersion && !builds?.has(id)),
    }));
  return { counter, era, usage, tables };
}
