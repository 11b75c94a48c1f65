import { ByteWriter, checkInteger, checkOptions, type Span } from "@coppice/base";
import type { IndexView, KeySpace, Keys, Values } from "@coppice/records";
import { isUnder, leading, scanUnder } from "../shared/ranges.js";
import { presented } from "../shared/records.js";

// Every aggregate keeps one entry for each group: | the group's columns | → | its state |

export interface AggregateReader<Value = unknown, Group = unknown, Prefix = unknown> {
  /** The value of one group. A shorter group, or none, rolls up all the groups that start with it. */
  get(...group: [] | [group: Prefix]): Value;
  /** Pages through the groups, in order. */
  groups(options: { prefix?: Prefix; limit: number; after?: string | undefined }): GroupPage<Value, Group>;
}

export interface GroupPage<Value, Group> {
  readonly items: { readonly group: Group; readonly value: Value }[];
  /** For `after`; `undefined` at the end. */
  readonly next: string | undefined;
}

/** Adds up the stored states of any number of groups. */
export interface Accumulator {
  /** `state` is borrowed. */
  merge(state: Span): void;
  result(): unknown;
}

const sought = new ByteWriter();

/** Feeds `total` every group that starts with `prefix`. */
function accumulate<Total extends Accumulator>(
  space: KeySpace,
  groups: Keys,
  prefix: Values,
  total: Total,
): Total {
  groups.write(sought.recycle(), prefix);
  if (prefix.length < groups.columns.length) {
    for (const scan = scanUnder(space, sought); scan.next(); ) total.merge(scan.value());
    return total;
  }
  const state = space.find(sought);
  if (state !== undefined) total.merge(state);
  return total;
}

/** The groups that start with `prefix`, rolled up to their first `columns` columns, which are encoded. */
export function* rollUp<Total extends Accumulator>(
  space: KeySpace,
  prefix: Span,
  columns: number,
  start: () => Total,
): Iterable<[group: Span, total: Total]> {
  const scan = scanUnder(space, prefix);
  const group = new ByteWriter();
  for (let more = scan.next(); more; ) {
    group.reset().span(leading(scan.key, columns));
    const total = start();
    do {
      total.merge(scan.value());
      more = scan.next();
    } while (more && isUnder(scan.key, group));
    yield [group, total];
  }
}

export function aggregateReader(
  open: () => IndexView,
  groups: Keys,
  start: () => Accumulator,
): AggregateReader {
  return {
    get(...group) {
      const { space } = open();
      return accumulate(
        space,
        groups,
        group.length === 0 ? [] : groups.accept(group[0], true),
        start(),
      ).result();
    },

    groups(options) {
      const index = open();
      checkOptions(options, "groups()", ["prefix", "limit", "after"]);
      const limit = checkInteger(options.limit, "limit", 1);
      const prefix = groups.write(
        sought.recycle(),
        "prefix" in options ? groups.accept(options.prefix, true) : [],
      );
      const query = prefix.subarray().join();
      const scan = scanUnder(index.space, prefix);
      let more = options.after === undefined ? scan.next() : scan.seek(index.unseal(query, options.after));
      const items = [];
      for (; more && items.length < limit; more = scan.next()) {
        const total = start();
        total.merge(scan.value());
        items.push({ group: presented(groups, scan.key), value: total.result() });
      }
      return { items, next: more ? index.seal(query, scan.key) : undefined };
    },
  };
}
