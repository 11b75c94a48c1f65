import { existsSync } from "node:fs";
import { join } from "node:path";
import { collection, computed, each, index, open, openStored, parseProto } from "coppice";
import { memoryVolume } from "coppice/wal";
import { expect, test } from "vitest";
import {
  coded,
  fill,
  message,
  NOTES,
  Note,
  note,
  notesWith,
  openForTest,
  temporaryDirectory,
} from "../../test/notes.js";

/** A closed database with three notes, and a way to open it under another schema. */
async function stored(schema) {
  const volume = memoryVolume();
  const db = await open(volume, schema);
  await fill(db.tenant("acme"), 3, (stars) => ({ stars }));
  await db.close();
  const reopen = async (next, options, use) => {
    const reopened = await (next ? open(volume, next, options) : openStored(volume));
    try {
      await use?.(reopened.tenant("acme"), reopened);
      expect(await reopened.check()).toEqual([]);
    } finally {
      await reopened.close();
    }
  };
  return reopen;
}

const CIRCLE = [];
CIRCLE.push(CIRCLE);

test.each([
  [{ notes: collection(Note, { key: "nope" }) }, /nope/],
  [{ notes: collection(Note, { key: "tags" }) }, /tags/],
  [{ notes: collection(Note, { key: [] }) }, /key/],
  [{ notes: collection(Note, { key: "$version" }) }, /\$version/],
  [{ notes: collection(Note, { key: "id", index: {} }) }, /index/],
  [{ transact: collection(Note, { key: "id" }) }, /transact/],
  [Object.fromEntries([[["th", "en"].join(""), collection(Note, { key: "id" })]]), /then/],
  [{ notes: Note }, /notes/],
  [notesWith({ bad: index.value("nope") }), /notes\.bad.*nope/],
  [notesWith({ bad: index.value("tags") }), /notes\.bad.*each/],
  [notesWith({ bad: index.value(each("slug")) }), /notes\.bad.*slug/],
  [notesWith({ bad: index.value(computed("slug", () => 1)) }), /slug/],
  [
    notesWith({ a: index.value(computed("c", () => 1)), b: index.value(computed("c", () => 2)) }),
    /computed field c/,
  ],
  [notesWith({ bad: "slug" }), /bad/],
  [notesWith({ bad: index.value(computed(1n, () => 1)) }), /computed takes a name/],
  [notesWith({ bad: index.value(CIRCLE) }), /circular/],
])("a definition that cannot work is SCHEMA, naming it (%#)", async (schema, name) => {
  await expect(open(":memory:", schema)).rejects.toThrow(
    coded("SCHEMA", { message: expect.stringMatching(name) }),
  );
});

test("a change that would misread stored data is refused, and changes nothing", async () => {
  const reopen = await stored(NOTES);
  const withoutStars = notesWith({}, message("string id = 1; string slug = 2;"));
  await reopen(withoutStars);
  for (const [schema, field] of [
    [notesWith({}, message("string id = 1; string rating = 4;")), "rating"],
    [{ notes: collection(Note, { key: "slug" }) }, "slug"],
  ]) {
    await expect(reopen(schema)).rejects.toThrow(
      coded("SCHEMA", { message: expect.stringContaining(field) }),
    );
  }
  await reopen(NOTES, {}, (acme) => expect(acme.notes.get("00002")).toEqual(note("00002", { stars: 2 })));
});

test("an update under an older schema keeps the fields that it does not know", async () => {
  const reopen = await stored(NOTES);
  await reopen(notesWith({}, message("string id = 1; string folder = 3;")), {}, (acme) =>
    acme.transact((tx) => tx.notes.update("00002", { folder: "f" })),
  );
  await reopen(NOTES, {}, (acme) => {
    expect(acme.notes.indexes.bySlug.get("slug-00002")).toEqual(note("00002", { stars: 2, folder: "f" }));
  });
});

test("renaming and widening a field keeps its indexes, history included", async () => {
  const reopen = await stored(notesWith({ most: index.maxEver("stars") }));
  await reopen(notesWith({ most: index.maxEver("stars") }), {}, (acme) =>
    acme.transact((tx) => tx.notes.delete("00002")),
  );
  const renamed = message("string key = 1; int64 rating = 4;");
  await reopen(
    { notes: collection(renamed, { key: "key", indexes: { most: index.maxEver("rating") } }) },
    {},
    (acme) => {
      expect(acme.notes.indexes.most.get()).toBe(2n);
    },
  );
});

