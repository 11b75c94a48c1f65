// The servers of the wire rows, each holding the same notes, and the clients that reach them.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect, createPool } from "coppice/kvproto";
import memjs from "memjs";
import mysql from "mysql2/promise";
import { copyOf, dataset, defer, type Server, scratch, startServer } from "../../harness/index.js";
import type { schemaOf } from "../../stores/notes/coppice.js";
import type { Notes } from "../../stores/notes/notes.js";
import { datasetOf } from "../../stores/notes/work.js";

export const IN_FLIGHT = 64;
type Schema = ReturnType<typeof schemaOf>;
const LOGIN = { user: "bench", secret: "" };
const MARIADB_CONNECTIONS = 8;
/** The same for the table and the connection, or a comparison may not use the key. */
const COLLATION = "utf8mb4_bin";
const asRoot = (...args: string[]) => (process.getuid?.() === 0 ? args : []);

/** With `tenant`, it serves that one without logins. */
export async function coppiceServer(notes: Notes, tenant = ""): Promise<Server> {
  const directory = copyOf(await datasetOf("coppice", notes));
  const program = fileURLToPath(new URL("./server.js", import.meta.url));
  return startServer(process.execPath, (port) => [program, directory, port, tenant]);
}

export async function coppiceClient(notes: Notes, kvPercent = 100) {
  const client = await connect<Schema>({ port: (await coppiceServer(notes)).port, kvPercent, ...LOGIN });
  defer(() => client.close());
  return client;
}

export async function coppicePool(notes: Notes) {
  const { host, port } = await coppiceServer(notes);
  const shard = (name: string, slots: number[]) => ({ name, slots, primary: `${host}:${port}` });
  const config = { version: 1, shards: [shard("low", [0, 511]), shard("high", [512, 1023])] };
  const pool = await createPool<Schema>({ config: () => config, ...LOGIN });
  defer(() => pool.close());
  return pool;
}

export function memcachedServer(): Promise<Server> {
  return startServer("memcached", (port, host) => [
    "-l",
    host,
    "-p",
    port,
    "-U",
    0,
    "-m",
    1024,
    ...asRoot("-u", "nobody"),
  ]);
}

export function memjsClient({ host, port }: Server): memjs.Client {
  const client = memjs.Client.create(`${host}:${port}`, { timeout: 30, conntimeout: 30 });
  defer(() => client.close());
  return client;
}

export function plainKeyOf(notes: Notes, index: number): string {
  return `${notes.tenantOf(index)}:${notes.idOf(index)}`;
}

/** Stores each note as JSON, under a plain key. */
export async function withPlainKeys(server: Server, notes: Notes): Promise<Server> {
  const client = memjsClient(server);
  const set = (index: number) =>
    client.set(plainKeyOf(notes, index), JSON.stringify(notes.noteAt(index)), {});
  for (const indexes of notes.batches()) await Promise.all(indexes.map(set));
  return server;
}

async function mariadbAt(directory: string): Promise<mysql.Pool> {
  const { host, port } = await startServer("mariadbd", (port, host) => [
    "--no-defaults",
    `--datadir=${directory}`,
    `--socket=${join(scratch(), "socket")}`,
    `--bind-address=${host}`,
    `--port=${port}`,
    "--skip-grant-tables",
    "--innodb-buffer-pool-size=256M",
    ...asRoot("--user=root"),
  ]);
  const pool = mysql.createPool({
    host,
    port,
    user: "root",
    database: "test",
    charset: COLLATION,
    connectionLimit: MARIADB_CONNECTIONS,
  });
  defer(() => pool.end());
  return pool;
}

export async function mariadbPool(notes: Notes): Promise<mysql.Pool> {
  const directory = await dataset(`mariadb-${notes.name}`, async (directory) => {
    const options = [
      "--no-defaults",
      `--datadir=${directory}`,
      "--innodb-log-file-size=16M",
      ...asRoot("--user=root"),
    ];
    execFileSync("mariadb-install-db", options, { stdio: "ignore" });
    const pool = await mariadbAt(directory);
    await pool.query(`CREATE TABLE notes (
      tenant VARCHAR(32), id VARCHAR(32), slug VARCHAR(32), folder VARCHAR(32), author VARCHAR(32),
      body VARCHAR(400), stars INT, views INT, serial INT, PRIMARY KEY (tenant, id)) COLLATE ${COLLATION}`);
    const rowOf = (index: number) => [notes.tenantOf(index), ...Object.values(notes.noteAt(index))];
    for (const indexes of notes.batches())
      await pool.query("INSERT INTO notes VALUES ?", [indexes.map(rowOf)]);
  });
  return mariadbAt(copyOf(directory));
}
