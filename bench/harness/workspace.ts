import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// This file runs as bench/.build/harness/workspace.js.
export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
/** Beside the sources, since the system's temporary folder may be in memory, where a sync is free. */
export const CACHE = join(ROOT, "bench/.cache");
/** What depends on the peers' versions goes when they are reinstalled. */
export const PEER_CACHE = join(ROOT, "bench/node_modules/.cache");
const OUR_DATASETS = join(CACHE, "datasets");
const SCRATCH = join(CACHE, "scratch");
const READ_BYTES = 2 ** 20;

const cleanups: (() => unknown)[] = [];
let datasetsBuilt = 0;

/** Runs `cleanup` when the contender is done, last one first. */
export function defer(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

export async function cleanUp(keepCount = 0): Promise<void> {
  while (cleanups.length > keepCount) await cleanups.pop()!();
}

export function scratchOf(pid: number): string {
  return join(SCRATCH, String(pid));
}

/** A new, empty directory, which is removed when the contender's process ends. */
export function scratch(): string {
  fs.mkdirSync(scratchOf(process.pid), { recursive: true });
  return fs.mkdtempSync(join(scratchOf(process.pid), "db-"));
}

/**
 * A directory that `load` fills once, kept between runs. Read it in place, or write to a `copyOf` it.
 * `name` must tell it from every other, by size too, and begins with "coppice" if Coppice wrote it.
 */
export async function dataset(name: string, load: (directory: string) => unknown): Promise<string> {
  const directory = join(name.startsWith("coppice") ? OUR_DATASETS : join(PEER_CACHE, "datasets"), name);
  if (fs.existsSync(directory)) {
    // One that was loaded long ago must not start colder than one that has just been written.
    for (const file of filesIn(directory)) readThrough(file);
    return directory;
  }
  const loading = scratch();
  const keepCount = cleanups.length;
  await load(loading);
  await cleanUp(keepCount);
  syncFiles(loading);
  fs.mkdirSync(join(directory, ".."), { recursive: true });
  fs.renameSync(loading, directory);
  datasetsBuilt++;
  return directory;
}

export function hasBuiltDataset(): boolean {
  return datasetsBuilt > 0;
}

/** A scratch copy of a directory, already on the disk so that writing it back disturbs no timing. */
export function copyOf(directory: string): string {
  const copy = scratch();
  fs.cpSync(directory, copy, { recursive: true, filter: (file) => !fs.lstatSync(file).isSocket() });
  syncFiles(copy);
  return copy;
}

export function directoryBytes(directory: string): number {
  return filesIn(directory).reduce((sum, file) => sum + fs.statSync(file).size, 0);
}

/** Tells one build of Coppice from another. */
export function buildHash(): string {
  const hash = createHash("sha256");
  for (const file of filesIn(join(ROOT, "dist")))
    if (file.endsWith(".js")) hash.update(fs.readFileSync(file));
  return hash.digest("hex");
}

/** Forgets the data sets that another build of Coppice wrote: their layout is part of what is measured. */
export function dropStaleDatasets(): void {
  const stamp = join(OUR_DATASETS, `build-${buildHash()}`);
  if (fs.existsSync(stamp)) return;
  fs.rmSync(OUR_DATASETS, { recursive: true, force: true });
  fs.mkdirSync(stamp, { recursive: true });
}

/** Removes the scratch directories that a killed run left behind. */
export function tidyCache(): void {
  fs.mkdirSync(SCRATCH, { recursive: true });
  for (const pid of fs.readdirSync(SCRATCH).map(Number)) {
    if (!isRunning(pid)) fs.rmSync(scratchOf(pid), { recursive: true, force: true });
  }
}

export function freeBytes(): number {
  const { bavail, bsize } = fs.statfsSync(CACHE);
  return bavail * bsize;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function filesIn(directory: string): string[] {
  return fs
    .readdirSync(directory, { recursive: true, encoding: "utf8" })
    .map((file) => join(directory, file))
    .filter((file) => fs.lstatSync(file).isFile())
    .sort();
}

/** Brings a file into the operating system's cache. */
function readThrough(file: string): void {
  const descriptor = fs.openSync(file, "r");
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  while (fs.readSync(descriptor, buffer) > 0);
  fs.closeSync(descriptor);
}

function syncFiles(directory: string): void {
  for (const file of filesIn(directory)) {
    const descriptor = fs.openSync(file, "r+");
    fs.fsyncSync(descriptor);
    fs.closeSync(descriptor);
  }
}
