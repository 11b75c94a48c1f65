import type { Call } from "./call.js";

const FIRST_SLOT_COUNT = 16;

/** The calls that one connection has sent, by request id. A `Map` would rebuild itself every few calls. */
export class Flight {
  size = 0;
  /** A call lies at the low bits of its id. At least half of the slots are empty. */
  private slots = emptySlots(FIRST_SLOT_COUNT);

  constructor(private nextId = 0) {}

  /** Gives `call` its id. Ids wrap at 2^32, and step over the slots still in use. */
  add(call: Call): number {
    if (2 * ++this.size > this.slots.length) this.grow();
    do {
      call.id = this.nextId;
      this.nextId = (call.id + 1) >>> 0;
    } while (this.slots[this.slotOf(call.id)] !== undefined);
    this.slots[this.slotOf(call.id)] = call;
    return call.id;
  }

  /** The call that a reply is for. One that was given up has none: its id is not used again for a long time. */
  take(id: number): Call | undefined {
    const call = this.slots[this.slotOf(id)];
    if (call?.id !== id) return undefined;
    this.slots[this.slotOf(id)] = undefined;
    this.size--;
    return call;
  }

  /** Removes the calls that pass `test`, and returns them in the order they were sent. */
  takeAll(test: (call: Call) => boolean = () => true): Call[] {
    const ageOf = ({ id }: Call) => (this.nextId - id) >>> 0;
    const taken = this.calls.filter(test).sort((a, b) => ageOf(b) - ageOf(a));
    for (const { id } of taken) this.take(id);
    return taken;
  }

  private get calls(): Call[] {
    return this.slots.filter((call) => call !== undefined);
  }

  private slotOf(id: number): number {
    return id & (this.slots.length - 1);
  }

  private grow(): void {
    const { calls } = this;
    this.slots = emptySlots(2 * this.slots.length);
    for (const call of calls) this.slots[this.slotOf(call.id)] = call;
  }
}

function emptySlots(count: number): (Call | undefined)[] {
  return Array(count).fill(undefined);
}
