import { open } from "@coppice/coppice";
import { SimulatedDisk } from "@coppice/wal";
import fc from "fast-check";
import { type Check, property } from "../check.js";
import { runAmidCrashes } from "../crash/sampled.js";
import { verifyWreck } from "./crash-check.js";
import type { IndexSubject } from "./subject.js";
import { batches, schemaOf, Trial } from "./trial.js";

/** Enough for a build of several slices. */
const RECORDS = 1400;
const DISTINCT_RECORDS = 200;

export function buildCheck(subject: IndexSubject): Check {
  const cases = fc.record({
    seed: fc.nat(),
    work: fc.array(batches(subject, RECORDS + 100), { minLength: 8, maxLength: 16 }),
  });
  const name = `${subject.name} agrees with its model when built under writes, and after a crash in the build`;
  return property(name, 1, cases, async ({ seed, work }) => {
    const disk = new SimulatedDisk(seed);
    const trial = new Trial(subject);
    trial.isEnforced = false;
    const bare = await open(disk, schemaOf(subject, false), { runtime: disk.runtime });
    const records = fc.sample(subject.records, { seed, numRuns: DISTINCT_RECORDS });
    const writes = Array.from({ length: RECORDS }, (_, key) => ({
      key,
      record: records[key % records.length],
    }));
    try {
      await trial.run(bare, { tenant: "a", writes, aborts: false });
      trial.models.a.forgetHistory();
      trial.overlapsBuild = true;
      // It may resolve only once the build is over, so the writes go through the older handle meanwhile.
      const evolving = bare.evolve(schemaOf(subject));
      while (bare.indexes.status().length === 0)
        await Promise.race([bare.transact(() => {}), evolving.then(tooSoon)]);
      const wrecks = await runAmidCrashes(disk, seed, trial, bare, work);
      const db = await evolving;
      await db.indexes.ready();
      await trial.verifyAll(db);
      await verifyWreck(trial, wrecks[0]!);
    } finally {
      await bare.close();
    }
  });
}

function tooSoon(): never {
  throw new Error("the build was over before a write could meet it");
}
