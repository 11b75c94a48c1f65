import { setTimeout } from "node:timers/promises";
import { collection, computed, defineIndex, index, list } from "coppice";
import { sql } from "coppice/sql";
import { expect, test, vi } from "vitest";
import { BY_GRANT, coded, start, testClient, until } from "../../test/app.js";
import { call, frame, packet, raw, set, uint, VALUE } from "../../test/raw.js";
import { proto } from "../../test/schema.js";

const startWith = (limits) => start({ tenant: "acme", writable: true, limits });

test.each([
  ["an HTTP request", "POST / HTTP/1.1\r\nHost: localhost\r\n\r\nset k 0 0 1\r\nv\r\n"],
  ["an HTTP request with a long path", `POST /${"a".repeat(300_000)} HTTP/1.1\r\n\r\nset k 0 0 1\r\nv\r\n`],
  ["a TLS greeting", "\x16\x03\x01\r\nset k 0 0 1\r\nv\r\n"],
  ["a line without end", "get ".padEnd(300_000, "k")],
  [
    "a binary packet whose lengths disagree",
    packet(0x01, { key: "k" }) + packet(0x01, { key: "k", extras: uint(0, 8) }),
  ],
  ["a frame that lacks the magic byte", `${frame(2)}garbage`],
])("%s closes the connection and changes nothing", async (_, bytes) => {
  const { db, port } = await start();
  const client = await raw(port);
  client.send(bytes);
  await client.read();
  expect(db.tenants.count()).toBe(0);
});

test("a request that is cut short changes nothing, and those before it are answered", async () => {
  const { port } = await start();
  const client = await raw(port);
  client.socket.end("set a 0 0 1\r\n1\r\nget a\r\nset b 0 0 5\r\nab");
  expect(await client.read()).toBe("STORED\r\nVALUE a 0 1\r\n1\r\nEND\r\n");
  expect(await (await raw(port)).ask("get b")).toBe("END");
});

test("a slow request or login is dropped, and an idle connection is not", async () => {
  const { port } = await startWith({ requestTimeoutMs: 80 });
  const idle = await raw(port);
  await idle.ask("version");
  const beginnings = [
    "get k",
    "set k 0 0 5\r\n",
    "set k 0 0 99999999\r\n",
    packet(0x00, { key: "k" }).slice(0, 24),
    frame(3, "", { length: 9 }),
  ];
  const slow = await Promise.all(beginnings.map(() => raw(port)));
  for (const [i, client] of slow.entries()) client.send(beginnings[i]);
  const anonymous = await raw((await start({ ...BY_GRANT, limits: { loginTimeoutMs: 80 } })).port);
  await Promise.all([...slow, anonymous].map((client) => client.read()));
  expect(await idle.ask("get k")).toBe("END");
});

test("connections past the limit are closed", async () => {
  const { port } = await startWith({ maxConnections: 1 });
  const first = await raw(port);
  await first.ask("version");
  expect(await (await raw(port)).read()).toBe("");
  expect(await first.ask("get k")).toBe("END");
});

test("an oversized request or reply is refused, and its neighbours are served", async () => {
  const { port } = await startWith({ maxRequestBytes: 5000, maxReplyBytes: 20_000 });
  const { notes } = (await testClient(port)).tenant("acme");
  const results = await Promise.allSettled([
    notes.put({ id: "a", body: "x".repeat(4000) }),
    notes.put({ id: "b", body: "x".repeat(500_000) }),
    notes.getMany(Array(6).fill("a")),
    notes.has("a"),
  ]);
  expect(results.map(({ reason, value }) => reason?.code ?? typeof value)).toEqual([
    "string",
    "TOO_LARGE",
    "TOO_LARGE",
    "boolean",
  ]);
  await Promise.all([..."cdefg"].map((id) => notes.put({ id, body: "x".repeat(4000) })));
  await expect(notes.query({ limit: 10 })).rejects.toEqual(coded("TOO_LARGE", "fewer"));
});

/** Reads of `count` items, by every paged call. */
const longReads = (count) => [
  (tenant) => tenant.notes.query({ limit: count }),
  (tenant) => tenant.notes.indexes.top.slice(1, count),
  (tenant) => tenant.notes.indexes.words.search("word", { limit: count }),
  (tenant) => tenant.notes.indexes.sync.changes({ limit: count }),
  (tenant) => tenant.threads.of("t").slice(1, count),
  (tenant) => tenant.notes.indexes.perFolder.groups({ limit: count }),
];

function fillLong(tenant, count) {
  return tenant.transact((tx) => {
    for (let i = 0; i < count; i++) {
      tx.notes.put({ id: `n${i}`, folder: `f${i}`, body: "word", stars: i });
      tx.threads.of("t").push({ body: `${i}` });
    }
  });
}

test("a long read that fits the reply limit is whole", async () => {
  const { acme, port } = await start();
  await fillLong(acme, 1100);
  const remote = (await testClient(port)).tenant("acme");
  for (const read of [1024, 1025, 1e9].flatMap(longReads)) expect(await read(remote)).toEqual(read(acme));
  for (const text of [
    "SELECT id FROM notes ORDER BY stars",
    "SELECT folder, COUNT(*), SUM(bytes) FROM notes GROUP BY folder",
    "SELECT stars, COUNT(*) FROM notes GROUP BY stars ORDER BY stars DESC LIMIT 1030 OFFSET 5",
    "SELECT stars FROM notes GROUP BY stars ORDER BY stars DESC LIMIT 3",
  ])
    expect(await remote.sql(text)).toEqual(sql(acme, text));
});

