import type { Engine } from "@coppice/btree";
import { queueUpgrade } from "../background/upgrade-walk.js";
import type { Core } from "../core.js";
import type { Catalog } from "./catalog.js";
import type { Declaration } from "./declare.js";
import { reconcile } from "./reconcile.js";
import { readSchema, writeSchema } from "./stored-schema.js";

/** Up to this many entries, a database has its indexes built before `open` or `evolve` resolves. */
const SMALL_DATABASE_ENTRIES = 50_000;

/** Makes a schema the database's own. The caller lets one change finish before it starts the next. */
export async function changeSchema(core: Core<Engine>, declaration: Declaration): Promise<Catalog> {
  const { engine } = core;
  engine.checkReadable();
  const stored = readSchema(engine.published);
  let catalog = reconcile(stored, declaration, core.catalog.code);
  try {
    // An unchanged schema writes nothing, so a database on a full disk still opens.
    if (catalog.stored !== stored) {
      await engine.transact((writer) => {
        // An import may have added to the stored schema since it was published.
        const latest = readSchema(writer);
        if (JSON.stringify(latest) !== JSON.stringify(stored))
          catalog = reconcile(latest, declaration, core.catalog.code);
        writer.unmetered(() => writeSchema(writer, catalog.stored));
        queueUpgrade(writer, catalog.stored);
        core.pendingCatalog = catalog;
      });
    }
    core.catalog = catalog;
  } finally {
    core.pendingCatalog = undefined;
    core.edition++;
  }
  await resumeWork(core);
  return catalog;
}

/** Takes up the builds and sweeps that are owed. Their failures are for `ready()` and `status()` to report. */
export async function resumeWork(core: Core<Engine>): Promise<void> {
  core.sweeper.resume();
  const building = core.builder.buildAll().catch(() => {});
  if (core.engine.stats().entries <= SMALL_DATABASE_ENTRIES) await building;
}
