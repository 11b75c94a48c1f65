import { type ByteReader, type ByteWriter, invalid, tooLarge } from "@coppice/base";
import { acceptValue, type Field, readValue, writeValue } from "./field.js";
import type { Fields } from "./fields.js";
import type { Row } from "./row.js";
import { type Column, type FanOut, Scope } from "./scope.js";

export type { Column, FanOut };

/** The most that a primary key, or one index value, may take once encoded. */
export const MAX_KEY_BYTES = 1536;

/** One value for each column; `undefined` is null. */
export type Values = readonly unknown[];

/** A key expression, compiled against a message. */
export class Keys {
  readonly columns: Column[] = [];
  /** The fields of the row that the columns come from. */
  readonly inputs: readonly Field[];
  readonly fansOut: boolean;
  readonly signature: string;
  private readonly scope: Scope;

  /** An unknown or unsuitable field is `INVALID`. */
  constructor(fields: Fields, expression: unknown) {
    this.scope = new Scope(fields, this.columns).add(expression, false);
    this.inputs = this.scope.inputs;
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
    return this.scope.fill(row, new Array(this.columns.length));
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
}
