import { setImmediate } from "node:timers/promises";
import { connect } from "coppice/kvproto";
import { expect, test } from "vitest";
import { coded, start, testClient, testServer, until } from "../../test/app.js";
import { proxy } from "../../test/proxy.js";
import { frames } from "../../test/raw.js";
import { Flight } from "./flight.js";

async function relayed(timeoutMs) {
  const { acme: local, port } = await start();
  await local.transact((tx) => ["a", "b"].map((id) => tx.notes.put({ id })));
  const relay = await proxy(port);
  const client = await testClient(relay.port, { timeoutMs });
  return { local, relay, client, remote: client.tenant("acme") };
}

test("a reply that comes after its request timed out is given to no other", async () => {
  const { relay, remote } = await relayed(400);
  relay.isHolding = true;
  await expect(remote.notes.get("a")).rejects.toEqual(coded("TIMEOUT"));
  const next = remote.notes.get("b");
  await until(() => frames(Buffer.concat(relay.connections[0].held).toString("latin1")).length === 2);
  relay.release();
  expect(await next).toMatchObject({ id: "b" });
  expect(relay.connections).toHaveLength(1);
});

test("replies that come a byte at a time are exact", async () => {
  const { local, relay, remote } = await relayed(60_000);
  await local.transact((tx) => tx.notes.put({ id: "c", slug: "a|b", body: "é\r\nEND\r\n", title: "" }));
  relay.isHolding = true;
  const reads = Promise.all([remote.notes.getMany(["c", "none"]), remote.notes.indexes.bySlug.get("a|b")]);
  const { client, held } = relay.connections[0];
  await until(() => frames(Buffer.concat(held).toString("latin1")).length === 2);
  for (const byte of Buffer.concat(held)) {
    client.write(Uint8Array.of(byte));
    await setImmediate();
  }
  expect(await reads).toEqual([local.notes.getMany(["c", "none"]), local.notes.get("c")]);
});

test("request ids wrap at 2^32, and step over one that is still waiting", () => {
  const flight = new Flight(2 ** 32 - 2);
  const calls = [..."abcd"].map((name) => ({ name }));
  expect(calls.map((call) => flight.add(call))).toEqual([2 ** 32 - 2, 2 ** 32 - 1, 0, 1]);
  flight.nextId = 2 ** 32 - 1;
  expect(flight.add({ name: "e" })).toBe(2);
  expect([flight.take(0)?.name, flight.take(0)]).toEqual(["c", undefined]);
  expect(flight.takeAll().map(({ name }) => name)).toEqual([..."abde"]);
});

test("a slow call outlasts many others, and a late reply finds none of them", () => {
  const flight = new Flight();
  const slow = {};
  const [slowId, givenUpId] = [flight.add(slow), flight.add({})];
  flight.take(givenUpId);
  for (let count = 1; count < 200; count++) {
    const calls = Array.from({ length: count }, () => ({}));
    const ids = calls.map((call) => flight.add(call));
    expect(flight.take(givenUpId)).toBeUndefined();
    expect(ids.every((id, i) => flight.take(id) === calls[i])).toBe(true);
  }
  expect([flight.size, flight.take(slowId) === slow]).toEqual([1, true]);
});

test("when the connection dies, reads are sent again and writes are not", async () => {
  const { local, relay, remote } = await relayed(5000);
  relay.isHolding = true;
  const settled = Promise.allSettled([
    remote.notes.get("a"),
    remote.threads.of("t").push({}),
    remote.notes.get("b"),
  ]);
  await until(() => local.threads.of("t").length === 1);
  relay.isHolding = false;
  relay.cut();
  expect(await settled).toMatchObject([
    { value: { id: "a" } },
    { reason: { code: "OUTCOME_UNKNOWN" } },
    { value: { id: "b" } },
  ]);
  expect(await remote.threads.of("t").length).toBe(1);
});

test("while the server is away requests fail, never as a miss, and afterwards the client recovers", async () => {
  const { local, relay, remote } = await relayed(300);
  relay.isDown = true;
  relay.cut();
  await expect(remote.notes.get("a")).rejects.toEqual(coded("UNAVAILABLE"));
  await expect(remote.notes.put({ id: "never sent" })).rejects.toEqual(coded("UNAVAILABLE"));
  relay.isDown = false;
  await until(() => remote.notes.get("a").catch(() => false));
  expect(local.notes.has("never sent")).toBe(false);
});

test("a connection that stays silent is replaced", async () => {
  const { relay, remote } = await relayed(300);
  relay.isHolding = true;
  const results = await Promise.allSettled([
    remote.notes.get("a"),
    remote.notes.get("b"),
    remote.notes.put({ id: "c" }),
  ]);
  expect(results.map(({ reason }) => reason.code)).toEqual(["TIMEOUT", "TIMEOUT", "OUTCOME_UNKNOWN"]);
  relay.isHolding = false;
  await until(() => remote.notes.get("a").catch(() => false));
  expect(relay.connections.length).toBeGreaterThan(1);
});

test("a graceful restart under load loses no write and repeats none", async () => {
  const { db, acme, server, port } = await start();
  const thread = (await testClient(port)).tenant("acme").threads.of("t");
  const pushes = Promise.all(Array.from({ length: 3000 }, (_, i) => thread.push({ body: String(i) })));
  await until(() => acme.threads.of("t").length > 0);
  await server.close();
  await testServer(db, { tenant: "acme", writable: true, port });
  expect(await pushes).toEqual(Array.from({ length: 3000 }, (_, i) => i));
  expect(acme.threads.of("t").length).toBe(3000);
});

test("close waits for what was asked, and refuses the rest", async () => {
  const { local, client, remote } = await relayed(5000);
  const put = remote.notes.put({ id: "last" });
  await Promise.all([client.close(), client.close()]);
  expect(local.notes.version("last")).toBe(await put);
  await expect(remote.notes.get("a")).rejects.toEqual(coded("CLOSED"));
});

test("a closed database is an error at once", async () => {
  const { db, port } = await start();
  const remote = (await testClient(port)).tenant("acme");
  await db.close();
  for (let i = 0; i < 5; i++) await expect(remote.notes.get("a")).rejects.toEqual(coded("CLOSED"));
});

test("connect says why it cannot", async () => {
  const { server, port } = await start();
  const relay = await proxy(port);
  relay.isHolding = true;
  await expect(connect({ port: relay.port, timeoutMs: 50 })).rejects.toEqual(coded("TIMEOUT"));
  await server.close();
  await expect(connect({ port })).rejects.toEqual(coded("UNAVAILABLE", "ECONNREFUSED"));
  for (const options of [{ port: 0 }, { port, user: "u" }, { port, timeout: 1 }, { port, kvPercent: 101 }]) {
    await expect(connect(options)).rejects.toEqual(coded("INVALID"));
  }
});
