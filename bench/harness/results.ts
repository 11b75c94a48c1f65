import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, totalmem, type } from "node:os";
import { basename, dirname, join } from "node:path";
import { SAMPLE_SECONDS, settings } from "./settings.js";
import { buildHash, PEER_CACHE } from "./workspace.js";

export interface Measured {
  firstPass?: number;
  samples: Record<string, number>[];
}

/** The last complete, full-size run of a row. */
export interface Kept {
  measured: Record<string, Measured>;
  /** When the run began that this row was part of. */
  date: string;
  /** How long the row took, with the loading of any data set that it was the first to need. */
  seconds: number;
  machine: string;
  build: string;
  /** Whether `--rounds` or `--seconds` changed the sampling. */
  isResampled: boolean;
  /** The name of the `--data` file. */
  data?: string;
}

function fileOf(id: string): string {
  return join(PEER_CACHE, "results", `${id}.json`);
}

export function keep(id: string, measured: Kept["measured"], seconds: number): void {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const kept: Kept = {
    measured,
    date: new Date(performance.timeOrigin).toISOString(),
    seconds,
    machine: `${cpus().length} cores of ${cpus()[0]?.model}, ${memory}, ${type()}, Node ${process.versions.node}`,
    build: buildHash(),
    isResampled: settings.rounds !== undefined || settings.seconds !== SAMPLE_SECONDS,
    data: settings.data && basename(settings.data),
  };
  mkdirSync(dirname(fileOf(id)), { recursive: true });
  writeFileSync(fileOf(id), JSON.stringify(kept));
}

export function forget(id: string): void {
  rmSync(fileOf(id), { force: true });
}

export function kept(id: string): Kept | undefined {
  return existsSync(fileOf(id)) ? JSON.parse(readFileSync(fileOf(id), "utf8")) : undefined;
}
