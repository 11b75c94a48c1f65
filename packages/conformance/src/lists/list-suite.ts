import { MIN_CACHE_BYTES } from "@coppice/btree";
import { open } from "@coppice/coppice";
import { SimulatedDisk } from "@coppice/wal";
import fc from "fast-check";
import { type Check, property } from "../check.js";
import { runAmidCrashes } from "../crash/sampled.js";
import type { NewPlace } from "../place.js";
import { batch } from "./steps.js";
import { ListTrial, schema, TENANT, verifyDatabase, verifyTenant } from "./trial.js";

const OPTIONS = { cacheBytes: MIN_CACHE_BYTES };
const work = fc.array(batch, { minLength: 3, maxLength: 10 });

/** Lists agree with arrays, on the storage that `newPlace` makes: through aborts, snapshots, reopening and export. */
export function listSuite(newPlace: NewPlace): Check[] {
  const lives = fc.array(work, { minLength: 1, maxLength: 3 });
  return [
    property("lists agree with arrays through reopening", 6, lives, async (lives) => {
      const volume = await newPlace();
      const trial = new ListTrial();
      for (const batches of [...lives, []]) {
        const db = await open(volume(), schema, OPTIONS);
        try {
          const [snapshot, before] = [db.tenant(TENANT).snapshot(), trial.models];
          await Promise.all(batches.map((batch) => trial.run(db, batch)));
          verifyTenant(snapshot, before);
          snapshot.close();
          await verifyDatabase(db, trial.models);
        } finally {
          await db.close();
        }
      }
    }),
    property("lists agree with arrays after an export and an import", 4, work, async (batches) => {
      const trial = new ListTrial();
      const source = await open(":memory:", schema);
      const target = await open((await newPlace())(), schema, OPTIONS);
      try {
        // A tenant that was never written has no export.
        const value = { author: "user-1", body: "first" };
        await trial.run(source, { steps: [{ name: "a", call: "push", value, count: 1 }], aborts: false });
        for (const batch of batches) await trial.run(source, batch);
        await target.tenants.import(TENANT, source.tenants.export(TENANT));
        for (const batch of batches) await trial.run(target, batch);
        await verifyDatabase(target, trial.models);
      } finally {
        await Promise.all([source.close(), target.close()]);
      }
    }),
  ];
}

/** After a kill or a power cut, lists hold all that was acknowledged, and no part of a transaction. */
export function listCrashCheck(): Check {
  return property(
    "lists agree with arrays after a crash",
    6,
    fc.tuple(fc.nat(), work),
    async ([seed, batches]) => {
      const disk = new SimulatedDisk(seed);
      const trial = new ListTrial();
      const db = await open(disk, schema, { ...OPTIONS, runtime: disk.runtime });
      const wrecks = await runAmidCrashes(disk, seed, trial, db, batches).finally(() => db.close());
      for (const { disk, candidates } of wrecks) {
        const recovered = await open(disk, schema, { runtime: disk.runtime });
        await verifyDatabase(recovered, candidates[0])
          .catch(() => verifyDatabase(recovered, candidates[1]))
          .finally(() => recovered.close());
      }
    },
  );
}
