import { type ByteReader, type ByteWriter, CoppiceError, invalid, tooLarge } from "@coppice/base";
import type { AnyRecord } from "../proto/index.js";
import { isComputed, isDescending, isEach } from "./expression.js";
import { acceptValue, type Field, readValue, writeValue } from "./field.js";
import type { Fields } from "./fields.js";
import { COMPUTED, type Order } from "./order.js";
import { type Row, unstamped } from "./row.js";

/** The most that a primary key, or one index value, may take once encoded. */
export const MAX_KEY_BYTES = 1536;
/** The most entries that one record may yield for one expression. */
export const MAX_FAN_OUT = 100_000;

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

/** One value for each column; `undefined` is null. */
export type Values = readonly unknown[];

/** Extends every tuple by the values of some columns, multiplying the tuples where a column fans out. */
type Step = (row: Row, tuples: unknown[][]) => unknown[][];

/** A key expression, compiled against a message. */
export class Keys {
  readonly columns: Column[] = [];
  /** The fields of the row that the columns come from. */
  readonly inputs: Field[] = [];
  readonly fansOut: boolean;
  readonly signature: string;
  private readonly step: Step;

  /** An unknown or unsuitable field is `INVALID`. */
  constructor(fields: Fields, expression: unknown) {
    this.step = this.compile(fields, expression, false, undefined);
    this.fansOut = this.columns.some((column) => column.fanOut !== undefined);
    const fanOuts = this.columns.map((column) => column.fanOut);
    const signFanOut = (fanOut: FanOut | undefined): string =>
      fanOut ? `${signFanOut(fanOut.within)}${fanOut.field.signature}[${fanOuts.indexOf(fanOut)}]` : "";
    this.signature = this.columns
      .map(
        ({ field, descending, fanOut }) => `${descending ? "-" : ""}${signFanOut(fanOut)}${field.signature}`,
      )
      .join();
  }

  /** Every tuple that `row` yields: exactly one unless the expression fans out. There may be repeats. */
  valuesOf(row: Row): Values[] {
    return this.step(row, [[]]);
  }

  /** Appends the first `values.length` columns. */
  write(writer: ByteWriter, values: Values): ByteWriter {
    for (let i = 0; i < values.length; i++) {
      const { order, descending } = this.columns[i]!;
      writeValue(writer, order, values[i], descending);
    }
    return writer;
  }

  /** Like `write`, for a key that will be stored: past `MAX_KEY_BYTES` it is `TOO_LARGE`. */
  store(writer: ByteWriter, values: Values): ByteWriter {
    const start = writer.end;
    const bytes = this.write(writer, values).end - start;
    if (bytes <= MAX_KEY_BYTES) return writer;
    const paths = this.columns.map((column) => column.field.path).join(", ");
    throw tooLarge(`the key made of ${paths}`, bytes, MAX_KEY_BYTES, { field: paths });
  }

  /** Reads one value for each column. */
  read(reader: ByteReader): Values {
    return this.columns.map((column) => readValue(reader, column.order));
  }

  /**
   * The values of a caller's key: bare for one column, an array for several, with `null` for null. With
   * `shorter`, leading columns will do. Anything else is `INVALID`.
   */
  accept(input: unknown, shorter = false): Values {
    const inputs: unknown[] = Array.isArray(input) ? input : [input];
    const { columns } = this;
    if (inputs.length > columns.length || (inputs.length < columns.length && !shorter)) {
      const paths = columns.map((column) => column.field.path).join(", ");
      throw invalid(`expected ${columns.length} value(s), for [${paths}], and got ${inputs.length}`);
    }
    const values: unknown[] = [];
    for (let i = 0; i < inputs.length; i++) {
      const { field, order } = columns[i]!;
      values.push(inputs[i] === null ? undefined : acceptValue(field.path, order, inputs[i]));
    }
    return values;
  }

  /** The opposite of `accept`: values as callers see them. */
  present(values: Values): unknown {
    return this.columns.length === 1 ? (values[0] ?? null) : values.map((value) => value ?? null);
  }

  private compile(
    fields: Fields,
    expression: unknown,
    descending: boolean,
    within: FanOut | undefined,
  ): Step {
    if (Array.isArray(expression)) {
      const steps = expression.map((part) => this.compile(fields, part, descending, within));
      return (row, first) => {
        let tuples = first;
        for (const step of steps) tuples = step(row, tuples);
        return tuples;
      };
    }
    if (isDescending(expression)) return this.compile(fields, expression.desc, !descending, within);
    if (isEach(expression)) {
      return this.compileEach(
        { field: fieldOf(fields, expression.each), within },
        expression.subfields,
        descending,
      );
    }
    const field = fieldOf(fields, expression);
    if (field.repeated) throw unsuitable(field, `is repeated: index it with each("${field.path}")`);
    if (within === undefined) this.inputs.push(field);
    this.addColumn(field, descending, within);
    return (row, tuples) => {
      const value = field.read(row);
      if (Array.isArray(value)) throw unsuitable(field, "gave an array: index it with each()");
      for (const tuple of tuples) tuple.push(value);
      return tuples;
    };
  }

  private compileEach(fanOut: FanOut, subfields: unknown, descending: boolean): Step {
    const { field } = fanOut;
    if (!field.repeated && field.order !== COMPUTED)
      throw unsuitable(field, "is not repeated, so each() cannot fan it out");
    if (fanOut.within === undefined) this.inputs.push(field);
    let tailsOf = (element: unknown): unknown[][] => [[element]];
    if (subfields === undefined) this.addColumn(field, descending, fanOut);
    else {
      const elements = field.elements();
      if (elements === undefined) throw unsuitable(field, "holds no messages, so it has no subfields");
      const step = this.compile(elements, subfields, descending, fanOut);
      tailsOf = (element) => step(unstamped(element as AnyRecord), [[]]);
    }
    return (row, heads) => {
      const tails = [field.read(row) ?? []].flat().flatMap(tailsOf);
      if (heads.length * tails.length > MAX_FAN_OUT) {
        const message = `${field.path} would give one record more than ${MAX_FAN_OUT} index entries`;
        throw new CoppiceError("TOO_LARGE", message, { field: field.path });
      }
      return heads.flatMap((head) => tails.map((tail) => head.concat(tail)));
    };
  }

  private addColumn(field: Field, descending: boolean, fanOut: FanOut | undefined): void {
    if (field.order === undefined) throw unsuitable(field, "is a message or a map, and has no order");
    this.columns.push({ field, order: field.order, descending, fanOut });
  }
}

/** The field that a path or a `computed` names. */
export function fieldOf(fields: Fields, expression: unknown): Field {
  if (isComputed(expression)) return fields.get(expression.computed);
  if (typeof expression === "string") return fields.get(expression);
  throw invalid("expected a field path, an array, desc(), each(), versionstamp() or computed()");
}

function unsuitable(field: Field, reason: string): CoppiceError {
  return invalid(`${field.path} ${reason}`, { field: field.path });
}
