import type { Timestamp } from "../proto/message-type.js";
import type { Computed, Descending, Each } from "./expression.js";

// The compile-time mirror of `Fields` and `Keys`. `F` is a message's type with its virtual fields.

type Leaf = string | number | bigint | boolean | Uint8Array;
/** Whether `T` has any field, as a `parseProto` type does. */
export type IsOpen<T> = string extends keyof T ? true : false;
type Depth = [never, 0, 1, 2, 3];

/** The dotted paths of `F`. Past four levels any path is let through, and checked at run time. */
export type Path<F, Levels extends number = 4> = [Levels] extends [never]
  ? string
  : IsOpen<F> extends true
    ? string
    : { [K in keyof F & string]-?: K | Subpath<K, NonNullable<F[K]>, Levels> }[keyof F & string];

type Subpath<K extends string, V, Levels extends number> = V extends Leaf | readonly unknown[]
  ? never
  : IsOpen<V> extends true
    ? never
    : `${K}.${Path<V, Depth[Levels]>}`;

/** The paths that a key expression may use: those of `F`, and `repeated[].subfield` for `each`. */
export type KeyPath<F> =
  IsOpen<F> extends true
    ? string
    :
        | Path<F>
        | { [P in Path<F>]: ValueAt<F, P> extends readonly (infer E)[] ? ElementPath<P, E> : never }[Path<F>];

type ElementPath<P extends string, E> = E extends Leaf
  ? never
  : `${P}[].${Path<E, 1>}` | `${P}[].${string}[].${string}`;

/** The type of the field at `P`, when it is set. */
export type ValueAt<F, P> = P extends keyof F
  ? NonNullable<F[P]>
  : P extends `${infer Head}.${infer Rest}`
    ? ValueAt<NonNullable<F[Head & keyof F]>, Rest>
    : never;

/** What a caller may pass for a value that records hold as `V`. */
export type Input<V> = V extends bigint ? bigint | number : V extends Timestamp ? V | Date : V;

/** The paths that expression `E` reads, as `KeyPath` names them. */
export type PathsOf<E> = E extends string
  ? E
  : E extends readonly (infer Part)[]
    ? PathsOf<Part>
    : E extends Descending<infer Inner>
      ? PathsOf<Inner>
      : E extends Each<infer P, infer S>
        ? S extends undefined
          ? PathsOf<P>
          : `${PathsOf<P>}[].${PathsOf<S>}`
        : never;

/** The computed fields that expression `E` defines, as a union of `Computed`. */
export type ComputedIn<E> = E extends Computed
  ? E
  : E extends readonly (infer Part)[]
    ? ComputedIn<Part>
    : E extends Descending<infer Inner> | Each<infer Inner>
      ? ComputedIn<Inner>
      : never;

/** The types of the columns of expression `E`, as a tuple. */
export type ColumnsOf<F, E> = E extends string
  ? [ValueAt<F, E>]
  : E extends readonly [infer First, ...infer Rest]
    ? [...ColumnsOf<F, First>, ...ColumnsOf<F, Rest>]
    : E extends Descending<infer Inner>
      ? ColumnsOf<F, Inner>
      : E extends Computed<string, infer Value>
        ? [NonNullable<Value>]
        : E extends Each<infer P, infer S>
          ? S extends undefined
            ? [ElementOf<ColumnsOf<F, P>[0]>]
            : ColumnsOf<ElementOf<ColumnsOf<F, P>[0]>, S>
          : [];

type ElementOf<V> = V extends readonly (infer E)[] ? E : V;

/** Columns as callers see them: bare for one, an array for several. */
export type Bare<Columns> = Columns extends readonly [infer Only] ? Only : Readonly<Columns>;

/** Columns as callers pass them. */
export type KeyInput<Columns> = Bare<{ [I in keyof Columns]: Input<Columns[I]> }>;
