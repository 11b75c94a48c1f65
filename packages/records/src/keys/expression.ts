import type { ComputedValue } from "./order.js";

// Builders only capture literals. `collection` checks them against the message type, and `open` again.

/** What an index orders or groups by: a field path, an array of expressions, or a builder's result. */
export type Expression = string | Descending | Each | Computed | readonly Expression[];

export interface Descending<E = unknown> {
  readonly desc: E;
}

export interface Each<P = string | Computed, S = unknown> {
  readonly each: P;
  readonly subfields?: S;
}

export interface Computed<Name extends string = string, Value = unknown, Subject = never> {
  readonly computed: Name;
  readonly compute: (record: Subject) => Value;
}

/** Sorts `expression` from high to low, with nulls last. */
export function desc<const E extends Expression>(expression: E): Descending<E> {
  return { desc: expression };
}

/** Fans out over a repeated field: one entry for each element, or for the `subfields` of each element. */
export function each<const P extends string | Computed, const S extends Expression | undefined = undefined>(
  path: P,
  subfields?: S,
): Each<P, S> {
  return { each: path, subfields };
}

/** The record's version, which filters and sorts know as `$version`. */
export function versionstamp(): "$version" {
  return "$version";
}

/**
 * A value derived from the record, which works as a field called `name`. `compute` must be pure: give it
 * a new name when it changes, and its indexes are rebuilt. It gets its own copy of the record.
 */
export function computed<
  const Name extends string,
  Value extends ComputedValue | readonly ComputedValue[] | null | undefined,
  // biome-ignore lint/suspicious/noExplicitAny: without an annotation, the record is not known here.
  Subject = any,
>(name: Name, compute: (record: Subject) => Value): Computed<Name, Value, NoInfer<Subject>> {
  return { computed: name, compute };
}

export function isDescending(expression: unknown): expression is Descending {
  return isObject(expression) && "desc" in expression;
}

export function isEach(expression: unknown): expression is Each {
  return isObject(expression) && "each" in expression;
}

export function isComputed(expression: unknown): expression is Computed {
  return isObject(expression) && "computed" in expression && "compute" in expression;
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
