import { desc, index, list, open, parseProto } from "coppice";
import { SimulatedDisk } from "coppice/wal";
import { describe, expect, onTestFinished, test } from "vitest";

const Post = parseProto('syntax = "proto3"; message Post { string author = 1; string body = 2; }').type(
  "Post",
);
const schema = {
  threads: list(Post, {
    indexes: {
      byAuthor: index.value("author"),
      perList: index.count({ groupBy: "$list" }),
      words: index.text("body"),
      sync: index.version(),
    },
  }),
};

const post = (body: string, author = "user-1") => ({ author, body });
const coded = (code: string) => expect.objectContaining({ code });

/** A board whose thread `t` holds `count` posts. */
async function boardOf(count: number, location: SimulatedDisk | ":memory:" = ":memory:") {
  const db = await open(location, schema);
  onTestFinished(() => db.close());
  const board = db.tenant("board");
  await board.transact((tx) => {
    for (let i = 0; i < count; i++) tx.threads.of("t").push(post(`post ${i}`, `user-${i % 3}`));
  });
  return { db, board, thread: board.threads.of("t") };
}

describe("positions and offsets", () => {
  test("a position is used once, whatever was removed or undone between pushes", async () => {
    const { db, board } = await boardOf(3);
    const push = (name = "t") => board.transact((tx) => tx.threads.of(name).push(post("new")));
    const undone = board.transact((tx) => {
      tx.threads.of("t").push(post("undone"));
      throw new Error("no");
    });
    await expect(undone).rejects.toThrow("no");
    expect(await Promise.all([push(), push(), push("other"), push()])).toEqual([3, 4, 0, 5]);
    await board.transact((tx) => [5, 4, 3].map((position) => tx.threads.of("t").remove(position)));
    expect([await push("other"), await push()]).toEqual([1, 6]);
    await board.transact((tx) => tx.threads.of("t").clear());
    expect([await push("other"), await push()]).toEqual([2, 7]);
    await db.tenants.delete("board");
    expect(await push()).toBe(0);
    expect(await db.check()).toEqual([]);
  });

  test("push three posts, remove the last, reopen, push: position 3", async () => {
    const disk = new SimulatedDisk();
    const first = await boardOf(3, disk);
    await first.board.transact((tx) => tx.threads.of("t").remove(2));
    await first.db.close();

    const { board, thread } = await boardOf(0, disk);
    expect(await board.transact((tx) => tx.threads.of("t").push(post("new")))).toBe(3);
    expect(thread.slice(0, 9).map((item) => [item.position, item.value?.body])).toEqual([
      [0, "post 0"],
      [1, "post 1"],
      [3, "new"],
    ]);
  });

  test("a tombstone keeps page 176 where it was, and a removal moves it up", async () => {
    const { board, thread } = await boardOf(4500);
    const page = thread.slice(175 * 25, 25);
    const version = await board.transact((tx) => tx.threads.of("t").tombstone(7));
    expect(thread.get(7)).toEqual({ position: 7, value: undefined, revisions: 0, version });
    expect(thread.slice(175 * 25, 25)).toEqual(page);
    expect([thread.length, board.threads.count()]).toEqual([4500, 4499]);

    await board.transact((tx) => tx.threads.of("t").remove(7));
    expect(thread.slice(175 * 25 - 1, 25)).toEqual(page);
    expect([thread.offsetOf(6), thread.offsetOf(7), thread.offsetOf(8)]).toEqual([6, undefined, 7]);
  });

  test("a cleared list has no name, and does not start again from 0", async () => {
    const { board } = await boardOf(3);
    await board.transact((tx) => tx.threads.of("t").clear());
    expect([...board.threads.names()]).toEqual([]);
    expect(await board.transact((tx) => tx.threads.of("t").push(post("again")))).toBe(3);
  });

  test("lists whose names extend one another stay apart", async () => {
    const { board } = await boardOf(0);
    const names = ["", "a", "a\0", "a\0b", "ab", "a😀", "b"];
    await board.transact((tx) => names.map((name) => tx.threads.of(name).push(post(name))));
    for (const name of names) {
      const items = board.threads.of(name);
      expect([items.length, items.at(-1)?.value?.body, items.at(-2), items.at(1)]).toEqual([
        1,
        name,
        undefined,
        undefined,
      ]);
    }
    expect([...board.threads.names()]).toEqual(names);
    expect([...board.threads.names({ prefix: "a" })]).toEqual(names.slice(1, -1));
    expect([...board.threads.names({ prefix: "a\0" })]).toEqual(["a\0", "a\0b"]);
    expect([...board.threads.names({ prefix: "a", after: "a\0b" })]).toEqual(["ab", "a😀"]);
    expect([...board.threads.names({ prefix: "b", after: "" })]).toEqual(["b"]);
  });
});