test("a read of more than a reply can hold is refused before all of it is in memory", async () => {
  let readCount = 0;
  const seen = computed("seen", () => ++readCount > 0);
  const posts = collection(proto.type("Post"), { key: "author", indexes: { seen: index.value(seen) } });
  const { acme, port } = await start({ tenant: "acme", limits: { maxReplyBytes: 30_000 } }, { posts });
  await acme.transact((tx) => {
    for (let i = 0; i < 6000; i++) tx.posts.put({ author: `a${i}` });
  });
  const remote = (await testClient(port)).tenant("acme");
  for (const read of [
    () => remote.posts.query({ where: { seen: true }, index: "primary", limit: 1e9 }),
    () => remote.sql("SELECT author, body, seen FROM posts"),
    () => remote.sql("SELECT author, body, COUNT(seen) FROM posts GROUP BY author, body"),
  ]) {
    readCount = 0;
    await expect(read()).rejects.toEqual(coded("TOO_LARGE", "fewer"));
    expect(readCount).toBeGreaterThan(1000);
    expect(readCount).toBeLessThan(6000);
  }
});

test("what an iterator gives is sent whole, or read only until the reply is full", async () => {
  let readCount = 0;
  const reader = () => ({
    *numbers() {
      for (;;) yield readCount++;
    },
  });
  const endless = defineIndex({ name: "endless", idempotent: true, bind: () => ({ update() {}, reader }) });
  const threads = list(proto.type("Post"), { indexes: { all: endless({}) } });
  const { acme, port } = await start({ tenant: "acme", limits: { maxReplyBytes: 30_000 } }, { threads });
  await acme.transact((tx) => {
    for (let i = 0; i < 3000; i++) tx.threads.of(`thread ${i}`).push({});
  });
  const remote = (await testClient(port)).tenant("acme").threads;
  const prefix = "thread 1";
  expect(await remote.names({ prefix })).toEqual([...acme.threads.names({ prefix })]);
  await expect(remote.names()).rejects.toEqual(coded("TOO_LARGE", "fewer"));
  await expect(remote.indexes.all.numbers()).rejects.toEqual(coded("TOO_LARGE", "fewer"));
  expect(readCount).toBeLessThan(10_000);
});

test("a history that no reply can hold is refused before it is decoded", async () => {
  const { acme, port } = await start({ tenant: "acme", limits: { maxReplyBytes: 30_000 } });
  await acme.transact((tx) => {
    const thread = tx.threads.of("t");
    for (const revisionCount of [20, 40]) {
      const position = thread.push({});
      for (let i = 0; i < revisionCount; i++) thread.revise(position, { body: "x".repeat(1000) });
    }
  });
  const remote = (await testClient(port)).tenant("acme").threads.of("t");
  expect(await remote.history(0)).toEqual(acme.threads.of("t").history(0));
  await expect(remote.history(-1)).rejects.toEqual(coded("INVALID", "position"));
  const history = vi.spyOn(Object.getPrototypeOf(acme.threads.of("t")), "history");
  await expect(remote.history(1)).rejects.toEqual(coded("TOO_LARGE"));
  expect(history).not.toHaveBeenCalled();
  history.mockRestore();
});

test("values that nest too deep, or are too many, are refused", async () => {
  const client = await raw((await start()).port);
  const head = VALUE.string("acme") + VALUE.string("notes");
  const deep = frame(5, head + VALUE.string("count") + "\x0c\x01\0\0\0".repeat(50_000));
  const many = frame(3, head + VALUE.undefined.repeat(1_100_000));
  const [tooDeep, tooMany] = await call(client, deep, many);
  expect([tooDeep.body, tooMany.body]).toEqual([
    expect.stringContaining("too deep"),
    expect.stringContaining("too many"),
  ]);
});

test("a throw in the application's code is reported on the server, and its text stays there", async () => {
  const faults = [];
  const fussy = computed("fussy", () => {
    throw new Error("a secret");
  });
  const posts = collection(proto.type("Post"), { key: "author", indexes: { fussy: index.value(fussy) } });
  const { port } = await start(
    { tenant: "acme", writable: true, onError: (error) => faults.push(error) },
    { posts },
  );
  const error = await (await testClient(port))
    .tenant("acme")
    .posts.put({})
    .catch((thrown) => thrown);
  expect([error.code, error.message.includes("secret"), faults.length]).toEqual(["IO", false, 1]);
});

test("a client that does not read is not read from, and gets every reply once it does", async () => {
  const { port } = await start();
  const [lazy, other] = [await raw(port), await raw(port)];
  await other.ask(set("big", "x".repeat(500_000)));
  lazy.socket.pause();
  lazy.send(`incr n 1\r\nget ${"big ".repeat(60)}\r\nset after 0 0 1\r\n1\r\nquit\r\n`);
  await setTimeout(100);
  expect(await other.ask("get after")).toBe("END");
  lazy.socket.resume();
  expect((await lazy.read()).split("VALUE big")).toHaveLength(61);
  await until(async () => (await other.ask("mg after")) === "HD");
});

test("close answers the writes that it has read", async () => {
  const { acme, server, port } = await start();
  const client = await raw(port);
  client.send(Array.from({ length: 1500 }, (_, i) => `set @@notes.${i} 0 0 2\r\n{}\r\n`).join(""));
  const first = await client.read((text) => text !== "");
  const [rest] = await Promise.all([client.read(), server.close(), server.close()]);
  expect(first + rest).toBe("STORED\r\n".repeat(acme.notes.count()));
});
