import { Chance, type SimulatedDisk } from "@coppice/wal";

const CRASHES = 3;

export interface SampledCrash<State> {
  readonly disk: SimulatedDisk;
  /** The state that was acknowledged, and the one that was on its way. */
  readonly candidates: readonly [State, State];
}

/**
 * Runs each of `batches` on `db`, and takes crashes of its disk at a few calls, chosen evenly from all of
 * its writes and syncs. The choosing goes on after this returns, for as long as the disk is in use.
 */
export async function runAmidCrashes<Db, Batch, State>(
  disk: SimulatedDisk,
  seed: number,
  trial: { readonly models: State; run(db: Db, batch: Batch): Promise<void> },
  db: Db,
  batches: readonly Batch[],
): Promise<SampledCrash<State>[]> {
  const chance = new Chance(seed);
  const crashes: SampledCrash<State>[] = [];
  let acknowledged = trial.models;
  let calls = 0;
  disk.intercept = ({ kind }) => {
    if (kind !== "write" && kind !== "sync") return undefined;
    const slot = calls < CRASHES ? calls : chance.below(calls + 1);
    calls++;
    if (slot >= CRASHES) return undefined;
    const crashed = disk.crash(chance.pick(["kill", "power"] as const));
    crashes[slot] = { disk: crashed, candidates: [acknowledged, trial.models] };
    return undefined;
  };
  for (const batch of batches) {
    await trial.run(db, batch);
    acknowledged = trial.models;
  }
  return crashes;
}
