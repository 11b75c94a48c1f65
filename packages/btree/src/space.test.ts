import { MIN_CACHE_BYTES, openKv } from "coppice/btree";
import { memoryVolume } from "coppice/wal";
import { describe, expect, test } from "vitest";
import { coded, load, numbered, scattered, testKv, text } from "../test/helpers.js";

const MiB = 2 ** 20;
/** What a numbered key and its 100-byte value take in a full page, at most. */
const ENTRY_BYTES = 113;

/** The same data in a handle that has read nothing yet. */
async function reopened(fill, options = {}) {
  const volume = memoryVolume();
  const kv = await openKv(volume);
  await fill(kv);
  await kv.close();
  return testKv(volume, options);
}

const usedBytes = (kv) => kv.stats().fileBytes - kv.stats().freeBytes - kv.stats().logBytes;

describe("pages are left full", () => {
  test.each([
    ["ascending keys", numbered, 1.03],
    ["ten tenants that append in turn", (n) => `${n % 10}/${numbered(Math.floor(n / 10))}`, 1.1],
    ["keys that ascend only roughly", (n) => numbered(n ^ 5), 1.4],
    ["descending keys", (n) => numbered(99_999 - n), 1.4],
    ["scattered keys", scattered, 1.45],
  ])("by %s", async (_name, keyOf, slack) => {
    const kv = await reopened((kv) => load(kv, 20_000, undefined, keyOf));
    expect(usedBytes(kv)).toBeLessThan(20_000 * ENTRY_BYTES * slack);
  });

  test("and merge as keys are deleted", async () => {
    const kv = await reopened(async (kv) => {
      await load(kv, 20_000);
      await kv.transact((tx) => {
        for (let n = 0; n < 20_000; n++) if (n % 20 !== 0) tx.delete(numbered(n));
      });
    });
    expect(usedBytes(kv)).toBeLessThan(1000 * ENTRY_BYTES * 4);
  });
});

describe("the pages that a call reads", () => {
  test("count, offset and clear read a few, however many entries they cover", async () => {
    const kv = await reopened((kv) => load(kv, 50_000));
    const range = { gte: numbered(100), lt: numbered(49_900) };
    expect(kv.count(range)).toBe(49_800);
    expect([...kv.keys({ offset: 31_234, limit: 1 })].map(text)).toEqual([numbered(31_234)]);
    await kv.transact((tx) => tx.clear(range));
    expect(kv.stats()).toMatchObject({ entries: 200, pagesRead: expect.toSatisfy((count) => count < 15) });
    expect(await kv.check()).toEqual([]);
  });

  test("has, keys and delete read no long value", async () => {
    const kv = await reopened((kv) => kv.transact((tx) => tx.put("long", new Uint8Array(MiB))));
    expect([kv.has("long"), [...kv.keys()].length, await kv.transact((tx) => tx.delete("long"))]).toEqual([
      true,
      1,
      true,
    ]);
    expect(kv.stats().pagesRead).toBe(1);
  });
});

describe("memory", () => {
  test("a small database takes little of its cache", async () => {
    const kv = await testKv();
    await load(kv, 10);
    expect(kv.stats().cacheBytes).toBeLessThanOrEqual(64 * 1024);
  });

  test("one transaction may be many times the cache", async () => {
    const kv = await testKv(":memory:", { cacheBytes: MIN_CACHE_BYTES });
    await kv.transact((tx) => {
      for (let n = 0; n < 10_000; n++) tx.put(scattered(n), "v".repeat(200));
    });
    expect(kv.stats().cacheBytes).toBeLessThanOrEqual(2 * MIN_CACHE_BYTES);
    expect([kv.count(), await kv.check()]).toEqual([10_000, []]);
  });
});

describe("what readers pin", () => {
  const rewrite = (kv, round) => kv.transact((tx) => tx.put("value", new Uint8Array(4 * MiB).fill(round)));

  test("a snapshot pins what it sees, and nothing written later", async () => {
    const kv = await testKv();
    await rewrite(kv, 0);
    const snapshot = kv.snapshot();
    for (let round = 1; round <= 6; round++) await rewrite(kv, round);
    expect(kv.stats().pinnedBytes / MiB).toBeCloseTo(4, 0);
    expect(snapshot.get("value")[0]).toBe(0);
    snapshot.close();
    expect(kv.stats().pinnedBytes).toBe(0);
  });

  test("abandoned iterators expire, oldest first, and one that was left by a break pins nothing", async () => {
    const kv = await testKv(":memory:", { cacheBytes: 16 * MiB });
    await load(kv, 2);
    const abandoned = [];
    for (let round = 0; round < 20; round++) {
      for (const _ of kv.keys()) break;
      await rewrite(kv, round);
      abandoned.push(kv.keys());
      abandoned.at(-1).next();
    }
    expect(kv.stats().pinnedBytes).toBeGreaterThan(50 * MiB);
    expect(kv.stats().pinnedBytes).toBeLessThanOrEqual(64 * MiB);
    expect(() => abandoned[0].next()).toThrow(coded("MISUSE", "snapshot()"));
    expect(text(abandoned[10].next().value)).toBe(numbered(1));
    for (const iterator of abandoned) iterator.return();
    expect([kv.stats().pinnedBytes, await kv.check()]).toEqual([0, []]);
  });
});

test("the cache keeps to its size while commits replace many unwritten pages that a snapshot holds", async () => {
  const cacheBytes = 64 * MiB;
  const kv = await testKv(":memory:", { cacheBytes });
  await load(kv, 70_000, () => "v".repeat(1000));
  const overwrite = (length) =>
    kv.transact((tx) => {
      for (let n = 0; n < 70_000; n += 35) tx.put(numbered(n), "w".repeat(length));
    });
  await overwrite(900);
  using snapshot = kv.snapshot();
  await overwrite(800);
  await overwrite(700);
  expect(kv.stats().cacheBytes).toBeLessThanOrEqual(cacheBytes);
  expect(text(snapshot.get(numbered(35)))).toBe("w".repeat(900));
});
