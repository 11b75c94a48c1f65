import { ByteReader, type ByteWriter, invalid, type Span } from "@coppice/base";
import { appendPrimaryKey, primaryKeyOf } from "../indexing/entry.js";
import { isDescending } from "../keys/expression.js";
import { readValue, unsuitable, writeValue } from "../keys/field.js";
import { type Column, Keys, type Values } from "../keys/keys.js";
import type { Row } from "../keys/row.js";
import type { Table } from "../schema/table.js";
import { comparatorOf } from "./filter/compare.js";
import { orderOf } from "./filter/operand.js";
import { type Predicate, within } from "./filter/predicate.js";
import { after, BEFORE_NULL, before, ValueSet } from "./filter/value-set.js";

/** The most fields that one `orderBy` may name. */
const MAX_ORDER_TERMS = 64;

/** One term of an `orderBy`, flattened. */
export type SortTerm = string | { readonly desc: string };

/**
 * A total order of a table's records. A record's *sort key* is the entry that it would have in an index
 * on the `orderBy`, so sorts, merges and continuations all compare bytes, as the tree does.
 */
export class Ordering {
  /** The `orderBy`. It has no columns for the order of the primary key. */
  readonly keys: Keys;
  /** The columns of a sort key: the `orderBy`, then the primary key. */
  readonly columns: readonly Column[];

  constructor(table: Table, terms: readonly SortTerm[]) {
    const { fields, key } = table.format;
    for (const term of terms) orderOf(fields.get(typeof term === "string" ? term : term.desc));
    this.keys = new Keys(fields, terms);
    this.columns = withPrimaryKey(this.keys.columns, key);
  }

  /** Appends the `orderBy` values of `row`, which `finishSortKey` makes a sort key. */
  startSortKey(writer: ByteWriter, row: Row): ByteWriter {
    for (const { field, order, descending } of this.keys.columns) {
      const value = field.read(row);
      if (Array.isArray(value)) {
        throw unsuitable(field, "gave an array, which has no order");
      }
      writeValue(writer, order, value, descending);
    }
    return writer;
  }

  finishSortKey(writer: ByteWriter, primaryKey: Span): ByteWriter {
    return appendPrimaryKey(writer, this.keys, primaryKey);
  }

  /** Valid until the next call, and while `sortKey` is. */
  primaryKeyOf(sortKey: Span): Span {
    return primaryKeyOf(sortKey, this.keys);
  }

  /** What every record that sorts no later than `sortKey` passes, judging by the first term. */
  upTo(sortKey: Span): Predicate {
    const { field, order, descending } = this.columns[0]!;
    const value = readValue(new ByteReader(sortKey), order);
    const cuts = descending ? [before(value)] : [BEFORE_NULL, after(value)];
    return within(field, new ValueSet(cuts, comparatorOf(order)));
  }

  /** One value for each of `columns`. */
  valuesOf(sortKey: Span): Values {
    const reader = new ByteReader(sortKey);
    return this.columns.map((column) => readValue(reader, column.order));
  }
}

/** The columns of an entry: `columns`, then the primary key in the direction of the last of them. */
export function withPrimaryKey(columns: readonly Column[], key: Keys): Column[] {
  const descending = columns.at(-1)?.descending ?? false;
  return [...columns, ...key.columns.map((column) => ({ ...column, descending }))];
}

/** Checks the shape of a caller's `orderBy`, and flattens it. */
export function sortTermsOf(orderBy: unknown): SortTerm[] {
  const terms: SortTerm[] = [];
  let budget = 3 * MAX_ORDER_TERMS;
  const visit = (part: unknown, descending: boolean): void => {
    if (--budget < 0 || terms.length === MAX_ORDER_TERMS) {
      throw invalid(`orderBy takes at most ${MAX_ORDER_TERMS} fields`);
    }
    if (typeof part === "string") terms.push(descending ? { desc: part } : part);
    else if (Array.isArray(part)) for (const inner of part) visit(inner, descending);
    else if (isDescending(part)) visit(part.desc, !descending);
    else throw invalid("orderBy takes a field, desc(field), or an array of them");
  };
  visit(orderBy, false);
  return terms;
}
