import { CoppiceError, invalid } from "@coppice/base";
import type { AnyRecord } from "../proto/index.js";
import { isComputed, isDescending, isEach } from "./expression.js";
import { type Field, unsuitable } from "./field.js";
import type { Fields } from "./fields.js";
import { COMPUTED, type Order } from "./order.js";
import { type Row, unstamped } from "./row.js";

/** The most entries that one record may yield for one expression. */
const MAX_FAN_OUT = 100_000;

export interface Column {
  /** For the subfield of an element, this reads `unstamped(element)`. */
  readonly field: Field;
  readonly order: Order;
  readonly descending: boolean;
  /** The repeated field whose elements this column takes, or `field` itself if they are scalars. */
  readonly fanOut: FanOut | undefined;
}

/** One `each`. Columns that share it read the same element. */
export interface FanOut {
  readonly field: Field;
  /** The `each` among whose subfields this one stands. */
  readonly within: FanOut | undefined;
}

/** A field, and where its value goes: into one column, or for a repeated message into those of its subfields. */
interface Reading<Target> {
  readonly field: Field;
  readonly target: Target;
}

/** The part of a key expression that reads one message: the record, or an element of a repeated field. */
export class Scope {
  private readonly singles: Reading<number>[] = [];
  private readonly repeats: Reading<number | Scope>[] = [];

  constructor(
    private readonly fields: Fields,
    /** Those of the whole expression, which `add` appends to. */
    private readonly columns: Column[],
    private readonly fanOut: FanOut | undefined = undefined,
  ) {}

  /** The fields of this message that the expression reads. */
  get inputs(): Field[] {
    return [...this.singles, ...this.repeats].map(({ field }) => field);
  }

  /** An unknown or unsuitable field is `INVALID`. */
  add(expression: unknown, descending: boolean): this {
    if (Array.isArray(expression)) for (const part of expression) this.add(part, descending);
    else if (isDescending(expression)) this.add(expression.desc, !descending);
    else if (isEach(expression))
      this.addEach(fieldOf(this.fields, expression.each), expression.subfields, descending);
    else {
      const field = fieldOf(this.fields, expression);
      if (field.repeated) throw unsuitable(field, `is repeated: index it with each("${field.path}")`);
      this.singles.push({ field, target: this.addColumn(field, descending, this.fanOut) });
    }
    return this;
  }

  /** Fills in this scope's columns of `tuple`, and returns what its repeated fields multiply that into. */
  fill(row: Row, tuple: unknown[]): unknown[][] {
    for (const { field, target } of this.singles) {
      const value = field.read(row);
      if (Array.isArray(value)) throw unsuitable(field, "gave an array: index it with each()");
      tuple[target] = value;
    }
    let tuples = [tuple];
    for (const repeat of this.repeats) tuples = multiply(tuples, row, repeat);
    return tuples;
  }

  private addEach(field: Field, subfields: unknown, descending: boolean): void {
    if (!field.repeated && field.order !== COMPUTED)
      throw unsuitable(field, "is not repeated, so each() cannot fan it out");
    const fanOut = { field, within: this.fanOut };
    if (subfields === undefined) {
      this.repeats.push({ field, target: this.addColumn(field, descending, fanOut) });
      return;
    }
    const elements = field.elements();
    if (elements === undefined) throw unsuitable(field, "holds no messages, so it has no subfields");
    this.repeats.push({
      field,
      target: new Scope(elements, this.columns, fanOut).add(subfields, descending),
    });
  }

  /** Returns the column's position. */
  private addColumn(field: Field, descending: boolean, fanOut: FanOut | undefined): number {
    if (field.order === undefined) throw unsuitable(field, "is a message or a map, and has no order");
    return this.columns.push({ field, order: field.order, descending, fanOut }) - 1;
  }
}

/** Each of `heads` with each element of a repeated field. */
function multiply(heads: unknown[][], row: Row, { field, target }: Reading<number | Scope>): unknown[][] {
  const value = field.read(row) ?? [];
  const elements: unknown[] = Array.isArray(value) ? value : [value];
  const tuples: unknown[][] = [];
  for (const head of heads) {
    for (const element of elements) {
      if (typeof target === "number") tuples.push(head.with(target, element));
      else for (const tuple of target.fill(unstamped(element as AnyRecord), head.slice())) tuples.push(tuple);
      if (tuples.length > MAX_FAN_OUT) {
        const message = `${field.path} would give one record more than ${MAX_FAN_OUT} index entries`;
        throw new CoppiceError("TOO_LARGE", message, { field: field.path });
      }
    }
  }
  return tuples;
}

/** The field that a path or a `computed` names. */
export function fieldOf(fields: Fields, expression: unknown): Field {
  if (isComputed(expression)) return fields.get(expression.computed);
  if (typeof expression === "string") return fields.get(expression);
  throw invalid("expected a field path, an array, desc(), each(), versionstamp() or computed()");
}