test("what is left out stays, still maintained, until drop names it", async () => {
  const full = notesWith({ most: index.maxEver("stars"), total: index.sum("stars") });
  const reopen = await stored(full);
  await reopen({});
  await reopen(notesWith({}, message("string id = 1; int32 rating = 4;")), {}, (acme) =>
    acme.transact((tx) => [tx.notes.put({ id: "x", rating: 9 }), tx.notes.update("x", { rating: 1 })]),
  );
  await reopen(full, {}, ({ notes }) =>
    expect([notes.indexes.most.get(), notes.indexes.total.get()]).toEqual([9, 4]),
  );

  await expect(reopen(notesWith({ most: index.minEver("stars") }))).rejects.toThrow(
    coded("SCHEMA", { index: "most" }),
  );
  for (const drop of [["notes"], ["notes.most"]])
    await expect(reopen(full, { drop })).rejects.toThrow(coded("SCHEMA"));

  await reopen(notesWith({}), { drop: ["notes.most", "never.was"] });
  await reopen(full, {}, ({ notes }) => expect(notes.indexes.most.get()).toBe(2));
  await reopen({}, { drop: ["notes"] }, (acme) => expect(acme.usage()).toEqual({ records: 0, bytes: 0 }));
  await reopen(full, {}, ({ notes }) => expect([notes.count(), notes.indexes.total.get()]).toEqual([0, 0]));
});

test("without the application's code, built-in indexes are maintained and computed ones refuse writes", async () => {
  const write = (acme) => acme.transact((tx) => tx.notes.put(note("x", { slug: "slug-00001" })));
  const builtIn = await stored(
    notesWith({ bySlug: index.unique("slug", { where: { stars: { lt: 2n ** 60n } } }) }),
  );
  await builtIn(undefined, {}, (acme) => expect(write(acme)).rejects.toThrow(coded("UNIQUE")));

  const coding = await stored(
    notesWith({ loud: index.value(computed("loud", (n) => n.slug.toUpperCase())) }),
  );
  await coding(undefined, {}, async (acme) => {
    expect(acme.notes.count({ stars: { gt: 0 } })).toBe(2);
    await expect(write(acme)).rejects.toThrow(coded("SCHEMA", { index: "loud" }));
  });
});

test("after evolve, older handles keep their names and feed the new indexes", async () => {
  const db = await openForTest();
  const old = db.tenant("acme");
  await fill(old, 2);
  const before = old.snapshot();
  expect(old.notes.get("00000")).toEqual(note("00000"));
  const evolving = db.evolve(
    notesWith({ total: index.sum("rating") }, message("string id = 1; int32 rating = 4;")),
  );
  const writes = [1, 2, 3].map((stars) => old.transact((tx) => tx.notes.put(note(`n${stars}`, { stars }))));
  const next = await evolving;
  await Promise.all([...writes, old.transact((tx) => tx.notes.update("00000", { stars: 10 }))]);

  const current = next.tenant("acme");
  expect([old.notes.get("00000").stars, current.notes.get("00000")]).toEqual([
    10,
    { id: "00000", rating: 10 },
  ]);
  expect(current.notes.indexes.total.get()).toBe(16);
  expect(old.notes.count({ folder: "" })).toBe(5);
  expect(() => old.notes.indexes.bySlug.get("slug-n1")).toThrow(coded("SCHEMA"));
  expect(before.notes.indexes.bySlug.get("slug-00000")).toEqual(note("00000"));
  expect(db.latest()).toBe(next);
  expect(await db.check()).toEqual([]);

  await next.evolve({}, { drop: ["notes"] });
  expect(() => old.notes.get("00000")).toThrow(coded("SCHEMA"));
  await expect(old.transact((tx) => tx.notes.put(note("a")))).rejects.toThrow(coded("SCHEMA"));
});

test("a dropped index leaves no entries", async () => {
  const db = await openForTest(":memory:", notesWith({}));
  await fill(db.tenant("acme"), 1000);
  const { entries } = db.stats();
  await db.evolve(NOTES);
  expect(db.stats().entries).toBe(entries + 2000);
  await db.evolve(notesWith({}));
  await expect.poll(() => db.stats().entries).toBe(entries);
});

