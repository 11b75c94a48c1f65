import { checkOptions } from "@coppice/base";
import type { Expression, IndexKind, ReaderType } from "@coppice/records";
import { define } from "../shared/options.js";
import type { AnyWhere, Definition, WhereMisfit } from "../shared/types.js";
import { Entries, type EntryOptions, type Included } from "./entries.js";

/** A value index has no calls of its own: it serves `query` and `count`. */
export type ValueReader = Record<never, never>;

export interface ValueType<W> extends ReaderType {
  readonly reader: ValueReader;
  readonly misfit: WhereMisfit<this["fields"], W>;
}

export const VALUE: IndexKind<EntryOptions, ValueReader> = {
  name: "value",
  idempotent: true,
  readsOnlyCompiled: true,
  bind(options, context) {
    checkOptions(options, "index.value", ["on", "include", "where"]);
    const entries = new Entries(options, context);
    return {
      update: (space, change) => entries.update(space, change),
      reader: () => ({}),
      entries,
      scan: entries.scan,
    };
  },
};

/**
 * Orders records by `expression`, for `query` and `count`. `include` stores more fields, so that a
 * `select` needs no record. `where` indexes only the records that match it.
 */
export function value<
  const E extends Expression,
  const Include extends Included = never,
  const W extends AnyWhere | undefined = undefined,
>(expression: E, options?: { include?: Include; where?: W }): Definition<ValueType<W>, E | Include> {
  return define(VALUE, options, { on: expression });
}
