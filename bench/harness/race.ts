import { join } from "node:path";
import type { FoundRow } from "./find.js";
import { MAIN, partOf } from "./parts.js";
import type { Measured } from "./results.js";
import { figuresOf, isOurs } from "./row.js";
import { Runner } from "./runner.js";
import { settings } from "./settings.js";
import { advantage } from "./verdict.js";
import { CACHE } from "./workspace.js";

const DEFAULT_ROUNDS = 5;
/** A peer whose sample takes this long, and is this far behind, sits out the later rounds. */
const SLOW_SAMPLE_MS = 2000;
const FAR_BEHIND = 2;
/** Outside the main rows, so does any contender that has been sampled for this long in all. */
const SAMPLING_LIMIT_MS = 8000;

export interface Race {
  measured: Record<string, Measured>;
  failures: Record<string, string>;
  profiles: string[];
}

/** Opens each contender in its own process, and has them take turns at being sampled. */
export async function race(row: FoundRow, names: string[]): Promise<Race> {
  const outcome: Race = { measured: {}, failures: {}, profiles: [] };
  const runners = new Map<string, Runner>();
  const resting = new Set<string>();
  const sampledMs = new Map<string, number>();
  const isMain = partOf(row.id) === MAIN;

  /** A contender that fails loses its figures and its process, and the others go on. */
  async function each(order: string[], step: (name: string, runner: Runner) => Promise<unknown>) {
    for (const name of order.filter((name) => !(name in outcome.failures))) {
      await step(name, runners.get(name)!).catch((error: Error) => {
        outcome.failures[name] = error.message;
        delete outcome.measured[name];
        return runners.get(name)?.end();
      });
    }
  }

  async function sample(name: string, runner: Runner) {
    const startMs = performance.now();
    const figures = await runner.ask("sample");
    outcome.measured[name]!.samples.push(figuresOf(figures));
    const sampleMs = performance.now() - startMs;
    sampledMs.set(name, (sampledMs.get(name) ?? 0) + sampleMs);
    if (!isMain && !settings.rounds && sampledMs.get(name)! > SAMPLING_LIMIT_MS) resting.add(name);
    const isSlow = sampleMs > SLOW_SAMPLE_MS;
    // In a main row only another peer counts as ahead, so that the best peer takes every round.
    const rivals = names.filter((other) => !row.aside?.includes(other) && !(isMain && isOurs(other)));
    if (!isOurs(name) && isSlow && rivals.some((rival) => leadOf(rival, name) > FAR_BEHIND))
      resting.add(name);
  }

  function leadOf(rival: string, name: string): number {
    const latest = (contender: string) => outcome.measured[contender]?.samples.at(-1)?.value ?? Number.NaN;
    return advantage(row.unit, latest(rival), latest(name));
  }

  await each(names, async (name) => runners.set(name, await Runner.open(row, name)));
  if (!settings.prepare) {
    const profiled = settings.profile ? names.filter(isOurs) : [];
    await each(names, async (name, runner) => {
      outcome.measured[name] = { firstPass: await runner.ask("firstPass"), samples: [] };
    });
    await each(profiled, (_, runner) => runner.ask("startProfile"));
    for (let round = 0; round < (settings.rounds ?? row.rounds ?? DEFAULT_ROUNDS); round++) {
      const awake = names.filter((name) => !resting.has(name));
      await each(round % 2 ? awake.reverse() : awake, sample);
    }
    await each(profiled, async (name, runner) => {
      const file = join(CACHE, `${row.id} ${name}`.replace(/\W+/g, "-").concat(".cpuprofile"));
      outcome.profiles.push(await runner.ask("stopProfile", file));
    });
  }
  await each(names, (_, runner) => runner.ask("close"));
  for (const runner of runners.values()) await runner.end();
  return outcome;
}
