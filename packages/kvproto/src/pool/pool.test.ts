import { createPool, slotOf } from "coppice/kvproto";
import { expect, test } from "vitest";
import { BY_GRANT, closing, coded, loginFor, testDb, testServer, until } from "../../test/app.js";
import { proxy } from "../../test/proxy.js";
import { frames } from "../../test/raw.js";

const BY_KEY = "SELECT id, stars FROM notes WHERE id = ?";
const [GET, SQL] = [3, 8];
const ALL = [0, 1023];
const at = ({ port }) => `127.0.0.1:${port}`;
const sent = (relay, operation) =>
  relay.connections
    .flatMap((connection) => frames(connection.sent))
    .filter((one) => one.operation === operation).length;

async function notesDb() {
  const { db } = await testDb();
  await db
    .tenant("acme")
    .transact((tx) => Array.from({ length: 10 }, (_, i) => tx.notes.put({ id: `n${i}`, stars: i })));
  return db;
}

/** Two ways to one database, as two nodes of a cluster would be. */
async function twoNodes() {
  const { port } = await testServer(await notesDb(), BY_GRANT);
  return [await proxy(port), await proxy(port)];
}

/** A pool whose configuration the test changes. A single shard needs only what is not the default. */
async function poolOf(first, options = {}) {
  const configOf = (shards, version) => ({
    version,
    shards: [shards].flat().map((shard) => ({ name: "a", slots: ALL, ...shard })),
  });
  const source = { config: configOf(first, 1), errors: [] };
  const onError = (error) => source.errors.push(error);
  const pool = closing(
    await createPool({
      config: async () => source.config,
      pollMs: 5,
      onError,
      ...loginFor({ allTenants: true }),
      ...options,
    }),
  );
  async function change(shards) {
    source.config = configOf(shards, source.config.version + 1);
    await until(() => pool.stats().version === source.config.version);
  }
  return { pool, acme: pool.tenant("acme"), source, change };
}

/** Keeps 16 checked reads in flight, until `stop` gives the failures. */
function load(tenant) {
  const state = { reads: 0, isOn: true, failures: [] };
  const readers = Array.from({ length: 16 }, async (_, reader) => {
    while (state.isOn) {
      const stars = state.reads++ % 10;
      const id = `n${stars}`;
      const read = reader % 2 ? tenant.sql(BY_KEY, [id]) : tenant.notes.getMany([id], { select: ["stars"] });
      const rows = JSON.stringify(await read.catch(String));
      if (rows !== JSON.stringify([{ id, stars }])) state.failures.push(rows);
    }
  });
  return {
    more(reads = state.reads + 200) {
      return until(() => state.reads > reads);
    },
    async stop() {
      state.isOn = false;
      await Promise.all(readers);
      return state.failures;
    },
  };
}

test("under load, one shard follows its address and moves kvPercent up and down, with no failed read", async () => {
  const db = await notesDb();
  const [old, next] = [await testServer(db, BY_GRANT), await testServer(db, BY_GRANT)];
  const { pool, acme, change } = await poolOf({ primary: at(old), kvPercent: 0 });
  const reading = load(acme);
  const paths = async () => {
    await reading.more();
    const before = pool.stats();
    await reading.more();
    return { kv: pool.stats().kv > before.kv, sql: pool.stats().sql > before.sql };
  };
  expect(await paths()).toEqual({ kv: false, sql: true });
  await change({ primary: at(next), kvPercent: 50 });
  expect(await paths()).toEqual({ kv: true, sql: true });
  await until(() => old.connections === 0);
  await change({ primary: at(next), kvPercent: 100 });
  expect(await paths()).toEqual({ kv: true, sql: false });
  // This time the server goes first, and the configuration catches up.
  await next.close();
  await change({ primary: at(old), kvPercent: 0 });
  expect(await paths()).toEqual({ kv: false, sql: true });
  expect(await reading.stop()).toEqual([]);
});

