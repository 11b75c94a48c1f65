import { list, open, pack, parseProto, type Tuple } from "coppice";
import { type KvTx, openKv } from "coppice/btree";
import { memoryVolume } from "coppice/wal";
import { expect, test } from "vitest";

const Post = parseProto('syntax = "proto3"; message Post { string body = 1; }').type("Post");
const schema = { threads: list(Post) };

// In a new database, the first tenant is 1, and its first table has the spaces 8 and 9.
const item = (position: number) => pack([1, 8, "t", position]);
const side = (...rest: Tuple) => pack([1, 9, ...rest]);
const HEAD = side(0, "t");
const revision = (position: number, index: number) => side(1, "t", position, index);

/** Item 0 has three values, item 1 is a tombstone, and item 2 has one. */
async function problemsAfter(tamper: (tx: KvTx) => unknown): Promise<string> {
  const volume = memoryVolume();
  const db = await open(volume, schema);
  await db.tenant("board").transact((tx) => {
    const thread = tx.threads.of("t");
    for (const body of ["a", "b", "c"]) thread.push({ body });
    for (const body of ["d", "e"]) thread.revise(0, { body });
    thread.tombstone(1);
  });
  await db.close();
  const kv = await openKv(volume);
  await kv.transact((tx) => void tamper(tx));
  await kv.close();
  const damaged = await open(volume, schema);
  const problems = await damaged.check().finally(() => damaged.close());
  return problems.map(({ message }) => message).join("\n");
}

test("check() passes a sound list", async () => {
  expect(await problemsAfter(() => {})).toBe("");
});

test.each<[string, (tx: KvTx) => unknown, string]>([
  ["a head of zero", (tx) => tx.put(HEAD, Uint8Array.of(0)), "give out its positions again"],
  ["a lost revision", (tx) => tx.delete(revision(0, 1)), "lacks some of its revisions"],
  ["a revision too many", (tx) => tx.put(revision(0, 2), ""), "belongs to no item"],
  ["a revision under a tombstone", (tx) => tx.put(revision(1, 0), ""), "belongs to no item"],
  ["a revision of a removed item", (tx) => tx.delete(item(0)), "belongs to no item"],
  ["a revision that is no message", (tx) => tx.put(revision(0, 0), Uint8Array.of(10, 9, 1)), "malformed"],
  ["a revision that changed size", (tx) => tx.put(revision(0, 0), ""), "usage says otherwise"],
  [
    "a tombstone with a value",
    (tx) => tx.put(item(1), Uint8Array.of(...tx.get(item(1))!, 10, 0)),
    "still holds a value",
  ],
  [
    "a tombstone from nowhere",
    (tx) => tx.put(item(1), Uint8Array.of(0, 0, 0, 0, 0, 1, 99, 0)),
    "has not issued",
  ],
])("check() objects to %s", async (_, tamper, finding) => {
  expect(await problemsAfter(tamper)).toContain(finding);
});
