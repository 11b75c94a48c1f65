import type { Descending } from "../keys/expression.js";
import type { Input, IsOpen, Path, ValueAt } from "../keys/paths.js";
import type { Timestamp } from "../proto/message-type.js";

// `F` is a message's type with its virtual fields. A `parseProto` type is open: it has any field.

type Scalar = string | number | bigint | boolean | Uint8Array | Timestamp;

/** The tests of one value. All that are given must hold. */
export interface Operators<V> {
  readonly eq?: Input<V> | null;
  readonly ne?: Input<V> | null;
  readonly lt?: Input<V>;
  readonly lte?: Input<V>;
  readonly gt?: Input<V>;
  readonly gte?: Input<V>;
  readonly in?: readonly Input<V>[];
  readonly startsWith?: V extends string ? string : V extends Uint8Array ? Uint8Array : never;
}

type Presence = null | { readonly eq: null } | { readonly ne: null };
type ElementCondition<E> = [E] extends [Scalar] ? Input<E> | Operators<E> : Where<E>;

type Condition<V> = [V] extends [never]
  ? unknown
  : [V] extends [Scalar]
    ? Input<V> | Operators<V> | null
    : [V] extends [readonly (infer E)[]]
      ? { readonly has: ElementCondition<E> } | Presence
      : Presence;

interface Logic<F> {
  readonly $and?: readonly Where<F>[];
  readonly $or?: readonly Where<F>[];
  readonly $not?: Where<F>;
}

/** A filter: conditions by field path, all of which must hold. */
export type Where<F> =
  IsOpen<F> extends true
    ? { readonly [path: string]: unknown }
    : { readonly [P in Path<F>]?: Condition<ValueAt<F, P>> } & Logic<F>;

type SortTerm<F> = Path<F> | Descending<Path<F> | readonly Path<F>[]>;

/** A field, `desc(field)`, or an array of them. Ties go by primary key, in the direction of the last. */
export type OrderBy<F> = SortTerm<F> | readonly SortTerm<F>[];

/** What `iterate` and `explain` take. `S` are the selected paths. */
export interface Query<F, IndexName extends string = string, S extends string = Path<F>> {
  readonly where?: Where<F> | undefined;
  readonly orderBy?: OrderBy<F> | undefined;
  /** The most records to give. At least 1. */
  readonly limit?: number | undefined;
  /** How many records to skip before the first page. With `after`, they have been skipped already. */
  readonly offset?: number | undefined;
  /** The `next` of the page before. */
  readonly after?: string | undefined;
  /** The fields to give, besides those of the key. */
  readonly select?: readonly S[] | undefined;
  /** Forces this index, or the primary key. One that cannot give the whole answer is `INVALID`. */
  readonly index?: IndexName | "primary" | undefined;
}

export interface Page<Item> {
  items: Item[];
  /** Pass it as `after` for the following page. It is `undefined` at the end. */
  next: string | undefined;
}

export interface Explanation {
  /** The name of the index used, `"primary"` for a key range, or `undefined` for a full scan. */
  index: string | undefined;
  /** The plan, one step a line. */
  text: string;
}

type Head<P> = P extends `${infer First}.${string}` ? First : P;
type Tail<P, First> = P extends `${First & string}.${infer Rest}` ? Rest : never;

/** The part of message `M` at paths `P`. */
type Part<M, P> = Pick<M, P & keyof M> & {
  readonly [K in Exclude<Head<P>, P> & keyof M]?: Part<NonNullable<M[K]>, Tail<P, K>>;
};

/** Record `R` cut down to paths `P`, with the virtual fields among them. A list's message is its `value`. */
export type Selected<R, F, P extends string> = "$list" extends keyof F
  ? R extends { readonly list: string; readonly position: number; readonly value: infer M }
    ? Omit<R, "value"> & { readonly value: SelectedMessage<M, F, Exclude<P, "$list" | "$position">> }
    : SelectedMessage<R, F, P>
  : SelectedMessage<R, F, P>;

type SelectedMessage<M, F, P> =
  IsOpen<M> extends true ? M : Part<M, P> & Pick<F, Exclude<P, keyof M> & keyof F>;

type Item<R, F, KeyPaths extends string, S extends string> = [S] extends [never]
  ? R
  : Selected<R, F, S | KeyPaths>;

/** The calls that search a collection of records `R`. */
export interface Queryable<R, F, KeyPaths extends string, IndexName extends string> {
  /** One page of the records that match. */
  query<const S extends Path<F> = never>(
    query: Query<F, IndexName, S> & { readonly limit: number },
  ): Page<Item<R, F, KeyPaths, S>>;
  /** All records that match, read as they are asked for. In a transaction, each at most once. */
  iterate<const S extends Path<F> = never>(
    query?: Query<F, IndexName, S>,
  ): IterableIterator<Item<R, F, KeyPaths, S>>;
  /** How many records match. It takes O(log n) when one range of an index answers the filter. */
  count(where?: Where<F>): number;
  /** How `query` would find its records now. */
  explain(query: Query<F, IndexName>): Explanation;
}