test("a cold pool answers far more requests than it has connections, and none is a miss", async () => {
  const [node] = await twoNodes();
  const { pool, acme } = await poolOf({ primary: at(node), kvPercent: 30 });
  const rows = await Promise.all(Array.from({ length: 3000 }, () => acme.sql(BY_KEY, ["n3"])));
  expect(new Set(rows.map((one) => JSON.stringify(one)))).toEqual(new Set(['[{"id":"n3","stars":3}]']));
  expect(pool.stats()).toMatchObject({ kv: 900, sql: 2100, planMisses: 1, shards: { a: { kv: 900 } } });
  const operations = node.connections.map((connection) => [
    ...new Set(
      frames(connection.sent)
        .slice(2)
        .map((one) => one.operation),
    ),
  ]);
  expect(operations.sort()).toEqual([[GET], [SQL]]);
});

test("each tenant goes to the shard that owns its slot", async () => {
  expect(["acme", ["acme"], ["acme", "x"], "é"].map(slotOf)).toEqual([753, 753, 502, 88]);
  const dbs = [(await testDb()).db, (await testDb()).db];
  const [low, high] = await Promise.all(dbs.map((db) => testServer(db, BY_GRANT)));
  const { pool } = await poolOf([
    {
      name: "low",
      slots: [
        [0, 255],
        [256, 511],
      ],
      primary: at(low),
    },
    { name: "high", slots: [512, 1023], primary: at(high) },
  ]);
  const tenants = Array.from({ length: 100 }, (_, i) => `t${100 + i}`);
  await Promise.all(tenants.map((tenant) => pool.tenant(tenant).notes.put({ id: "n" })));
  expect([...dbs[0].tenants.list()]).toEqual(tenants.filter((tenant) => slotOf(tenant) < 512));
  expect([...dbs[1].tenants.list()]).toEqual(tenants.filter((tenant) => slotOf(tenant) >= 512));
  expect(Math.abs(dbs[0].tenants.count() - 50)).toBeLessThan(15);
});

test("reads are shared by weight, and writes go to the primary", async () => {
  const [primary, standby] = await twoNodes();
  const { acme } = await poolOf({ primary: at(primary), standbys: [at(standby)], readWeights: [1, 3] });
  await Promise.all(
    Array.from({ length: 100 }, (_, i) => [acme.notes.get("n1"), acme.notes.put({ id: `w${i}` })]).flat(),
  );
  expect([sent(primary, GET), sent(standby, GET), sent(primary, 5), sent(standby, 5)]).toEqual([
    25, 75, 100, 0,
  ]);
});

test("a standby takes over from a failed primary, until a probe finds it back", async () => {
  const [primary, standby] = await twoNodes();
  const { pool, acme } = await poolOf({ primary: at(primary), standbys: [at(standby)] });
  const isUp = () => pool.stats().shards.a.endpoints[0].up;
  const reading = load(acme);
  await reading.more();
  expect(standby.connections).toEqual([]);
  primary.isDown = true;
  primary.cut();
  await until(() => !isUp());
  await acme.notes.put({ id: "written meanwhile" });
  primary.isDown = false;
  await until(isUp);
  const before = sent(primary, GET);
  await reading.more();
  expect(sent(primary, GET)).toBeGreaterThan(before);
  expect(await reading.stop()).toEqual([]);
});

test("a write that the primary refuses goes to each standby in turn, and fails only if all refuse it", async () => {
  const dbs = [await notesDb(), await notesDb(), await notesDb()];
  const [primary, ...standbys] = await Promise.all(dbs.map((db) => testServer(db, BY_GRANT)));
  const { acme } = await poolOf({ primary: at(primary), standbys: standbys.map(at) });
  await acme.notes.put({ id: "before" });
  await dbs[0].close();
  await acme.notes.put({ id: "after" });
  expect(["before", "after"].map((id) => dbs[1].tenant("acme").notes.has(id))).toEqual([false, true]);
  await dbs[1].close();
  await acme.notes.put({ id: "last" });
  expect(["after", "last"].map((id) => dbs[2].tenant("acme").notes.has(id))).toEqual([false, true]);
  await dbs[2].close();
  await expect(acme.notes.put({ id: "never" })).rejects.toEqual(coded("CLOSED"));
});

