import { fork } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { FoundRow } from "./find.js";
import { settings } from "./settings.js";
import type { Commands, Reply } from "./worker.js";
import { scratchOf } from "./workspace.js";

/** A contender that has not answered by then is taken to have hung. Opening may load a data set. */
const OPEN_LIMIT_MS = 360_000;
const ANSWER_LIMIT_MS = 180_000;
/** How long a process has to stop its servers, before it is killed. */
const EXIT_LIMIT_MS = 3000;

/** The harness's handle on one contender's process. */
export class Runner {
  private readonly child = fork(new URL("./worker.js", import.meta.url), process.argv.slice(2), {
    serialization: "advanced",
  });
  /** Resolves with the signal or the status. */
  private readonly exited = new Promise((resolve) => {
    this.child.once("exit", (code, signal) => resolve(signal ?? code));
  });

  /** A process that has loaded a data set is replaced, so that no contender starts with a used heap. */
  static async open(row: FoundRow, contender: string): Promise<Runner> {
    const runner = new Runner();
    try {
      const { hasBuiltDataset } = await runner.ask("open", row.file, row.id, contender);
      if (!hasBuiltDataset) return runner;
      await runner.ask("close");
    } catch (error) {
      await runner.end();
      throw error;
    }
    await runner.end();
    return Runner.open(row, contender);
  }

  async ask<Name extends keyof Commands>(name: Name, ...args: Parameters<Commands[Name]>) {
    // A message that cannot be sent means that the process has ended, which is reported as such.
    this.child.send([name, ...args], () => {});
    const died = this.exited.then((how) => [{ failure: `its process ended (${how})` }]);
    const limitMs = (name === "open" ? OPEN_LIMIT_MS : ANSWER_LIMIT_MS) * Math.max(1, settings.scale);
    const hung = setTimeout(limitMs, [{ failure: `no answer to ${name} in ${limitMs} ms` }], { ref: false });
    const [reply] = (await Promise.race([once(this.child, "message"), died, hung])) as [Reply];
    if ("failure" in reply) throw new Error(reply.failure);
    return reply.result as Awaited<ReturnType<Commands[Name]>>;
  }

  async end(): Promise<void> {
    this.child.kill();
    await Promise.race([this.exited, setTimeout(EXIT_LIMIT_MS, undefined, { ref: false })]);
    this.child.kill("SIGKILL");
    await this.exited;
    rmSync(scratchOf(this.child.pid!), { recursive: true, force: true, maxRetries: 5 });
  }
}
