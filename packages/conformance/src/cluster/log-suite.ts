import type { Append, ChunkKey, Head, LogEngine } from "@coppice/cluster";
import fc from "fast-check";
import { type Check, type Generated, property } from "../check.js";
import { expectEqual } from "../expect.js";

const TIMEOUT_MS = 30_000;
const LARGEST_CHUNK_BYTES = 2 ** 20;
const LOGS = ["a", "a0", "b"];

const log = fc.constantFrom(...LOGS);
const bytes = fc.uint8Array({ maxLength: 20 });
const change = fc.record({
  log,
  /** How far from the head's `n` the append's is. */
  miss: fc.constantFrom(0, 0, 0, 0, -1, 1),
  entry: bytes,
  keep: fc.option(fc.nat(3), { nil: undefined, freq: 2 }),
  state: bytes,
  listed: fc.boolean(),
});
const headStep = fc.oneof(
  fc.record({ changes: fc.uniqueArray(change, { minLength: 1, selector: ({ log }) => log }) }),
  fc.record({ call: fc.constantFrom("readHead", "interrupt"), log, after: fc.nat(4) }),
);
type HeadStep = Generated<typeof headStep>;

// 9 and 10 are the other way round as text.
const n = fc.constantFrom(1, 9, 10, 2 ** 40);
const chunk = fc.record({ log, n, id: fc.constantFrom("1-0", "1-1") });

/** One case's own logs, beside a model of their heads. */
class HeadRun {
  private readonly prefix = crypto.randomUUID();
  private readonly model = new Map<string, Head & { listed: boolean }>();

  constructor(private readonly engine: LogEngine) {}

  async take(step: HeadStep): Promise<void> {
    if ("call" in step) return this.read(step.call, this.prefix + step.log, step.after);
    const appends = step.changes.map(({ log, miss, ...rest }) => {
      const name = this.prefix + log;
      return { ...rest, log: name, n: Math.abs(this.nOf(name) + miss) };
    });
    const matches = appends.every(({ log, n }) => n === this.nOf(log));
    expectEqual(await this.engine.append(appends, TIMEOUT_MS), matches, "append");
    if (matches) for (const append of appends) this.apply(append);
  }

  async compareAll(): Promise<void> {
    const { prefix, engine } = this;
    for (const log of LOGS) await this.read("readHead", prefix + log, 0);
    const listed = [...this.model]
      .filter(([, head]) => head.listed)
      .map(([log, { state }]) => ({ log, state }));
    listed.sort((a, b) => (a.log < b.log ? -1 : 1));
    for (const [start, end, limit] of [
      [`${prefix}a`, `${prefix}b`, 9],
      [`${prefix}a0`, `${prefix}c`, 1],
    ] as const) {
      const expected = listed.filter(({ log }) => log >= start && log < end).slice(0, limit);
      expectEqual(await engine.listHeads(start, end, limit, TIMEOUT_MS), expected, "listHeads");
    }
  }

  private nOf(log: string): number {
    return this.model.get(log)?.n ?? 0;
  }

  private apply({ log, n, entry, keep, state, listed }: Append): void {
    const entries = [...(this.model.get(log)?.entries ?? []), entry];
    while (keep !== undefined && entries.length > keep) entries.shift();
    this.model.set(log, { n: n + 1, state, entries, listed });
  }

  private async read(call: "readHead" | "interrupt", log: string, after: number): Promise<void> {
    const before = this.model.get(log);
    if (before && call === "interrupt") this.apply({ ...before, log, entry: new Uint8Array() });
    const head = this.model.get(log);
    const entries = head?.entries.filter((_, i, all) => head.n - all.length + i >= after);
    const expected = head && { n: head.n, state: head.state, entries };
    expectEqual(await this.engine[call](log, after, TIMEOUT_MS), expected, call);
  }
}

/** Each racer tries for the next entry of its logs, several times over. */
async function race(engine: LogEngine, racers: readonly (readonly string[])[]): Promise<void> {
  const prefix = crypto.randomUUID();
  const readHead = (log: string) => engine.readHead(prefix + log, 0, TIMEOUT_MS);
  const winners = new Map(LOGS.map((log) => [log, [] as number[]]));
  const run = async (logs: readonly string[], racer: number) => {
    const mark = Uint8Array.of(racer);
    for (let round = 0; round < 3; round++) {
      const ns = await Promise.all(logs.map(async (log) => (await readHead(log))?.n ?? 0));
      const appends = logs.map((log, i) => ({
        log: prefix + log,
        n: ns[i]!,
        entry: mark,
        state: mark,
        listed: false,
      }));
      if (!(await engine.append(appends, TIMEOUT_MS))) continue;
      for (const [i, log] of logs.entries()) {
        expectEqual(winners.get(log)![ns[i]!], undefined, "the other winner of an entry");
        winners.get(log)![ns[i]!] = racer;
      }
    }
  };
  await Promise.all(racers.map(run));
  for (const [log, expected] of winners) {
    expectEqual((await readHead(log))?.entries.map(([racer]) => racer) ?? [], expected, "the entries");
  }
}

/**
 * The contract of `LogEngine`, as far as it shows without faults. Each case uses logs of its own, and leaves
 * them behind: give it an engine that holds no cluster.
 */
export function logSuite(engineOf: () => LogEngine): Check[] {
  const racers = fc.array(fc.shuffledSubarray(LOGS, { minLength: 1 }), { minLength: 2, maxLength: 6 });
  const chunks = fc.uniqueArray(chunk, { minLength: 1, selector: JSON.stringify });
  return [
    property(
      "heads follow their appends",
      25,
      fc.array(headStep, { maxLength: 12, size: "max" }),
      async (steps) => {
        const run = new HeadRun(engineOf());
        for (const step of steps) await run.take(step);
        await run.compareAll();
      },
    ),

    property("each entry has one winner", 10, racers, (logs) => race(engineOf(), logs)),

    property("chunks stay until they are dropped", 10, fc.tuple(chunks, log, n), async ([keys, log, n]) => {
      const engine = engineOf();
      const prefix = crypto.randomUUID();
      const own = (key: ChunkKey) => ({ ...key, log: prefix + key.log });
      const bytesAt = (i: number) => new Uint8Array(i === 0 ? LARGEST_CHUNK_BYTES : i).fill(i + 1);
      for (const [i, key] of keys.entries()) await engine.putChunk(own(key), bytesAt(i), TIMEOUT_MS);
      await engine.putChunk(own(keys[0]!), bytesAt(0), TIMEOUT_MS);
      await engine.dropChunks(prefix + log, n, TIMEOUT_MS);
      for (const [i, key] of keys.entries()) {
        const isDropped = key.log === log && key.n < n;
        expectEqual(
          await engine.getChunk(own(key), TIMEOUT_MS),
          isDropped ? undefined : bytesAt(i),
          "getChunk",
        );
      }
    }),
  ];
}
