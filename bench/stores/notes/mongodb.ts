// Notes on a replica set of three: through cluster mode, and as plain documents with the same five indexes.
// Both wait for a majority and its journal, and neither may read a stale note.
import { setTimeout } from "node:timers/promises";
import { openCluster } from "coppice/cluster";
import { mongoLog } from "coppice/mongodb";
import { type Db, MongoClient } from "mongodb";
import { defer, scratch, startServer } from "../../harness/index.js";
import type { Note } from "../schema.gen.js";
import { schemaOf } from "./coppice.js";
import type { Notes } from "./notes.js";

const MEMBER_COUNT = 3;
const POLL_MS = 100;

export interface RemoteNotes {
  insert(index: number): Promise<unknown>;
  /** Loads all of `notes`. */
  load(): Promise<void>;
  get(index: number): Promise<Note | undefined>;
  close(): Promise<void>;
}

export async function startReplicaSet(): Promise<Db> {
  const start = () =>
    startServer("mongod", (port, host) => [
      ...["--bind_ip", host, "--port", port, "--dbpath", scratch(), "--replSet", "bench"],
      ...["--nounixsocket", "--quiet", "--wiredTigerCacheSizeGB", 1],
    ]);
  const servers = await Promise.all(Array.from({ length: MEMBER_COUNT }, start));
  // Asked politely, each member would wait fifteen seconds for its clients.
  defer(() => servers.map(({ pid }) => process.kill(pid, "SIGKILL")));
  const hosts = servers.map(({ host, port }) => `${host}:${port}`);

  const first = await MongoClient.connect(`mongodb://${hosts[0]}`, { directConnection: true });
  const admin = first.db("admin");
  const members = hosts.map((host, _id) => ({ _id, host }));
  await admin.command({
    replSetInitiate: { _id: "bench", members, settings: { heartbeatIntervalMillis: 500 } },
  });
  // Unprompted, the first election takes ten seconds.
  while (!(await admin.command({ replSetStepUp: 1 }).catch(() => false))) await setTimeout(POLL_MS);
  await first.close();

  const writeConcern = { w: "majority", journal: true } as const;
  const client = await MongoClient.connect(`mongodb://${hosts}/?replicaSet=bench`, { writeConcern });
  defer(() => client.close());
  return client.db("notes");
}

/** A new node, with nothing loaded. */
export async function clusterNotes(db: Db, notes: Notes): Promise<RemoteNotes> {
  // The peers have their own copy of the driver, whose types are not the same ones.
  const cluster = await openCluster(mongoLog(db as never), schemaOf(notes.shape));
  defer(() => cluster.close());
  const tenantOf = (index: number) => cluster.tenant(notes.tenantOf(index));
  const insert = (index: number) => tenantOf(index).transact((tx) => tx.notes.insert(notes.noteAt(index)));
  return {
    insert,
    async load() {
      for (const indexes of notes.batches()) await Promise.all(indexes.map(insert));
    },
    get: (index) => tenantOf(index).read((tenant) => tenant.notes.get(notes.idOf(index))),
    close: () => cluster.close(),
  };
}

export async function plainNotes(db: Db, notes: Notes): Promise<RemoteNotes> {
  const collection = db.collection<Note & { _id: string; tenant: string }>("notes");
  await collection.createIndexes([
    { key: { tenant: 1, slug: 1 }, unique: true },
    { key: { tenant: 1, folder: 1, stars: -1 } },
    { key: { tenant: 1, author: 1 } },
    { key: { tenant: 1, views: 1 } },
    { key: { tenant: 1, serial: 1 } },
  ]);
  const idOf = (index: number) => `${notes.tenantOf(index)}/${notes.idOf(index)}`;
  const documentAt = (index: number) => ({
    _id: idOf(index),
    tenant: notes.tenantOf(index),
    ...notes.noteAt(index),
  });
  return {
    insert: (index) => collection.insertOne(documentAt(index)),
    async load() {
      for (const indexes of notes.batches()) await collection.insertMany(indexes.map(documentAt));
    },
    get: async (index) =>
      (await collection.findOne({ _id: idOf(index) }, { readConcern: { level: "linearizable" } })) ??
      undefined,
    close: () => db.client.close(),
  };
}
