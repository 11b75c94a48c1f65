import { ByteWriter } from "@coppice/base";
import type { Field, Order } from "@coppice/records";
import { type Accumulator, canonical, type Measure } from "./accumulators.js";

export interface Group {
  /** One for each field of the grouping. */
  readonly values: readonly unknown[];
  /** One for each measure. */
  readonly accumulators: readonly Accumulator[];
}

/** Maps the value of one field to the next field's level or, at the last, to the group. */
type Level = Map<unknown, Level | Group>;

const encoded = new ByteWriter();

/** The groups of one run. Without a grouping there is exactly one, even if no record matches. */
export class Groups {
  readonly all: Group[] = [];
  private readonly root: Level = new Map();

  constructor(
    private readonly fields: readonly Field[],
    private readonly measures: readonly Measure[],
    private readonly enoughCount: number,
  ) {
    if (fields.length === 0) this.create([]);
  }

  /** Whether the caller wants no more groups, and so has no use for the rest of the work. */
  get isFull(): boolean {
    return this.all.length >= this.enoughCount;
  }

  /** The group with these values, which is begun if it is new. `values` is not kept. */
  find(values: readonly unknown[]): Group {
    const { fields } = this;
    if (fields.length === 0) return this.all[0]!;
    let node: Level | Group = this.root;
    for (let i = 0; i < fields.length; i++) {
      const level = node as Level;
      const key = keyOf(fields[i]!, values[i]);
      let next = level.get(key);
      if (next === undefined) {
        next = i + 1 < fields.length ? new Map() : this.create(values);
        level.set(key, next);
      }
      node = next;
    }
    return node as Group;
  }

  private create(values: readonly unknown[]): Group {
    const group = {
      values: this.fields.map((field, i) => canonical(field, values[i])),
      accumulators: this.measures.map((measure) => measure.start()),
    };
    this.all.push(group);
    return group;
  }
}

/** What a `Map` takes for equal exactly when the field's order does. */
function keyOf(field: Field, value: unknown): unknown {
  const order = field.order as Order;
  if (value === undefined || (typeof value !== "object" && order.name !== "computed")) return value;
  order.write(encoded.recycle(), canonical(field, value));
  return encoded.subarray().join();
}
