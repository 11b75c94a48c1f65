import type { Field } from "../../keys/field.js";
import { type Row, unstamped } from "../../keys/row.js";
import type { AnyRecord } from "../../proto/index.js";
import { type Comparator, comparatorOf } from "./compare.js";
import { AFTER_NULL, BEFORE_NULL, ValueSet } from "./value-set.js";

/**
 * A filter with every negation pushed down into its leaves. "Unknown" then needs no value of its own:
 * a leaf that is unknown fails, negated or not, and nothing above it can turn that around.
 */
export type Predicate = Within | Has | Custom | Junction;

/** The field's value is one of `values`. */
export class Within {
  readonly kind = "within";

  constructor(
    readonly field: Field,
    readonly values: ValueSet,
  ) {}

  test(row: Row): boolean {
    const value = this.field.read(row);
    // The array that a computed field may give is no single value, and compares with nothing.
    return this.values.has(value) && !(this.field.order?.name === "computed" && Array.isArray(value));
  }
}

/** Some element of the field passes `element`; if `negated`, none does. */
export class Has {
  readonly kind = "has";

  constructor(
    readonly field: Field,
    /** Reads `unstamped(element)`. */
    readonly element: Predicate,
    readonly negated: boolean,
  ) {}

  test(row: Row): boolean {
    const value = this.field.read(row);
    if (value === undefined) return false;
    const elements: AnyRecord[] = Array.isArray(value) ? value : [value];
    return elements.some((element) => this.element.test(unstamped(element))) !== this.negated;
  }
}

/** A test that no index can answer, such as SQL's `LIKE`. */
export interface Custom {
  readonly kind: "custom";
  /** All that `test` reads. */
  readonly fields: readonly Field[];
  test(row: Row): boolean;
}

/** Made by `allOf` and `anyOf`, so no part is of the junction's own kind, and no two are `Within` one field. */
class Junction {
  constructor(
    readonly kind: "and" | "or",
    readonly parts: readonly Predicate[],
  ) {}

  test(row: Row): boolean {
    const decisive = this.kind === "or";
    for (const part of this.parts) if (part.test(row) === decisive) return decisive;
    return !decisive;
  }
}

export const ALWAYS = new Junction("and", []);
export const NEVER = new Junction("or", []);

export function within(field: Field, values: ValueSet): Predicate {
  return values.cuts.length === 0 ? NEVER : new Within(field, values);
}

export function isUnset(field: Field, negated: boolean): Predicate {
  if (!field.nullable) return negated ? ALWAYS : NEVER;
  return new Within(
    field,
    new ValueSet(negated ? [AFTER_NULL] : [BEFORE_NULL, AFTER_NULL], comparatorFor(field)),
  );
}

export function allOf(parts: readonly Predicate[]): Predicate {
  return join("and", parts);
}

export function anyOf(parts: readonly Predicate[]): Predicate {
  return join("or", parts);
}

/** The predicates that must all hold for `predicate` to. */
export function conjunctsOf(predicate: Predicate): readonly Predicate[] {
  return predicate.kind === "and" ? predicate.parts : [predicate];
}

/** The fields of the record that any of `predicates` reads. */
export function fieldsOf(predicates: readonly Predicate[], found = new Set<Field>()): Set<Field> {
  for (const predicate of predicates) {
    if (predicate.kind === "within" || predicate.kind === "has") found.add(predicate.field);
    else if (predicate.kind === "custom") for (const field of predicate.fields) found.add(field);
    else fieldsOf(predicate.parts, found);
  }
  return found;
}

/** Two schema versions each have their own object for one field. */
export function isSameField(a: Field, b: Field): boolean {
  return a.signature === b.signature;
}

function join(kind: "and" | "or", given: readonly Predicate[]): Predicate {
  if (given.length === 1) return given[0]!;
  const [neutral, absorbing] = kind === "and" ? [ALWAYS, NEVER] : [NEVER, ALWAYS];
  const others: Predicate[] = [];
  const byField = new Map<string, Within[]>();
  for (const part of given) {
    for (const leaf of part.kind === kind ? (part as Junction).parts : [part]) {
      if (leaf.kind !== "within") others.push(leaf);
      else if (byField.get(leaf.field.signature)?.push(leaf) === undefined) {
        byField.set(leaf.field.signature, [leaf]);
      }
    }
  }
  const parts: Predicate[] = [];
  for (const group of byField.values()) parts.push(merge(group, kind === "and" ? group.length : 1));
  for (const other of others) parts.push(other);
  if (parts.includes(absorbing)) return absorbing;
  return parts.length > 1 ? new Junction(kind, parts) : (parts[0] ?? neutral);
}

function merge(group: readonly Within[], quorum: number): Predicate {
  const first = group[0]!;
  if (group.length === 1) return first;
  const sets = group.map((part) => part.values);
  return within(first.field, ValueSet.combine(first.values.compare, sets, quorum));
}

/** A message or a map is only ever tested for null, so its values are never compared. */
function comparatorFor({ order }: Field): Comparator {
  return order === undefined ? () => 0 : comparatorOf(order);
}
