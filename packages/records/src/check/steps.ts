import { CoppiceError } from "@coppice/base";

/** A check in small steps. Each yields what it found wrong, or `undefined`. */
export type Steps = Iterable<string | undefined>;

const STEP_BYTES = 1024;
/** What looking at any entry costs, in bytes of a value. */
const ENTRY_BYTES = 128;

/** Gathers cheap entries into one step, since passing a step up costs more than checking one of them. */
export class Pace {
  private bytes = 0;

  /** Counts an entry, and says whether it ends a step. */
  isDue(valueBytes: number): boolean {
    this.bytes += ENTRY_BYTES + valueBytes;
    if (this.bytes < STEP_BYTES) return false;
    this.bytes = 0;
    return true;
  }
}

/** Damaged bytes can make any step throw. That ends these steps, and is one more finding. */
export function* guarded(steps: () => Steps): Steps {
  try {
    yield* steps();
  } catch (error) {
    // These say that the check cannot go on, and nothing about the data.
    if (error instanceof CoppiceError && (error.code === "CLOSED" || error.code === "IO")) throw error;
    // The message of any other error may hold a record's values.
    yield error instanceof CoppiceError ? error.message : "it cannot be read, or its code threw";
  }
}
