import { collection, index } from "coppice";
import { expect, test } from "vitest";
import { coded, fill, message, NOTE_FIELDS, Note, note, notesWith, openForTest } from "../../test/notes.js";

const HISTORY = { most: index.maxEver("stars"), sync: index.version() };

async function exported(count = 3000) {
  const db = await openForTest(":memory:", notesWith({ bySlug: index.unique("slug"), ...HISTORY }));
  const acme = db.tenant("acme");
  await fill(acme, count, (stars) => ({ stars }));
  await acme.transact((tx) => tx.notes.deleteWhere({ stars: count - 1 }));
  const records = [...acme.notes.iterate()];
  const chunks = [];
  for await (const chunk of db.tenants.export("acme")) {
    chunks.push(chunk);
    await acme.transact((tx) => tx.notes.put(note(`late-${chunks.length}`)));
  }
  return { db, records, bytes: Buffer.concat(chunks) };
}

test("a tenant moves, as of one moment, to a database with other ids and indexes", async () => {
  const { db: source, records, bytes } = await exported();
  const other = { other: collection(Note, { key: "id" }) };
  const db = await openForTest(":memory:", {
    ...other,
    ...notesWith({ total: index.sum("stars"), ...HISTORY }),
  });
  const pieces = Array.from({ length: Math.ceil(bytes.length / 1001) }, (_, i) =>
    bytes.subarray(i * 1001, (i + 1) * 1001),
  );
  await db.tenants.import(["moved", "here"], pieces);

  const moved = db.tenant(["moved", "here"]);
  await moved.ready();
  expect([...moved.notes.iterate()]).toEqual(records);
  expect([moved.notes.indexes.most.get(), moved.notes.indexes.total.get()]).toEqual([
    2999,
    (2998 * 2999) / 2,
  ]);
  expect(moved.notes.version("00007")).toBe(source.tenant("acme").notes.version("00007"));
  expect(await moved.transact((tx) => tx.notes.put(note("late-1")))).not.toBe(
    source.tenant("acme").notes.version("late-1"),
  );
  expect(await db.check()).toEqual([]);
});

test("a damaged, cut or extended export imports nothing", async () => {
  const { db, bytes } = await exported(3000);
  const { entries } = db.stats();
  const positions = [
    0,
    15,
    17,
    20,
    22,
    30,
    100,
    bytes.length >> 1,
    bytes.length - 9,
    bytes.length - 8,
    bytes.length - 1,
  ];
  const flipped = positions.map((position) => bytes.map((byte, i) => (i === position ? byte ^ 0x10 : byte)));
  for (const damaged of [
    ...flipped,
    ...positions.map((length) => bytes.subarray(0, length)),
    Buffer.concat([bytes, bytes]),
  ]) {
    await expect(db.tenants.import("copy", [damaged])).rejects.toThrow(coded("CORRUPT"));
  }
  expect([...db.tenants.list()]).toEqual(["acme"]);
  await expect.poll(() => db.stats().entries).toBe(entries);
});

test("an import never replaces a tenant, even one made while it ran", async () => {
  const { db, bytes } = await exported(10);
  await expect(db.tenants.import("acme", [bytes])).rejects.toThrow(coded("EXISTS"));
  async function* slowly() {
    yield bytes.subarray(0, -1);
    await fill(db.tenant("copy"), 1);
    yield bytes.subarray(-1);
  }
  await expect(db.tenants.import("copy", slowly())).rejects.toThrow(coded("EXISTS"));
  expect(db.tenant("copy").notes.count()).toBe(1);
  await expect(db.tenants.export("nobody").next()).rejects.toThrow(coded("NOT_FOUND"));
});

test("an import that the schema would misread is refused, now or by a later schema", async () => {
  const { bytes } = await exported(10);
  const retyped = notesWith({}, message(NOTE_FIELDS.replace("int32", "string")));
  for (const schema of [{}, { notes: collection(Note, { key: "slug" }) }, retyped]) {
    await expect((await openForTest(":memory:", schema)).tenants.import("a", [bytes])).rejects.toThrow(
      coded("SCHEMA"),
    );
  }
  const narrow = await openForTest(":memory:", notesWith({}, message("string id = 1;")));
  await narrow.tenants.import("a", [bytes]);
  await expect(narrow.evolve(retyped)).rejects.toThrow(coded("SCHEMA"));
});

test("fields that an export holds and its own schema had left out are remembered too", async () => {
  const withFields = (fields) => notesWith({}, message(`string id = 1; ${fields}`));
  const nested = (type) => withFields(`message P { ${type} s = 1; P next = 2; } P p = 2;`);
  const source = await openForTest(":memory:", nested("string"));
  await source.tenant("acme").transact((tx) => tx.notes.put({ id: "x", p: { s: "kept" } }));
  await source.evolve(withFields(""));

  const db = await openForTest(":memory:", withFields(""));
  await db.tenants.import("acme", source.tenants.export("acme"));
  await expect(db.evolve(nested("repeated int32"))).rejects.toThrow(coded("SCHEMA", { field: "p.s" }));
  expect((await db.evolve(nested("string"))).tenant("acme").notes.get("x").p.s).toBe("kept");

  const other = await openForTest(":memory:", nested("bytes"));
  await other.evolve(withFields(""));
  await expect(other.tenants.import("acme", source.tenants.export("acme"))).rejects.toThrow(coded("SCHEMA"));
});