test("a primary that hangs costs no read", async () => {
  const [primary, standby] = await twoNodes();
  const { acme } = await poolOf({ primary: at(primary), standbys: [at(standby)] }, { timeoutMs: 1500 });
  const reading = load(acme);
  await reading.more();
  primary.isHolding = true;
  await reading.more();
  expect(await reading.stop()).toEqual([]);
});

test("a KV read whose connection fails goes as SQL text", async () => {
  const [node] = await twoNodes();
  const { pool, acme } = await poolOf({ primary: at(node) });
  await acme.sql(BY_KEY, ["n1"]);
  node.isHolding = true;
  const read = acme.sql(BY_KEY, ["n2"]);
  await until(() => sent(node, GET) === 2);
  node.isHolding = false;
  node.cut();
  expect(await read).toEqual([{ id: "n2", stars: 2 }]);
  expect(pool.stats()).toMatchObject({ kv: 1, sql: 1, fallbacks: 1 });
});

test("once a whole shard has been down for a second, its requests fail at once", async () => {
  const [node] = await twoNodes();
  node.isDown = true;
  const { acme } = await poolOf({ primary: at(node) }, { timeoutMs: 60_000 });
  await expect(acme.notes.get("n1")).rejects.toEqual(coded("UNAVAILABLE"));
  const nextTurn = new Promise((resolve) => setImmediate(resolve, "waited"));
  expect(await Promise.race([acme.notes.put({ id: "n" }).catch(({ code }) => code), nextTurn])).toBe(
    "UNAVAILABLE",
  );
});

test("a configuration that is invalid, older or unavailable is ignored, and a fault is reported once", async () => {
  const [node] = await twoNodes();
  const { pool, acme, source } = await poolOf({ primary: at(node) });
  const good = source.config.shards[0];
  const withShards = (...changes) => ({
    version: 2,
    shards: changes.map((change) => ({ ...good, ...change })),
  });
  const faulty = [
    [undefined, "must be an object"],
    [withShards(), "slot 0 is in no shard"],
    [withShards({ slots: [0, 1022] }), "slot 1023 is in no shard"],
    [withShards({ slots: [0, 1024] }), "slots must be"],
    [withShards({}, { name: "b", slots: [5, 5] }), "slot 5 is in both"],
    [withShards({ slots: [0, 4] }, { slots: [5, 1023] }), "one name"],
    [withShards({ primary: "localhost" }), "host:port"],
    [withShards({ readWeights: [1, 1] }), "readWeights"],
    [withShards({ kvPercent: "50" }), "kvPercent"],
    [withShards({ kvpercent: 5 }), "no option"],
    [{ ...withShards({ kvPercent: 5 }), version: 1 }, "raise it"],
  ];
  for (const [config, cause] of faulty) {
    source.config = config;
    await until(() => pool.stats().configError?.message.includes(cause));
  }
  expect(source.errors).toEqual(faulty.map(([, cause]) => coded("INVALID", cause)));
  source.config = { ...withShards({ kvPercent: 5 }), version: 0 };
  await until(() => pool.stats().configError === undefined);
  expect(pool.stats()).toMatchObject({ version: 1, shards: { a: { kvPercent: 100 } } });
  expect(await acme.notes.has("n1")).toBe(true);
  await expect(createPool({ config: () => withShards() })).rejects.toEqual(coded("INVALID"));
  await expect(createPool({ config: () => new Promise(() => {}), timeoutMs: 10 })).rejects.toEqual(
    coded("TIMEOUT"),
  );
});
