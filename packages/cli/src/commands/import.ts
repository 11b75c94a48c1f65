import { createReadStream, statSync } from "node:fs";
import { addAbortSignal } from "node:stream";
import { CoppiceError } from "@coppice/base";
import { open } from "@coppice/coppice";
import type { Database } from "@coppice/records";
import { ensureDatabase, withDatabase } from "../database.js";
import { counted, formatCount } from "../format.js";
import { Definition } from "../import/definition.js";
import { type Batch, readLines } from "../import/lines.js";
import { type Destination, Loader } from "../import/loader.js";
import { checkFile } from "../paths.js";
import { type Progress, withProgress } from "../progress.js";
import { checkNewTenant } from "../tenant-names.js";
import { type Terminal, tell } from "../terminal.js";

/** A chunk is also a commit. Its sync is a small part of it, and its lines die before the collector promotes them. */
const CHUNK_BYTES = 256 << 10;

type Options = { tenant?: string[]; tenantField?: string; newTenant?: true } & (
  | { proto?: undefined }
  | { proto: string; message: string; key: string; include?: string[] }
);

export default async function importFile(
  terminal: Terminal,
  directory: string,
  collection: string,
  file: string,
  options: Options,
): Promise<void> {
  const destination = { collection, path: options.tenant ?? [], field: options.tenantField };
  const definition = options.proto === undefined ? undefined : new Definition(collection, options);
  const run = new Import(terminal, file, destination);
  try {
    if (definition) {
      await run.rehearse(definition);
      await ensureDatabase(directory);
    }
    await withDatabase(directory, async (db) => {
      if (destination.field === undefined && !options.newTenant) checkNewTenant(db, destination.path);
      await run.load(definition ? await definition.addTo(db) : db);
    });
  } finally {
    await run.close();
  }
}

/** One pass over one file. */
class Import {
  private readonly progress: Progress;
  private readonly batches: AsyncGenerator<Batch, void>;
  /** Read for the rehearsal, and not yet written. */
  private ahead: Batch | undefined;
  private written = 0;

  constructor(
    private readonly terminal: Terminal,
    file: string,
    private readonly destination: Destination,
  ) {
    if (file !== "-") checkFile(file);
    const total = file === "-" ? 0 : statSync(file).size;
    this.progress = { done: 0, total, note: () => counted(this.written, "record") };
    this.batches = readLines(readChunks(terminal, file, this.progress), file === "-" ? "stdin" : file);
  }

  /** Tries the definition and the first record in memory, so that a wrong `.proto` leaves nothing on disk. */
  async rehearse(definition: Definition): Promise<void> {
    const db = await open(":memory:", definition.schema);
    try {
      const loader = new Loader(db, this.destination);
      await this.reportingCount(async () => {
        this.ahead = await this.nextBatch();
        if (this.ahead === undefined) return;
        const { lines } = this.ahead;
        const firstRecord = lines.findIndex((line) => line.trim() !== "");
        const { failure } = await loader.write({ ...this.ahead, lines: lines.slice(0, firstRecord + 1) });
        if (failure) throw failure;
      });
    } finally {
      await db.close();
    }
  }

  async load(db: Database): Promise<void> {
    const loader = new Loader(db, this.destination);
    let replaced = 0;
    const loadAll = async () => {
      for (let batch = this.ahead ?? (await this.nextBatch()); batch; batch = await this.nextBatch()) {
        const { written, added, failure } = await loader.write(batch);
        this.written += written;
        replaced += written - added;
        if (failure) throw failure;
      }
    };
    await this.reportingCount(() => withProgress(this.terminal, "Importing", this.progress, loadAll));
    // A key that is not unique in the file would otherwise lose records without a word.
    const note = replaced > 0 ? `; ${formatCount(replaced)} replaced a record with the same key` : "";
    tell(this.terminal, `Imported ${counted(this.written, "record")}${note}`);
  }

  async close(): Promise<void> {
    await this.batches.return();
  }

  private async nextBatch(): Promise<Batch | undefined> {
    return (await this.batches.next()).value ?? undefined;
  }

  /** Runs `work`, and says how far the import had come if it ends early. */
  private async reportingCount(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (cause) {
      const outcome = `Stopped with ${counted(this.written, "record")} written; running the import again is safe`;
      if (cause instanceof CoppiceError)
        throw new CoppiceError(cause.code, `${cause.message}. ${outcome}`, { cause });
      tell(this.terminal, outcome);
      throw cause;
    }
  }
}

async function* readChunks(terminal: Terminal, file: string, progress: Progress): AsyncGenerator<Buffer> {
  const input = file === "-" ? terminal.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  for await (const chunk of addAbortSignal(terminal.signal, input)) {
    yield chunk;
    progress.done += chunk.length;
  }
  // A producer that the same Ctrl-C ended looks like the end of the input.
  terminal.signal.throwIfAborted();
}
