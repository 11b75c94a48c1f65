import { computed, each, index, open } from "coppice";
import { memoryVolume } from "coppice/wal";
import { expect, test } from "vitest";
import { coded, fill, note, notesWith, openForTest } from "../../test/notes.js";

/** More than `open` builds before it resolves. */
const LARGE = 51_000;
const INDEXED = notesWith({ bySlug: index.unique("slug"), total: index.sum("stars") });

test("a large tenant builds in the background, under writes, and resumes after a restart", async () => {
  const volume = memoryVolume();
  const plain = await open(volume, notesWith({}));
  await fill(plain.tenant("big"), LARGE, () => ({ stars: 1 }));
  await fill(plain.tenant("small"), 3, () => ({ stars: 1 }));

  const first = await plain.evolve(INDEXED);
  const { notes } = first.tenant("big");
  expect(() => notes.indexes.total.get()).toThrow(coded("INDEX_BUILDING", { index: "total" }));
  expect(notes.explain({ where: { slug: "slug-50000" } }).index).toBeUndefined();
  expect(notes.count({ slug: "slug-50000" })).toBe(1);
  expect(first.indexes.status().map(({ state }) => state)).toEqual(["queued", "queued"]);
  expect(first.tenant("new").notes.indexes.total.get()).toBe(0);

  const smallTotal = first
    .tenant("small")
    .transact((tx) => [tx.notes.delete("00000"), tx.notes.indexes.total.get()]);
  expect(await smallTotal).toEqual([true, 2]);
  await first.tenant("big").transact((tx) => {
    tx.notes.put(note("zz", { slug: "new", stars: 5 }));
    expect(() => tx.notes.put(note("zzz", { slug: "new" }))).toThrow(coded("UNIQUE"));
    for (const id of ["00000", "50000"]) tx.notes.delete(id);
    for (const id of ["00001", "50001"]) tx.notes.update(id, { stars: 2, slug: `moved-${id}` });
  });
  const progress = (db) => db.indexes.status().find((status) => status.tenant === "big");
  const { done } = progress(first);
  expect(done).toBeGreaterThan(0);
  await first.close();

  const db = await openForTest(volume, INDEXED);
  expect(progress(db)).toMatchObject({ state: "building", total: LARGE - 1 });
  expect(progress(db).done).toBeGreaterThanOrEqual(done);
  await expect.poll(() => db.indexes.status(), { timeout: 60_000 }).toEqual([]);
  expect(db.tenant("big").notes.indexes.total.get()).toBe(LARGE + 5);
  expect(await db.check()).toEqual([]);
});

const touchy = computed("touchy", ({ slug }) => {
  if (slug === "bad") throw new Error("no");
  return slug;
});

test.each([
  ["UNIQUE", index.unique("slug"), "slug-00000"],
  ["TOO_LARGE", index.value("slug"), "s".repeat(2000)],
  ["INVALID", index.value(touchy), "bad"],
])("a record that is %s holds up its own tenant's index until it is fixed", async (code, added, slug) => {
  const plain = await openForTest(":memory:", notesWith({}));
  await fill(plain.tenant("stuck"), 1000, (i) => (i === 700 ? { slug } : {}));
  await fill(plain.tenant("sound"), 1000);

  const db = await plain.evolve(notesWith({ added }));
  const failure = coded(code, { tenant: "stuck", index: "added", key: "00700" });
  await expect(db.indexes.ready()).rejects.toThrow(failure);
  await expect(db.tenant("stuck").ready()).rejects.toThrow(failure);
  await db.tenant("sound").ready();
  expect(db.indexes.status()).toMatchObject([
    { tenant: "stuck", state: "failed", done: 700, error: { code, key: "00700" } },
  ]);

  await db.tenant("stuck").transact((tx) => tx.notes.update("00700", { slug: "fixed" }));
  await expect.poll(() => db.indexes.status()).toEqual([]);
  await db.indexes.ready();
  expect(await db.check()).toEqual([]);
});

test("maxTransactionBytes limits the application's writes, and not builds or imports", async () => {
  const db = await openForTest(":memory:", notesWith({}), { maxTransactionBytes: 500 });
  const acme = db.tenant("acme");
  const put = (id) => acme.transact((tx) => tx.notes.put(note(id)));
  await Promise.all(Array.from({ length: 500 }, (_, i) => put(`n${i}`)));

  const evolving = db.evolve(notesWith({ bySlug: index.unique("slug") }));
  // By then the schema's commit is queued, so this write is the one that starts the tenant's build.
  await Promise.resolve();
  await put("first");
  const next = await evolving;
  await next.tenants.import("copy", next.tenants.export("acme"));
  expect(next.tenant("copy").notes.indexes.bySlug.get("slug-n499")).toEqual(note("n499"));
  await expect(fill(acme, 20)).rejects.toThrow(coded("TOO_LARGE"));
});

test("a computed function that changes its record changes nothing else", async () => {
  const least = computed("least", (record) => {
    record.slug = "changed";
    return record.tags.sort().shift();
  });
  const indexes = {
    least: index.value(least),
    bySlug: index.unique("slug"),
    byTag: index.value(each("tags")),
  };
  const db = await openForTest(":memory:", notesWith(indexes));
  const acme = db.tenant("acme");
  const saved = note("n", { tags: ["b", "a"] });
  await acme.transact((tx) => [tx.notes.put(saved), tx.notes.update("n", { stars: 0 })]);
  expect(saved.tags).toEqual(["b", "a"]);
  expect(acme.notes.indexes.bySlug.get("slug-n")).toEqual(saved);
  expect([...acme.notes.iterate({ where: { least: { ne: "b" }, tags: { has: "a" } } })]).toEqual([saved]);
  expect(await db.check()).toEqual([]);
});
