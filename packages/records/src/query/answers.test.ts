import { type AnyRecord, computed, desc, each, index, type Query } from "coppice";
import { describe, expect, test } from "vitest";
import { expectRefusal, idsOf, notesWith, times } from "../../test/query/notes.js";

describe.each(["with", "without"])("%s an index", (mode) => {
  /** The ids that `query` finds one page of one at a time, having used the index if there is one. */
  async function find(definition: unknown, records: AnyRecord[], query: Query<AnyRecord, "only">) {
    const { notes } = await notesWith(mode === "with" ? { only: definition } : {}, records);
    expect(notes.explain(query).index).toBe(mode === "with" ? "only" : undefined);
    const ids: number[] = [];
    let after: string | undefined;
    do {
      const page = notes.query({ ...query, limit: 1, after });
      ids.push(...idsOf(page.items));
      after = page.next;
    } while (after !== undefined);
    expect(notes.count(query.where ?? {})).toBe(ids.length);
    return ids;
  }
  const titled = (...titles: string[]) => titles.map((title) => ({ title }));

  test("＄ is less than 😀", async () => {
    const records = titled("😀", "＄");
    expect(await find(index.value("title"), records, { where: { title: { lt: "😀" } } })).toEqual([2]);
    expect(await find(index.value("title"), records, { where: { title: { gt: "＄" } } })).toEqual([1]);
  });

  test("a prefix finds all that extends it", async () => {
    const records = titled("tea", "tea\0", "tea\uffff", "tea😀", "teb", "te");
    const where = { title: { startsWith: "tea" } };
    expect(await find(index.value("title"), records, { where })).toEqual([1, 2, 3, 4]);
  });

  test("a prefix may end just below the surrogates", async () => {
    const where = { title: { startsWith: "\ud7ff" } };
    expect(await find(index.value("title"), titled("\ud7ff!", "\ue000"), { where })).toEqual([1]);
  });

  test("descending is exactly the reverse", async () => {
    const records = titled("", " ", "a", "a\0", "ab");
    expect(await find(index.value(desc("title")), records, { orderBy: desc("title") })).toEqual([
      5, 4, 3, 2, 1,
    ]);
    expect(await find(index.value(desc("title")), records, { orderBy: "title" })).toEqual([1, 2, 3, 4, 5]);
  });

  test("long strings with zeros at any place keep their order and their text", async () => {
    const titles = Array.from(
      { length: 20 },
      (_, i) => `${"ÿ".repeat(i % 2)}${"x".repeat(i)}\0tail\0`,
    ).sort();
    const query = { orderBy: desc("title"), select: ["title"], limit: titles.length };
    const { notes } = await notesWith(
      mode === "with" ? { only: index.value(desc("title")) } : {},
      titled(...titles),
    );
    expect(notes.query(query).items.map((note) => note.title)).toEqual(titles.toReversed());
  });

  test("times within one second are told apart", async () => {
    const at = (ms: number) => new Date(ms);
    const records = [...[-1500, -1, 0, 200, 400, 1000].map((ms) => ({ createdAt: at(ms) })), {}];
    const having = (createdAt: unknown) => find(index.value("createdAt"), records, { where: { createdAt } });
    expect(await having({ gt: at(0), lt: at(400) })).toEqual([4]);
    expect(await having({ in: [at(0), at(400), at(-1500)] })).toEqual([1, 3, 5]);
    expect(await having({ ne: at(200) })).toEqual([1, 2, 3, 5, 6]);
    expect(await having({ lt: at(0) })).toEqual([1, 2]);
    expect(await having(null)).toEqual([7]);
  });

  test("a nested field is its default in an empty message, and unset without one", async () => {
    const records = [{}, { owner: {} }, { owner: { name: "a", age: 0 } }];
    const having = (path: string, value: unknown) =>
      find(index.value(path), records, { where: { [path]: value } });
    expect(await having("owner.name", "")).toEqual([2]);
    expect(await having("owner.name", null)).toEqual([1]);
    expect(await having("owner.age", 0)).toEqual([3]);
    expect(await having("owner.age", null)).toEqual([1, 2]);
  });

  test("a record that two branches match comes once", async () => {
    const records = [{ tags: [3, 4] }, { tags: [4] }, { tags: [5] }];
    const where = { $or: [{ tags: { has: 3 } }, { tags: { has: 4 } }] };
    expect(await find(index.value(each("tags")), records, { where })).toEqual([1, 2]);
    expect(
      await find(index.value(each("tags")), records, { where: { tags: { has: { in: [3, 4] } } } }),
    ).toEqual([1, 2]);
    expect(await find(index.value("price"), [{ price: 1 }], { where: { price: { in: [1, 1] } } })).toEqual([
      1,
    ]);
  });

  test("a record with thousands of matching elements comes once", async () => {
    const tags = Array.from({ length: 5000 }, (_, i) => i);
    const where = { tags: { has: { gte: 10 } } };
    expect(await find(index.value(each("tags")), [{ tags }, { tags }], { where })).toEqual([1, 2]);
  });

  test("an unset field is neither below 5 nor not below it", async () => {
    const records = [{}, { n: 1 }, { n: 9 }];
    expect(await find(index.value("n"), records, { where: { n: { lt: 5 } } })).toEqual([2]);
    expect(await find(index.value("n"), records, { where: { $not: { n: { lt: 5 } } } })).toEqual([3]);
    expect(await find(index.value("n"), records, { where: { n: null } })).toEqual([1]);
  });

  test("an operand is compared as the number that it is", async () => {
    const records = [{ price: 2 }, { price: 3 }];
    expect(await find(index.value("price"), records, { where: { price: { gt: 2.5 } } })).toEqual([2]);
    expect(await find(index.value("price"), records, { where: { price: { lt: 2 ** 40 } } })).toEqual([1, 2]);
    expect(await find(index.value("ratio"), [{ ratio: 0.1 }], { where: { ratio: 0.1 } })).toEqual([1]);
  });

  test("a Date stands for a timestamp", async () => {
    const records = [{ createdAt: new Date(1000) }, { createdAt: { seconds: 1n, nanos: 1 } }];
    expect(await find(index.value("createdAt"), records, { where: { createdAt: new Date(1000) } })).toEqual([
      1,
    ]);
  });
});

