import { ByteReader, ByteWriter, checkOptions, type Span } from "@coppice/base";
import type { Expression, IndexKind } from "@coppice/records";
import { Delta } from "../shared/delta.js";
import { define, filterOf, groupsOf } from "../shared/options.js";
import { isSame } from "../shared/same.js";
import type { AnyWhere, Definition, FieldName } from "../shared/types.js";
import { type Accumulator, type AggregateReader, aggregateReader } from "./groups.js";
import { checkHistory } from "./history.js";
import type { GroupOptions } from "./tally.js";
import type { CountType, Grouping } from "./types.js";

// The state of a group: | saves, varint |

const reader = new ByteReader();
const writer = new ByteWriter();

function savesIn(state: Span | undefined): number {
  return state === undefined ? 0 : reader.open(state).varint();
}

function isAtLeast(stored: Span, live: Span): boolean {
  return savesIn(stored) >= savesIn(live);
}

function start(): Accumulator {
  let saves = 0;
  return {
    merge(state) {
      saves += savesIn(state);
    },
    result: () => saves,
  };
}

export const COUNT_UPDATES: IndexKind<GroupOptions, AggregateReader> = {
  name: "countUpdates",
  idempotent: false,
  readsOnlyCompiled: true,
  history: true,
  bind(options, context) {
    checkOptions(options, "index.countUpdates", ["field", "groupBy", "where"]);
    const field = options.field === undefined ? undefined : context.field(options.field);
    const groups = groupsOf(context, options.groupBy);
    const delta = new Delta(groups, filterOf(context, options.where));
    return {
      update(space, { before, after }) {
        if (after === undefined) return;
        if (field !== undefined && isSame(before && field.read(before), field.read(after))) return;
        for (const group of delta.tuplesOf(after))
          space.put(group, writer.reset().varint(savesIn(space.find(group)) + 1));
      },
      reader: (open) => aggregateReader(open, groups, start),
      check(index, rebuilt) {
        // A record may have joined its group by a save that left `field` alone, and that was not counted.
        const mayDrift = field !== undefined && (groups.columns.length > 0 || options.where !== undefined);
        return checkHistory(index, mayDrift ? undefined : rebuilt, groups, start, isAtLeast);
      },
    };
  },
};

/** Counts saves, inserts included; with `field`, only those that change it. Deletes change nothing. */
export function countUpdates<
  const P extends FieldName = never,
  const G extends Expression = [],
  const W extends AnyWhere | undefined = undefined,
>(options?: Grouping<G, W> & { readonly field?: P }): Definition<CountType<G, W>, P | G> {
  return define(COUNT_UPDATES, options);
}