describe("revisions", () => {
  test("revise keeps the old value, and replace does not", async () => {
    const { board, thread } = await boardOf(1);
    await board.transact((tx) => {
      tx.threads.of("t").revise(0, post("secnod"));
      tx.threads.of("t").replace(0, post("second"));
      tx.threads.of("t").revise(0, post("third"));
    });
    expect(thread.history(0).map((value) => value.body)).toEqual(["post 0", "second", "third"]);
    expect(thread.get(0)).toMatchObject({ revisions: 3, value: post("third") });
  });

  test("a stale edit is a conflict that names the current version", async () => {
    const { board, thread } = await boardOf(1);
    const ifVersion = thread.get(0)!.version;
    const edit = () => board.transact((tx) => tx.threads.of("t").revise(0, post("mine"), { ifVersion }));
    const currentVersion = await edit();
    await expect(edit()).rejects.toMatchObject({ code: "CONFLICT", currentVersion, key: ["t", 0] });
    expect(thread.get(0)?.revisions).toBe(2);
  });

  test("a page reads no more from the disk when its posts have long histories", async () => {
    const pagesRead = async (revisions: number) => {
      const disk = new SimulatedDisk();
      const first = await boardOf(200, disk);
      await first.board.transact((tx) => {
        for (let i = 0; i < 25 * revisions; i++)
          tx.threads.of("t").revise(100 + (i % 25), post("edit".repeat(9)));
      });
      await first.db.close();
      const { db, thread } = await boardOf(0, disk);
      const before = db.stats().pagesRead;
      expect(thread.slice(100, 25).map((item) => item.revisions)).toEqual(Array(25).fill(revisions + 1));
      return db.stats().pagesRead - before;
    };
    expect(await pagesRead(200)).toBeLessThanOrEqual((await pagesRead(1)) + 1);
  });

  test("usage counts history, and a tombstone gives it back", async () => {
    const { board } = await boardOf(1);
    const before = board.usage();
    await board.transact((tx) => [1, 2].map(() => tx.threads.of("t").revise(0, post("x".repeat(50_000)))));
    expect(board.usage().bytes).toBeGreaterThan(100_000);
    await board.transact((tx) => tx.threads.of("t").tombstone(0));
    expect(board.usage().records).toBe(0);
    expect(board.usage().bytes).toBeLessThan(before.bytes);
  });
});

describe("across lists", () => {
  test("queries and indexes see each live item's newest value", async () => {
    const { db, board } = await boardOf(4);
    const { threads } = board;
    const { next } = threads.indexes.sync.changes({ limit: 9 });
    await board.transact((tx) => {
      tx.threads.of("u").push(post("a pear", "user-0"));
      tx.threads.of("t").revise(0, post("an apple", "user-0"));
      tx.threads.of("t").tombstone(3);
    });
    const [apple, pear] = [
      { list: "t", position: 0, value: post("an apple", "user-0") },
      { list: "u", position: 0, value: post("a pear", "user-0") },
    ];
    expect(threads.query({ where: { author: "user-0" }, limit: 9 }).items).toEqual([apple, pear]);
    expect(
      threads.query({ where: { $list: "t" }, orderBy: desc("$position"), select: ["author"], limit: 1 })
        .items,
    ).toEqual([{ list: "t", position: 2, value: { author: "user-2" } }]);
    expect(threads.indexes.words.search("apple", { limit: 9 }).items[0]?.record).toEqual(apple);
    expect(threads.indexes.words.search("post", { limit: 9 }).items).toHaveLength(2);
    expect(threads.indexes.perList.get("t")).toBe(3);
    expect(threads.indexes.sync.changes({ after: next, limit: 9 }).items).toMatchObject([
      { key: ["u", 0], record: pear },
      { key: ["t", 0], record: apple },
      { key: ["t", 3], record: undefined },
    ]);
    expect(await db.check()).toEqual([]);
  });

  test("a write that an index refuses takes no position and adds no revision", async () => {
    const db = await open(":memory:", { threads: list(Post, { indexes: { once: index.unique("body") } }) });
    await db.tenant("board").transact((tx) => {
      const thread = tx.threads.of("t");
      thread.push(post("a"));
      expect(() => thread.push(post("a"))).toThrow(coded("UNIQUE"));
      expect(thread.push(post("b"))).toBe(1);
      expect(() => thread.revise(1, post("a"))).toThrow(coded("UNIQUE"));
      expect(thread.history(1)).toEqual([post("b")]);
    });
    expect(await db.check()).toEqual([]);
    await db.close();
  });

  test("an export carries histories, tombstones and used positions into another schema", async () => {
    const { db, board, thread } = await boardOf(4);
    await board.transact((tx) => {
      tx.threads.of("t").revise(0, post("edited"));
      tx.threads.of("t").tombstone(1);
      tx.threads.of("t").remove(3);
    });
    const other = await open(":memory:", { drafts: list(Post), ...schema });
    await other.tenants.import("copy", db.tenants.export("board"));
    const copy = other.tenant("copy");
    expect(copy.threads.of("t").slice(0, 9)).toEqual(thread.slice(0, 9));
    expect(copy.threads.of("t").history(0)).toEqual(thread.history(0));
    expect(copy.usage()).toEqual(board.usage());
    expect(await copy.transact((tx) => tx.threads.of("t").push(post("next")))).toBe(4);
    expect(await other.check()).toEqual([]);
    await other.close();
  });

  test("an index added later skips tombstones, and a dropped list leaves nothing", async () => {
    const { db, board } = await boardOf(3);
    await board.transact((tx) => [tx.threads.of("t").tombstone(1), tx.threads.of("t").revise(0, post("x"))]);
    const counted = await db.evolve({ threads: list(Post, { indexes: { all: index.count() } }) });
    await counted.indexes.ready();
    expect(counted.tenant("board").threads.indexes.all.get()).toBe(2);

    await db.evolve({}, { drop: ["threads"] });
    await expect(board.transact((tx) => tx.threads.of("t").push(post("late")))).rejects.toEqual(
      coded("SCHEMA"),
    );
    expect(board.usage()).toEqual({ records: 0, bytes: 0 });
    const fresh = (await db.evolve(schema)).tenant("board");
    expect(await fresh.transact((tx) => tx.threads.of("t").push(post("first")))).toBe(0);
    expect(await db.check()).toEqual([]);
  });
});

