import type { Span } from "@coppice/base";
import type { Computed } from "../keys/expression.js";
import type { Field } from "../keys/field.js";
import type { Keys, Values } from "../keys/keys.js";
import type { Row, Stamp } from "../keys/row.js";
import type { Filter } from "../query/index.js";
import type { KeySpace, WritableSpace } from "../space/key-space.js";

// The public index interface. The built-in kinds go through it too.

/** A kind of index: how to keep a key space in step with records, and how to read it. */
export interface IndexKind<Options = never, Reader = unknown> {
  /** Stored in the schema. Give a kind a new name when its stored bytes change meaning. */
  readonly name: string;
  /** Whether indexing a record twice, or removing one that was never indexed, is harmless. */
  readonly idempotent: boolean;
  /** Whether the index remembers what the live records cannot tell. Only `drop` removes such an index. */
  readonly history?: boolean;
  /**
   * Promises that `update` reads rows only through the keys, fields and filters that `bind` compiled. Writes
   * and builds then leave the rest of a stored record undecoded, and a kind without `history` is not told of
   * a save that changes none of them.
   */
  readonly readsOnlyCompiled?: boolean;
  /** Options that may change without rebuilding the index. */
  readonly tuning?: readonly string[];
  /** Prepares one index, once for each schema. A `CoppiceError` thrown here becomes `SCHEMA`. */
  bind(options: Options, context: IndexContext): BoundIndex<Reader>;
}

/**
 * The collection that an index is being bound to. Pass an option's own value to `keys`, `field` or
 * `filter`: the stored schema then knows it by field numbers, so that renaming a field rebuilds nothing.
 */
export interface IndexContext {
  readonly collection: string;
  readonly name: string;
  readonly primaryKey: Keys;
  keys(expression: unknown): Keys;
  /** The field that a path or a `computed` names. */
  field(path: unknown): Field;
  /** Compiles a `where`. It may also be called later, for a reader's own filters. */
  filter(where: unknown): Filter;
}

export interface BoundIndex<Reader = unknown> {
  /** Follows one record's change. A throw undoes the whole write. */
  update(space: WritableSpace, change: Change): void;
  /** Makes `collection.indexes.name`. Each of its calls must `open` the index afresh. */
  reader(open: () => IndexView): Reader;
  /** Spares `db.check()` the rebuilding of an index that is sound. */
  readonly entries?: RecordEntries | undefined;
  /** Offers the entries to the query planner. */
  readonly scan?: IndexScan;
  /** Offers counts and sums to SQL. */
  readonly aggregate?: IndexAggregate;
  /**
   * Lists what contradicts the live records, given the space that indexing them afresh has filled.
   * Without it, `db.check()` wants the two spaces to be equal. Yield `undefined` after each entry, so
   * that a long check can give way to other work.
   */
  check?(index: IndexView, rebuilt: KeySpace): Iterable<string | undefined>;
}

/** Promises that the space holds the entries of each record and nothing else, and that records share none. */
export interface RecordEntries {
  /** Gives `sink` each entry of the record once. */
  list(sink: EntrySink, primaryKey: Span, row: Row): void;
  /** Whether these two neighbouring keys may not both be there. */
  clash?(first: Span, second: Span): boolean;
}

export interface EntrySink {
  /** The spans are valid for this call only. */
  put(key: Span, value: Span): void;
}

/** A save or a delete. A build presents each existing record as an insert, with its own stamp. */
export interface Change {
  /** The encoded primary key. It is valid for this call only. */
  readonly key: Span;
  readonly before: Row | undefined;
  readonly after: Row | undefined;
  /** The version that this change took. */
  readonly stamp: Stamp;
  /** Milliseconds since the Unix epoch. */
  now(): number;
}

/** One tenant's index, fully built, as a read sees it. It is valid until the reader's call returns. */
export interface IndexView {
  readonly space: KeySpace;
  /** Differs from that of an earlier index with the same definition, which was dropped. */
  readonly id: number;
  /** The record with this encoded primary key. */
  row(key: Span): Row | undefined;
  /** The version of the tenant's latest write. */
  latest(): Stamp;
  /** Whether the tenant's own history issued `stamp`, and not one that a restore has replaced. */
  issued(stamp: Stamp): boolean;
  now(): number;
  /** A URL-safe continuation that holds `position`, bound to this tenant, this index and `query`. */
  seal(query: string, position: Span): string;
  /** The position in a token from `seal`. Any other token is `BAD_TOKEN`. */
  unseal(query: string, token: unknown): Span;
}

/**
 * Promises that the space holds nothing but one entry for each distinct tuple of `keys` of each record
 * that passes `filter`. Its key is the tuple and then the primary key, in the direction of the last
 * column; its value is the tuple of `include`. `entry.ts` has that layout's codec.
 */
export interface IndexScan {
  readonly keys: Keys;
  readonly filter?: Filter | undefined;
  readonly include?: readonly Field[] | undefined;
}

/** Promises the totals of the records that pass `filter`, for each distinct tuple of `groupBy`. */
export interface IndexAggregate {
  /** It has no columns if the index is not grouped. */
  readonly groupBy: Keys;
  readonly filter: Filter | undefined;
  /** The field that `Totals.present` counts. */
  readonly field: Field | undefined;
  /** Whether `Totals.sum` is the sum of `field`. */
  readonly sums: boolean;
  /**
   * The groups that start with `prefix`, rolled up to their first `columns` columns, in the order of
   * `groupBy`. A group without records is left out, so there may be none even if `columns` is 0.
   */
  totals(space: KeySpace, prefix: Values, columns: number): Iterable<Totals>;
}

export interface Totals {
  readonly group: Values;
  readonly records: number;
  /** The records in which the field is set. */
  readonly present: number;
  /** A bigint for integers of any width; the correctly rounded sum for floating values. */
  readonly sum: number | bigint;
}

/** Computes the type of a reader from its collection. Extend it, and define `reader` in terms of `this`. */
export interface ReaderType {
  /** What a read returns. */
  readonly record: unknown;
  /** The message's fields, with the computed ones. */
  readonly fields: unknown;
  /** The columns of the primary key, as a tuple. */
  readonly key: unknown;
  readonly reader: unknown;
  /** A string, which says what is wrong, if the definition does not suit `fields`. Then it will not compile. */
  readonly misfit: unknown;
}

/** An index as a schema names it. `Paths` are the fields it reads, and `Defines` its computed ones. */
export interface IndexDefinition<
  Type extends ReaderType = ReaderType,
  Paths extends string = string,
  Defines extends Computed = Computed,
> {
  readonly kind: IndexKind;
  /** Stored as JSON. A function in them makes the index need the application's code. */
  readonly options: object;
  /** For the compiler only. */
  readonly types?: { reader: Type; paths: Paths; defines: Defines };
}

/** Turns a kind into a function that schemas call, as they call `index.value`. */
export function defineIndex<Options extends object, Reader>(
  kind: IndexKind<Options, Reader>,
): (options: Options) => IndexDefinition<ReaderType & { reader: Reader }, never, never> {
  return (options) => ({ kind, options });
}
