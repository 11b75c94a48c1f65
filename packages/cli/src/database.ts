import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { CoppiceError } from "@coppice/base";
import { PAGE_FILE_NAME } from "@coppice/btree";
import { open, openStored } from "@coppice/coppice";
import type { CollectionInfo, Database } from "@coppice/records";
import { nearestPath } from "./paths.js";
import { didYouMean, nearest } from "./suggest.js";

/** Runs `work` on the database in `directory`, with its stored schema, and closes it. */
export async function withDatabase<T>(directory: string, work: (db: Database) => Promise<T>): Promise<T> {
  // As a whole path, not even ":memory:" is anything but a directory.
  const db = await openStored(resolve(directory)).catch((error) => {
    throw explained(error, directory);
  });
  try {
    return await work(db);
  } finally {
    await db.close();
  }
}

/** Creates an empty database, unless `directory` has one. */
export async function ensureDatabase(directory: string): Promise<void> {
  if (!isDatabase(directory)) await (await open(resolve(directory), {})).close();
}

function isDatabase(directory: string): boolean {
  return existsSync(join(directory, PAGE_FILE_NAME));
}

/** Words the way out for someone at a terminal. */
function explained(cause: CoppiceError, directory: string): CoppiceError {
  const quoted = JSON.stringify(directory);
  if (cause.code === "LOCKED") {
    const message = `the database ${quoted} is in use by another process; stop that one, or work on a backup`;
    return new CoppiceError("LOCKED", message, { cause });
  }
  if (cause.code !== "NOT_FOUND") return cause;
  const wayOut = didYouMean(nearestPath(directory, isDatabase)) || "; `coppice import --proto` creates one";
  return new CoppiceError("NOT_FOUND", `there is no database at ${quoted}${wayOut}`, { cause });
}

export function findCollection({ schema }: Database, name: string): CollectionInfo {
  const found = schema.collections.find((collection) => collection.name === name);
  if (found) return found;
  const names = schema.collections.map((collection) => collection.name);
  const wayOut = didYouMean(nearest(name, names)) || `; the database has ${names.join(", ") || "none"}`;
  throw new CoppiceError("NOT_FOUND", `there is no collection ${JSON.stringify(name)}${wayOut}`);
}