describe("bad input", () => {
  test.each([-1, 0.5, Number.NaN, Number.POSITIVE_INFINITY, 2 ** 53, "1", 1n, null, undefined] as number[])(
    "%s is no position, offset or limit",
    async (bad) => {
      const { board } = await boardOf(2);
      await board.transact((tx) => {
        const thread = tx.threads.of("t");
        const calls = [
          () => thread.get(bad),
          () => thread.offsetOf(bad),
          () => thread.history(bad),
          () => thread.slice(bad, 1),
          () => thread.slice(0, bad),
          () => thread.replace(bad, post("x")),
          () => thread.revise(bad, post("x")),
          () => thread.tombstone(bad),
          () => thread.remove(bad),
          ...(bad === -1 ? [] : [() => thread.at(bad)]),
        ];
        for (const call of calls) expect(call).toThrow(coded("INVALID"));
      });
    },
  );

  test("reading past the end is empty, and writing there is NOT_FOUND", async () => {
    const { board } = await boardOf(2);
    await board.transact((tx) => {
      const thread = tx.threads.of("t");
      tx.threads.of("u").push(post("a neighbour"));
      for (const end of [2, 2 ** 32, Number.MAX_SAFE_INTEGER]) {
        expect(
          thread.get(end) ?? thread.at(end) ?? thread.at(-end - (end === 2 ? 1 : 0)) ?? thread.offsetOf(end),
        ).toBeUndefined();
        expect([thread.slice(end, 5), thread.history(end), thread.remove(end)]).toEqual([[], [], false]);
        expect(() => thread.replace(end, post("x"))).toThrow(coded("NOT_FOUND"));
        expect(() => thread.revise(end, post("x"))).toThrow(coded("NOT_FOUND"));
        expect(() => thread.tombstone(end)).toThrow(coded("NOT_FOUND"));
      }
      expect(Object.is(thread.get(-0)?.position, 0)).toBe(true);
    });
  });

  test("names and values are checked, and what fails or changes nothing creates no tenant", async () => {
    const { db, board } = await boardOf(0);
    const long = "n".repeat(5000);
    await board.transact((tx) => {
      for (const name of [7, undefined, "\ud800"] as string[])
        expect(() => tx.threads.of(name)).toThrow(coded("INVALID"));
      expect(() => tx.threads.names({ prefx: "a" } as never)).toThrow(coded("INVALID"));
      expect(() => tx.threads.of("t").push({ bdy: "x" })).toThrow(coded("INVALID"));
      expect(() => tx.threads.of(long).push(post("x"))).toThrow(coded("TOO_LARGE"));
      expect([tx.threads.of(long).length, tx.threads.of(long).slice(0, 1)]).toEqual([0, []]);
      expect(tx.threads.of("t").shift()).toBeUndefined();
      tx.threads.of("t").clear();
    });
    expect(db.tenants.count()).toBe(0);
  });

  test("a list writes only inside its transaction", async () => {
    const { board, thread } = await boardOf(0);
    const kept = await board.transact((tx) => tx.threads.of("t"));
    for (const handle of [kept, thread as typeof kept]) {
      expect(() => handle.push(post("x"))).toThrow(coded("MISUSE"));
      expect(() => handle.shift()).toThrow(coded("MISUSE"));
    }
    expect(() => kept.length).toThrow(coded("MISUSE"));
  });
});