test("a process without an index's code cannot delete ahead of its build either", async () => {
  const schema = notesWith({ once: index.unique(computed("once", (n) => Math.min(n.stars, 1) + n.folder)) });
  const reopen = await stored(NOTES);
  await reopen(schema, {}, (acme) => acme.transact((tx) => tx.notes.put(note("z", { folder: "z" }))));
  await reopen(undefined, {}, (acme) =>
    expect(acme.transact((tx) => tx.notes.delete("z"))).rejects.toThrow(coded("SCHEMA", { index: "once" })),
  );
  await reopen(schema, {}, async (acme) => {
    await acme.transact((tx) => tx.notes.delete("00002"));
    await acme.ready();
    expect(acme.notes.indexes.once.get("0z").id).toBe("z");
  });
});

test("an update under an older schema clears the oneof members that it does not know", async () => {
  const newer = notesWith({}, message("string id = 1; oneof pay { string iban = 2; string card = 3; }"));
  const db = await openForTest(":memory:", newer);
  await db.tenant("acme").transact((tx) => tx.notes.put({ id: "x", card: "4111" }));
  const older = await db.evolve(notesWith({}, message("string id = 1; oneof pay { string iban = 2; }")));
  await older.tenant("acme").transact((tx) => {
    tx.notes.update("x", { iban: "DE89" });
    tx.notes.update("x", { iban: null });
  });
  expect(db.tenant("acme").notes.get("x")).toEqual({ id: "x" });
});

test("a key field may go from required to optional", async () => {
  const keyed = (label) => notesWith({}, parseProto(`message M { ${label} string id = 1; }`).type("M"));
  const db = await openForTest(":memory:", keyed("required"));
  await db.tenant("acme").transact((tx) => tx.notes.put({ id: "x" }));
  expect((await db.evolve(keyed("optional"))).tenant("acme").notes.get("x")).toEqual({ id: "x" });
});

test("options and field names of the wrong type are INVALID", async () => {
  for (const options of [null, { drop: new Array(1) }])
    await expect(open(":memory:", NOTES, options)).rejects.toThrow(coded("INVALID"));
  const { notes } = (await openForTest()).tenant("acme");
  expect(() => notes.query({ select: [Object.create(null)], limit: 1 })).toThrow(coded("INVALID"));
});

test("a value too wide for the running type throws when it is read from an index, too", async () => {
  const indexes = { byN: index.value("n"), most: index.maxEver("n") };
  const db = await openForTest(":memory:", notesWith(indexes, message("string id = 1; int64 n = 2;")));
  await db.tenant("acme").transact((tx) => {
    tx.notes.put({ id: "least", n: -(2 ** 31) });
    tx.notes.put({ id: "wide", n: 2 ** 31 });
  });
  const { notes } = (await db.evolve(notesWith(indexes, message("string id = 1; int32 n = 2;")))).tenant(
    "acme",
  );
  const page = (limit) => notes.query({ select: ["n"], orderBy: "n", limit }).items;
  expect(page(1)).toEqual([{ id: "least", n: -(2 ** 31) }]);
  for (const read of [() => notes.get("wide"), () => page(2), () => notes.indexes.most.get()])
    expect(read).toThrow(coded("SCHEMA", { field: "n" }));
});

test("a key too wide for the running type holds up a build, and nothing else", async () => {
  const db = await openForTest(":memory:", notesWith({}, message("int64 id = 1;")));
  await db.tenant("acme").transact((tx) => tx.notes.put({ id: 2n ** 60n }));
  const narrow = await db.evolve(
    notesWith({ all: index.count({ groupBy: "id" }) }, message("int32 id = 1;")),
  );
  await narrow.tenant("acme").transact((tx) => tx.notes.put({ id: 1 }));
  expect(narrow.indexes.status()).toMatchObject([
    { state: "failed", error: { code: "SCHEMA", key: 2n ** 60n } },
  ]);
});

test("a schema that is refused at the first open creates nothing", async () => {
  const directory = join(temporaryDirectory(), "new");
  for (const schema of [null, { watch: NOTES.notes }, notesWith({ odd: index.sum("slug") })]) {
    await expect(open(directory, schema)).rejects.toThrow(coded("SCHEMA"));
  }
  await expect(open(directory, NOTES, { drop: ["notes"] })).rejects.toThrow(coded("SCHEMA"));
  expect(existsSync(directory)).toBe(false);
});