test("an index that fans out does not hide records without elements", async () => {
  const records = [{ city: "Oslo", tags: [1, 2] }, { city: "Oslo" }];
  const { notes } = await notesWith({ byCity: index.value(["city", each("tags")]) }, records);
  expect(idsOf(notes.iterate({ where: { city: "Oslo" } }))).toEqual([1, 2]);
  expectRefusal(() => notes.iterate({ where: { city: "Oslo" }, index: "byCity" }), "INVALID", "whole answer");
});

test("a partial index serves only the queries that imply it", async () => {
  const dear = index.value("price", { where: { price: { gt: 15 } } });
  const { notes } = await notesWith({ dear }, [{ price: 10 }, { price: 20 }]);
  expect(idsOf(notes.iterate({ orderBy: "price" }))).toEqual([1, 2]);
  expect(idsOf(notes.iterate({ where: { price: { gt: 5 } } }))).toEqual([1, 2]);
  expect(notes.explain({ where: { price: { gte: 18 } } }).index).toBe("dear");
  expectRefusal(() => notes.iterate({ orderBy: "price", index: "dear" }), "INVALID", "implies");
});

test("the first and third columns of an index both count", async () => {
  const records = times(8, (i) => ({ city: i < 4 ? "Oslo" : "Rome", price: i, done: i % 2 === 0 }));
  const { tenant, notes } = await notesWith({ three: index.value(["city", "price", "done"]) }, records);
  const where = { city: "Oslo", done: true };
  expect(notes.count(where)).toBe(2);
  expect(await tenant.transact((tx) => tx.notes.deleteWhere(where))).toBe(2);
  expect(idsOf(notes.iterate())).toEqual([2, 4, 5, 6, 7, 8]);
});

test("select gives the key, the named paths, and nothing else", async () => {
  const twice = index.value(computed("twice", (note) => note.price * 2));
  const { notes } = await notesWith({ twice }, [{ price: 4, owner: { name: "Ann", age: 30 } }, {}]);
  expect(notes.query({ select: ["owner.name", "twice", "$version"], limit: 2 }).items).toStrictEqual([
    { id: 1, owner: { name: "Ann" }, twice: 8, $version: notes.version(1) },
    { id: 2, twice: 0, $version: notes.version(2) },
  ]);
  expect(notes.query({ select: ["owner.name", "owner"], where: { id: 1 }, limit: 1 }).items).toStrictEqual([
    { id: 1, owner: { name: "Ann", age: 30 } },
  ]);
});

test("a computed field can be filtered, and fanned out", async () => {
  const words = computed("words", (note) => note.title.split(" "));
  const { notes } = await notesWith({ byWord: index.value(each(words)) }, [
    { title: "green tea" },
    { title: "ale" },
  ]);
  const where = { words: { has: { startsWith: "t" } } };
  expect(notes.explain({ where }).index).toBe("byWord");
  for (const forced of ["byWord", "primary"])
    expect(idsOf(notes.iterate({ where, index: forced }))).toEqual([1]);
  expectRefusal(() => notes.query({ orderBy: "words", limit: 1 }), "INVALID", "array");
});

test("a sort of long values takes several passes, and loses nothing between them", async () => {
  const { notes } = await notesWith(
    {},
    times(40, (i) => ({ title: `${(i * 7) % 40}`.padStart(2, "0").padEnd(1 << 20) })),
  );
  const titles = Array.from(notes.iterate({ orderBy: "title" }), (note) => Number(note.title));
  expect(titles).toEqual(Array.from({ length: 40 }, (_, i) => i));
});

test.each(["n", "title", "weight", "done", "state", "createdAt", "owner.age"])(
  "the top few by %s are the start of the whole order",
  async (path) => {
    const records = times(400, (i) => {
      const value = (i * 37) % 23;
      return {
        n: value < 3 ? null : value,
        title: "é".repeat(value),
        weight: value === 5 ? Number.NaN : value - 9,
        done: value > 20,
        state: value % 3,
        createdAt: value === 4 ? null : new Date((value - 9) * 300),
        owner: value < 2 ? null : { age: value === 7 ? null : value - 9 },
      };
    });
    const { notes } = await notesWith({}, records);
    for (const orderBy of [path, desc(path)]) {
      const all = idsOf(notes.iterate({ orderBy }));
      for (const limit of [1, 30, 90])
        expect(idsOf(notes.query({ orderBy, limit }).items)).toEqual(all.slice(0, limit));
    }
  },
);
