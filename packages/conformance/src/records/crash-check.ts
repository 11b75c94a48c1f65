import { MIN_CACHE_BYTES } from "@coppice/btree";
import { open } from "@coppice/coppice";
import { SimulatedDisk } from "@coppice/wal";
import fc from "fast-check";
import { type Check, property } from "../check.js";
import { runAmidCrashes, type SampledCrash } from "../crash/sampled.js";
import type { IndexSubject } from "./subject.js";
import { batches, schemaOf, Trial } from "./trial.js";

const KEYS = 14;

/** The database must come back, finish any build, and be in one of the wreck's states. */
export async function verifyWreck(
  trial: Trial,
  { disk, candidates }: SampledCrash<Trial["models"]>,
): Promise<void> {
  const db = await open(disk, schemaOf(trial.subject), { runtime: disk.runtime });
  try {
    await db.indexes.ready();
    await trial.verifyAll(db, candidates[0]).catch(() => trial.verifyAll(db, candidates[1]));
  } finally {
    await db.close();
  }
}

export function crashCheck(subject: IndexSubject): Check {
  const cases = fc.record({
    seed: fc.nat(),
    work: fc.array(batches(subject, KEYS), { minLength: 1, maxLength: 20 }),
  });
  return property(`${subject.name} agrees with its model after a crash`, 2, cases, async ({ seed, work }) => {
    const disk = new SimulatedDisk(seed);
    const trial = new Trial(subject);
    const db = await open(disk, schemaOf(subject), { cacheBytes: MIN_CACHE_BYTES, runtime: disk.runtime });
    const wrecks = await runAmidCrashes(disk, seed, trial, db, work).finally(() => db.close());
    for (const wreck of wrecks) await verifyWreck(trial, wreck);
  });
}
