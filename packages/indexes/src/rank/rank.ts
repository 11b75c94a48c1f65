import { checkOptions, invalid } from "@coppice/base";
import type { Expression, IndexKind, KeyInput, ReaderType } from "@coppice/records";
import { columnsOf, define, groupsOf } from "../shared/options.js";
import type { Definition, ValueInput } from "../shared/types.js";
import { Ladder } from "./ladder.js";
import { type RankReader, rankReader } from "./reader.js";

interface RankOptions {
  readonly on: unknown;
  readonly groupBy?: unknown;
  readonly dense?: unknown;
}

export interface RankType<E, G> extends ReaderType {
  readonly reader: RankReader<
    KeyInput<this["key"]>,
    ValueInput<this["fields"], E>,
    this["record"],
    ValueInput<this["fields"], G>
  >;
}

export const RANK: IndexKind<RankOptions, RankReader> = {
  name: "rank",
  idempotent: true,
  readsOnlyCompiled: true,
  bind(options, context) {
    checkOptions(options, "index.rank", ["on", "groupBy", "dense"]);
    const { on, groupBy = [], dense = false } = options;
    if (typeof dense !== "boolean") throw invalid("`dense` must be true or false");
    const values = columnsOf(context, on);
    if (values.fansOut) throw invalid("a record has one rank in a group, so only `groupBy` may use each()");
    const ladder = new Ladder(groupsOf(context, options.groupBy), values, context.keys([groupBy, on]), dense);
    return {
      update: (space, change) => ladder.update(space, change),
      entries: dense ? undefined : ladder,
      reader: (open) => rankReader(open, ladder, context.primaryKey),
    };
  },
};

/**
 * Ranks records by `expression`, in O(log n). The values 5, 7, 7, 9 have the ranks 0, 1, 1, 3, or with
 * `dense` 0, 1, 1, 2. A record with a null in any column is unranked.
 */
export function rank<const E extends Expression, const G extends Expression = []>(
  expression: E,
  options?: { groupBy?: G; dense?: boolean },
): Definition<RankType<E, G>, E | G> {
  return define(RANK, options, { on: expression });
}
