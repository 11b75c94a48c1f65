import { contendersOf, type Row, scaled, withMemory } from "../../harness/index.js";
import { USUAL } from "../../stores/kv/entries.js";
import * as kv from "../../stores/kv/work.js";
import { Notes } from "../../stores/notes/notes.js";
import { commits, gets, onNotes, pages } from "../../stores/notes/work.js";
import { MIB, memoryLimit } from "../../stores/use.js";

const entries = { ...USUAL, count: scaled(1_000_000) };
const usual = new Notes();
// Keys that ascend in each tenant load in a fraction of the time. The gets are as random as ever.
const tenTimes = new Notes({ count: 3_000_000, keys: "ascending", indexes: "none" });
const SMALL = { cacheBytes: 12 * MIB };
const LARGER = { cacheBytes: 64 * MIB };

export default [
  {
    variant: "kv-get",
    title: "KV get, 1M keys with a 12 MiB cache",
    use: SMALL,
    contenders: contendersOf(["coppice", "sqlite"], async (name) =>
      withMemory(kv.gets(entries, (await kv.loaded(name, entries, SMALL)).get)),
    ),
  },
  {
    variant: "get",
    title: "Record get, 3M records with a 64 MiB cache",
    use: LARGER,
    contenders: onNotes(tenTimes, (store) => withMemory(gets(tenTimes, store)), LARGER),
  },
  {
    variant: "page",
    title: "Page of 20, 300k records with a 12 MiB cache",
    use: SMALL,
    contenders: onNotes(usual, (store) => withMemory(pages(usual, store)), SMALL),
  },
  {
    variant: "commit",
    title: "64 committers, 300k records with a 12 MiB cache",
    use: SMALL,
    contenders: onNotes(usual, (store) => withMemory(commits(usual, store, 64)), { ...SMALL, writes: true }),
  },
].map(
  ({ use, ...row }): Row => ({
    ...row,
    unit: "calls/s",
    targets: [{ ratio: 1 }],
    also: memoryLimit(use.cacheBytes),
  }),
);
