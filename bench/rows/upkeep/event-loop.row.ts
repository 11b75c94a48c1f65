import { join } from "node:path";
import { type Kv, openKv } from "coppice/btree";
import { check, copyOf, defer, type Row, scaled, scratch } from "../../harness/index.js";
import { eventLoopRow, type Traffic, underTraffic } from "../../stores/event-loop.js";
import { checkValue, keyAt, USUAL, valueAt } from "../../stores/kv/entries.js";
import { datasetOf } from "../../stores/kv/work.js";

const entries = { ...USUAL, count: scaled(1_000_000) };

async function twoCheckpoints(kv: Kv): Promise<void> {
  const { checkpoints } = kv.stats();
  while (kv.stats().checkpoints < checkpoints + 2) await new Promise((resume) => setTimeout(resume, 50));
}

const JOBS: Record<string, (kv: Kv) => Promise<void>> = {
  checkpoint: twoCheckpoints,
  check: async (kv) => check((await kv.check()).length === 0, "result of check"),
  backup: (kv) => kv.backup(join(scratch(), "backup")),
  compaction: (kv) => kv.compact(),
};

export default Object.entries(JOBS).map(
  ([variant, job]): Row => ({
    variant,
    ...eventLoopRow(`during a ${variant} of 1M keys`, async () => {
      const kv = await openKv(copyOf(await datasetOf("coppice", entries)));
      defer(() => kv.close());
      await kv.transact(() => {});
      const traffic: Traffic = {
        count: entries.count,
        write: (index, revision) =>
          kv.transact((tx) => tx.put(keyAt(entries, index), valueAt(entries, index, revision))),
        read: (index) => checkValue(entries, index, kv.get(keyAt(entries, index))),
      };
      return { sample: () => underTraffic(traffic, () => job(kv)) };
    }),
  }),
);
