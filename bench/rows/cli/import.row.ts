import { appendFileSync, createReadStream, rmSync } from "node:fs";
import { join } from "node:path";
import { open } from "coppice";
import { check, dataset, perSecond, type Row, scratch, type Trial, withMemory } from "../../harness/index.js";
import { schemaOf } from "../../stores/notes/coppice.js";
import { Notes } from "../../stores/notes/notes.js";
import type { Note } from "../../stores/schema.gen.js";
import { CLI, node } from "./process.js";

// Ascending keys and no index: the database is at its fastest, so the command's own costs show most.
const notes = new Notes({ count: 3_700_000, tenantCount: 1, keys: "ascending", indexes: "none" });
const schema = schemaOf(notes.shape);
const TENANT = "acme";
const PRINT_PEAK_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

function writeLines(directory: string): void {
  for (const indexes of notes.batches()) {
    const lines = indexes.map((index) => `${JSON.stringify(notes.noteAt(index))}\n`);
    appendFileSync(join(directory, "notes.jsonl"), lines.join(""));
  }
}

/** `load` fills an empty database from the file, and may give figures of its own. */
async function loads(load: (directory: string, file: string) => Promise<object>): Promise<Trial> {
  const file = join(await dataset(`jsonl-${notes.name}`, writeLines), "notes.jsonl");
  return {
    async sample() {
      const directory = scratch();
      await (await open(directory, schema)).close();
      let figures = {};
      const { value } = await perSecond(async () => {
        figures = await load(directory, file);
        return notes.count;
      });
      const db = await open(directory, schema);
      check(db.tenant(TENANT).notes.count() === notes.count, "count");
      await db.close();
      rmSync(directory, { recursive: true });
      return { value, ...figures };
    },
  };
}

async function byCommand(directory: string, file: string): Promise<object> {
  const command = [CLI, "import", directory, "notes", file, "--tenant", TENANT];
  const { stdout } = await node("--import", PRINT_PEAK_MEMORY, ...command);
  return { memory: (Number(stdout) * 1024) / 1e6 };
}

/** The least that a program could do: it trusts the file, and skips protobuf's JSON mapping. */
async function byLibrary(directory: string, file: string): Promise<object> {
  const db = await open(directory, schema);
  let rest = "";
  for await (const chunk of createReadStream(file, { encoding: "utf8", highWaterMark: 1 << 20 })) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop()!;
    await db.tenant(TENANT).transact((tx) => {
      for (const line of lines) tx.notes.put(JSON.parse(line) as Note);
    });
  }
  await db.close();
  return {};
}

export default {
  title: "`coppice import` of 1 GB of JSON Lines",
  unit: "records/s",
  targets: [{ ratio: 0.8, over: "coppice library" }],
  also: { memory: { title: "Peak memory of that import", unit: "MB", targets: [{ atMost: 268 + 150 }] } },
  rounds: 1,
  contenders: {
    coppice: () => loads(byCommand),
    "coppice library": async () => withMemory(await loads(byLibrary)),
  },
} satisfies Row;
