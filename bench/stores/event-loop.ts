// How well a store goes on serving while it does a long job.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { below, check, type Row, type Sample } from "../harness/index.js";

const WRITERS = 16;
const NANOSECONDS_PER_MS = 1e6;

export interface Traffic {
  /** How many items there are to draw from. */
  count: number;
  write(index: number, revision: number): unknown;
  /** Reads and checks. */
  read(index: number): void;
}

/** A row whose one sample comes from `underTraffic`. */
export function eventLoopRow(job: string, coppice: Row["contenders"][string]): Row {
  return {
    title: `Event-loop delay at p99, ${job} under ${WRITERS} writers`,
    unit: "ms",
    targets: [{ atMost: 10 }],
    also: {
      worst: { title: "The same, at worst", unit: "ms", targets: [{ atMost: 100 }] },
      seconds: { title: "The same, time taken", unit: "s" },
      commits: { title: "The same, commits meanwhile, each with a read", unit: "commits/s" },
      slowestCommitMs: { title: "The same, slowest commit", unit: "ms" },
    },
    rounds: 1,
    contenders: { coppice },
  };
}

/** Runs `job` amid writes and reads, and samples the event loop's delay every millisecond. */
export async function underTraffic(traffic: Traffic, job: () => Promise<unknown>): Promise<Sample> {
  let isRunning = true;
  let commitCount = 0;
  let slowestCommitMs = 0;
  async function writeAndRead() {
    while (isRunning) {
      const index = below(traffic.count);
      const startMs = performance.now();
      await traffic.write(index, ++commitCount);
      slowestCommitMs = Math.max(slowestCommitMs, performance.now() - startMs);
      traffic.read(index);
    }
  }

  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const startMs = performance.now();
  const writers = Array.from({ length: WRITERS }, writeAndRead);
  await Promise.all([job().finally(() => (isRunning = false)), ...writers]);
  const seconds = (performance.now() - startMs) / 1000;
  delay.disable();
  check(delay.count > 0, "event loop: no timer ever ran");
  return {
    value: delay.percentile(99) / NANOSECONDS_PER_MS,
    worst: delay.max / NANOSECONDS_PER_MS,
    seconds,
    commits: commitCount / seconds,
    slowestCommitMs,
  };
}
