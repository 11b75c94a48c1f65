import { ByteReader, ByteWriter, checkOptions, compareSpans, invalid, type Span } from "@coppice/base";
import type { Expression, IndexKind } from "@coppice/records";
import { Delta } from "../shared/delta.js";
import { define, filterOf, groupsOf } from "../shared/options.js";
import type { AnyWhere, Definition, FieldName } from "../shared/types.js";
import { type Accumulator, type AggregateReader, aggregateReader } from "./groups.js";
import { checkHistory } from "./history.js";
import type { GroupOptions } from "./tally.js";
import type { ExtremeType, Grouping } from "./types.js";

// The state of a group: | the extreme value, as a tuple element |

const reader = new ByteReader();
const candidate = new ByteWriter();

/** `direction` is 1 to keep the greatest value, and -1 to keep the least. */
function extreme(name: string, direction: 1 | -1): IndexKind<GroupOptions, AggregateReader> {
  const beats = (value: Span, holder: Span) => compareSpans(value, holder) * direction > 0;
  return {
    name,
    idempotent: true,
    readsOnlyCompiled: true,
    history: true,
    bind(options, context) {
      checkOptions(options, `index.${name}`, ["field", "groupBy", "where"]);
      const keys = context.keys(options.field);
      if (keys.columns.length !== 1 || keys.fansOut || keys.columns[0]!.descending) {
        throw invalid(`index.${name} takes a single field, without desc() or each()`);
      }
      const groups = groupsOf(context, options.groupBy);
      const delta = new Delta(groups, filterOf(context, options.where));

      function start(): Accumulator {
        const best = new ByteWriter();
        return {
          merge(state) {
            if (best.length === 0 || beats(state, best)) best.reset().span(state);
          },
          result: () => (best.length === 0 ? undefined : keys.read(reader.open(best))[0]),
        };
      }

      return {
        update(space, { before, after }) {
          // During a build, a removal is the only sight of a value that the builder has yet to reach.
          const row = (after ?? before)!;
          const tuples = delta.tuplesOf(row);
          if (tuples.length === 0) return;
          const values = keys.valuesOf(row)[0]!;
          if (values[0] === undefined) return;
          keys.store(candidate.reset(), values);
          for (const group of tuples) {
            const holder = space.find(group);
            if (holder === undefined || beats(candidate, holder)) space.put(group, candidate);
          }
        },
        reader: (open) => aggregateReader(open, groups, start),
        check: (index, rebuilt) =>
          checkHistory(index, rebuilt, groups, start, (stored, live) => !beats(live, stored)),
      };
    },
  };
}

export const MIN_EVER = extreme("minEver", -1);
export const MAX_EVER = extreme("maxEver", 1);

function builderOf(kind: IndexKind) {
  return <
    const P extends FieldName,
    const G extends Expression = [],
    const W extends AnyWhere | undefined = undefined,
  >(
    field: P,
    options?: Grouping<G, W>,
  ): Definition<ExtremeType<P, G, W>, P | G> => define(kind, options, { field });
}

/** The least value that `field` has ever held. Updates and deletes never raise it. */
export const minEver = builderOf(MIN_EVER);

/** The greatest value that `field` has ever held. Updates and deletes never lower it. */
export const maxEver = builderOf(MAX_EVER);
