import { collection, defineIndex, index, open, pack, parseProto } from "coppice";
import { type Entry, type KvTx, openKv } from "coppice/btree";
import { memoryVolume } from "coppice/wal";
import { expect, test } from "vitest";

const Note = parseProto('syntax = "proto3"; message Note { string id = 1; string body = 2; }').type("Note");
const schema = { notes: collection(Note, { key: "id" }) };
/** The first collection of the first tenant. */
const NOTES = pack([1, 8]);

test.each<[string, (tx: KvTx, a: Entry, b: Entry) => unknown, string]>([
  ["removed", (tx, a) => tx.delete(a.key), "its usage says otherwise"],
  ["put under another's key", (tx, a, b) => tx.put(a.key, b.value), "under another's key"],
  ["cut short", (tx, a) => tx.put(a.key, a.value.subarray(0, -1)), "restore from a backup"],
  ["given a version from nowhere", (tx, a) => tx.put(a.key, a.value.with(0, ~a.value[0]!)), "has not issued"],
])("check() reports a record that was %s, without its values", async (_, damage, finding) => {
  const volume = memoryVolume();
  let db = await open(volume, schema);
  await db.tenant("t").transact((tx) => ["a", "b"].map((id) => tx.notes.put({ id, body: "secret" })));
  expect(await db.check()).toEqual([]);
  await db.close();
  const kv = await openKv(volume);
  await kv.transact((tx) => void damage(tx, ...([...tx.range({ prefix: NOTES })] as [Entry, Entry])));
  await kv.close();
  db = await open(volume, schema);
  const problems = await db.check();
  await db.close();
  expect(problems).toEqual([{ tenant: "t", collection: "notes", message: expect.stringContaining(finding) }]);
  expect(problems[0]!.message).not.toContain("secret");
});

const indexedBy = (byBody) => ({ notes: collection(Note, { key: "id", indexes: { byBody } }) });
const entry = (body: string, id: string) => pack([1, 10, body, id]);
const SCHEMA = pack([-1, 0]);
const HEADER = pack([1, 0]);

/** Notes a and b have the bodies x and y, and c has y too. */
async function indexProblems(damage: (tx: KvTx) => unknown, reopenedWith = index.value("body")) {
  const volume = memoryVolume();
  const db = await open(volume, indexedBy(index.value("body")));
  await db.tenant("t").transact((tx) => ["ax", "by", "cy"].map(([id, body]) => tx.notes.put({ id, body })));
  await db.close();
  const kv = await openKv(volume);
  await kv.transact((tx) => void damage(tx));
  await kv.close();
  const damaged = await open(volume, indexedBy(reopenedWith));
  const problems = await damaged.check().finally(() => damaged.close());
  return problems.map(({ message }) => message).join("\n");
}

test("check() notices two index entries that have swapped records", async () => {
  const problems = await indexProblems((tx) => {
    for (const [body, id] of ["xa", "yb"]) tx.delete(entry(body, id));
    for (const [body, id] of ["xb", "ya"]) tx.put(entry(body, id), "");
  });
  expect(problems).toMatch(/byBody: it lacks an entry.*\n.*byBody: it has an entry/);
});

test("check() reports a tenant's malformed header, and does not throw", async () => {
  const problems = await indexProblems((tx) => tx.put(HEADER, "x"));
  expect(problems).toMatch(/collection notes: .*\n.*byBody: /);
});

test("check() calls a kind's `entries` as methods", async () => {
  class Keys {
    clashCount = 0;
    list(sink, key) {
      sink.put(key, key);
    }
    clash() {
      this.clashCount++;
      return false;
    }
  }
  const entries = new Keys();
  const bound = { update: (space, { key }) => space.put(key, key), reader: () => ({}), entries };
  const keys = defineIndex({ name: "keys", idempotent: true, bind: () => bound });
  await using db = await open(":memory:", indexedBy(keys({})));
  await db.tenant("t").transact((tx) => ["a", "b"].map((id) => tx.notes.put({ id })));
  expect([await db.check(), entries.clashCount]).toEqual([[], 1]);
});

test("check() notices a duplicate in a unique index, even if its entries match the records", async () => {
  const makeUnique = (tx: KvTx) =>
    tx.put(SCHEMA, new TextDecoder().decode(tx.get(SCHEMA)).replaceAll('"value', '"unique'));
  expect(await indexProblems(makeUnique, index.unique("body"))).toContain("already has this value");
});
