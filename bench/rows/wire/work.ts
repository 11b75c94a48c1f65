import {
  below,
  concurrently,
  type Figure,
  perSecond,
  shuffled,
  type Target,
  type Trial,
} from "../../harness/index.js";
import type { Notes } from "../../stores/notes/notes.js";
import type { Note } from "../../stores/schema.gen.js";
import { IN_FLIGHT } from "./servers.js";

/** Two processes have to warm up, which takes longer than one sample. */
const WARM_UP_SAMPLES = 2;

/** `concurrently`, after samples that are thrown away. */
export async function warmed(callers: number, call: (serial: number) => unknown): Promise<Trial> {
  const trial = concurrently(callers, call);
  for (let i = 0; i < WARM_UP_SAMPLES; i++) await trial.sample();
  return trial;
}

/**
 * Checked reads of notes that are drawn uniformly, after a first pass that reads each once, 64 at a time.
 * `noteOf` takes the note out of what `read` gives.
 */
export async function remoteGets<Reply>(
  notes: Notes,
  read: (index: number) => Promise<Reply>,
  noteOf: (reply: Reply) => unknown = (reply) => reply,
  callers = IN_FLIGHT,
): Promise<Trial> {
  const get = async (index: number) => notes.checkNote(index, noteOf(await read(index)) as Note);
  const unread = shuffled(notes.count).values();
  const caller = async () => {
    for (const index of unread) await get(index);
  };
  const readAll = () => Promise.all(Array.from({ length: IN_FLIGHT }, caller)).then(() => notes.count);
  const { sample } = concurrently(callers, () => get(below(notes.count)));
  if (callers === IN_FLIGHT) return { sample, firstPass: async () => (await perSecond(readAll)).value };
  // The pass still warms the server, but its rate says nothing of another number of callers.
  await readAll();
  return { sample };
}

export function clientCpu(...targets: Target[]): { cpu: Figure } {
  return { cpu: { title: "The same, client CPU", unit: "µs", targets } };
}
