import { ByteWriter, CoppiceError, type Span } from "@coppice/base";
import type { Core } from "../core.js";
import { spacesOf } from "../schema/stored-schema.js";
import { NO_TENANT } from "../space/layout.js";
import { writePair } from "../space/pairs.js";
import { FixedState } from "../tenants/published.js";
import type { TenantId } from "../tenants/tenant-id.js";
import { writeFrames } from "./frames.js";
import { FIXED_SPACES, manifestOf } from "./manifest.js";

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
