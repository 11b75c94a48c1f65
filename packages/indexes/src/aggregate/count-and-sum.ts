import { checkOptions } from "@coppice/base";
import type { Expression, IndexKind } from "@coppice/records";
import { define, unsuitable } from "../shared/options.js";
import type { AnyWhere, Definition, FieldName } from "../shared/types.js";
import type { AggregateReader } from "./groups.js";
import { bindTally, type GroupOptions } from "./tally.js";
import type { CountType, Grouping, SumType } from "./types.js";

const SUMMABLE = ["integer", "float", "double", "computed"];

export const COUNT: IndexKind<GroupOptions, AggregateReader> = {
  name: "count",
  idempotent: false,
  readsOnlyCompiled: true,
  bind(options, context) {
    checkOptions(options, "index.count", ["groupBy", "where"]);
    return bindTally(options, context, { field: undefined, sums: false });
  },
};

export const COUNT_NOT_NULL: IndexKind<GroupOptions, AggregateReader> = {
  name: "countNotNull",
  idempotent: false,
  readsOnlyCompiled: true,
  bind(options, context) {
    checkOptions(options, "index.countNotNull", ["field", "groupBy", "where"]);
    return bindTally(options, context, { field: context.field(options.field), sums: false });
  },
};

export const SUM: IndexKind<GroupOptions, AggregateReader> = {
  name: "sum",
  idempotent: false,
  readsOnlyCompiled: true,
  bind(options, context) {
    checkOptions(options, "index.sum", ["field", "groupBy", "where"]);
    const field = context.field(options.field);
    if (field.repeated || !SUMMABLE.includes(field.order?.name ?? "")) {
      throw unsuitable(field, "is not a single number, so it cannot be summed");
    }
    return bindTally(options, context, { field, sums: true });
  },
};

/** Counts records. */
export function count<const G extends Expression = [], const W extends AnyWhere | undefined = undefined>(
  options?: Grouping<G, W>,
): Definition<CountType<G, W>, G> {
  return define(COUNT, options);
}

/** Counts the records in which `field` is set. */
export function countNotNull<
  const P extends FieldName,
  const G extends Expression = [],
  const W extends AnyWhere | undefined = undefined,
>(field: P, options?: Grouping<G, W>): Definition<CountType<G, W>, P | G> {
  return define(COUNT_NOT_NULL, options, { field });
}

/** Sums `field` exactly: integers never wrap, and a floating sum is rounded once, when it is read. */
export function sum<
  const P extends FieldName,
  const G extends Expression = [],
  const W extends AnyWhere | undefined = undefined,
>(field: P, options?: Grouping<G, W>): Definition<SumType<P, G, W>, P | G> {
  return define(SUM, options, { field });
}
