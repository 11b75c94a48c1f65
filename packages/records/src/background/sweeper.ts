import { ByteReader, ByteWriter, readElement, type Span, writeTuple } from "@coppice/base";
import type { Reader, Writer } from "@coppice/btree";
import type { Core } from "../core.js";
import { SWEEP_SPACE } from "../space/layout.js";
import { past } from "../space/past.js";
import { systemSpace, writableSystemSpace } from "../space/system.js";
import { Job } from "./job.js";

const SLICE_ENTRIES = 16_384;
/** What finding and forgetting one range costs, in entries. */
const ENTRIES_PER_RANGE = 64;

const prefix = new ByteWriter();

/** Clears the ranges of deleted tenants and dropped spaces. The key of each in the queue is its prefix. */
export class Sweeper {
  /** Tenant numbers that imports are filling. They are queued, so that a crash leaves nothing behind. */
  readonly spared = new Set<number>();
  private readonly job = new Job(() => this.sweepAll());

  constructor(private readonly core: Core) {}

  /**
   * Disposes of a tenant's range, or of one space in it, that nothing links to any more. The caller pays
   * for the first slice, so that a stream of small deletes cannot outrun the background.
   */
  discard(writer: Writer, range: readonly [tenant: number, space?: number]): void {
    writeTuple(prefix.reset(), range as readonly number[]);
    if (clearSome(writer, prefix, SLICE_ENTRIES) <= SLICE_ENTRIES) return;
    writableSystemSpace(writer, SWEEP_SPACE).put(prefix);
    this.wake();
  }

  /** Takes up what the published state owes. A database that owes nothing runs no transaction. */
  resume(): void {
    if (owesSweep(this.core.engine.published)) this.wake();
  }

  wake(): void {
    this.job.wake();
  }

  async sweepAll(): Promise<void> {
    // A transaction, since the queue may have grown in a commit that is not yet published.
    let more = await this.core.transact(({ writer }) => owesSweep(writer));
    while (more) more = await this.core.slice(({ writer }) => this.sweepSlice(writer));
  }

  /** Says whether there may be more. */
  private sweepSlice(writer: Writer): boolean {
    const queue = writableSystemSpace(writer, SWEEP_SPACE);
    let budget = SLICE_ENTRIES;
    for (const scan = queue.scan(); budget > 0 && scan.next(); ) {
      if (this.spared.has(readElement(new ByteReader(scan.key)) as number)) continue;
      const count = clearSome(writer, scan.key, budget);
      if (count <= budget) queue.delete(scan.key);
      budget -= count + ENTRIES_PER_RANGE;
    }
    return budget <= 0;
  }
}

export function owesSweep(tree: Reader): boolean {
  return systemSpace(tree, SWEEP_SPACE).firstKey() !== undefined;
}

/** Clears at most `limit` of the keys that extend the tuple `start`, and returns how many there were. */
function clearSome(writer: Writer, start: Span, limit: number): number {
  const count = writer.count(start, past(start));
  if (count > limit) {
    const cursor = writer.cursor();
    cursor.seekRank(writer.rank(start) + limit);
    writer.clear(start, cursor.key);
  } else if (count > 0) writer.clear(start, past(start));
  return count;
}
