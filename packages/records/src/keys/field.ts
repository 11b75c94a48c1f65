import {
  type ByteReader,
  type ByteWriter,
  type CoppiceError,
  invalid,
  readElement,
  reverseLast,
  writeNull,
} from "@coppice/base";
import type { FieldDescriptor } from "../proto/index.js";
import type { Fields } from "./fields.js";
import type { Order } from "./order.js";
import type { Row } from "./row.js";

/** The one reader of a field, shared by keys, indexes, filters and sorts. */
export interface Field {
  /** Dotted for a nested field. */
  readonly path: string;
  /** Names the field by numbers and encoding, so it survives a rename and changes with the key bytes. */
  readonly signature: string;
  /** Of the field, or of its elements if it is repeated. Messages and maps have none. */
  readonly order: Order | undefined;
  /** A computed field is not known to be repeated: its function may or may not return an array. */
  readonly repeated: boolean;
  /** Whether `read` can give `undefined`. */
  readonly nullable: boolean;
  /** Missing for computed fields and those that start with `$`. */
  readonly descriptor: FieldDescriptor | undefined;
  /** The message's top-level fields that `read` needs decoded; `undefined` for all of them. */
  readonly sources: readonly string[] | undefined;
  /** The value as a record holds it, or `undefined` when unset. */
  read(row: Row): unknown;
  /** For a message field, the fields of one element, which read `unstamped(element)`. */
  elements(): Fields | undefined;
}

/** Appends `value` as one tuple element; `undefined` is null. */
export function writeValue(writer: ByteWriter, order: Order, value: unknown, descending = false): void {
  const start = writer.end;
  if (value === undefined) writeNull(writer);
  else order.write(writer, value);
  if (descending) reverseLast(writer, start);
}

/** Reads what `writeValue` wrote, in either direction. */
export function readValue(reader: ByteReader, order: Order): unknown {
  const element = readElement(reader);
  return element === null ? undefined : order.revive(element);
}

/** A caller's value for the field at `path`, as `writeValue` takes it. A wrong type is `INVALID`. */
export function acceptValue(path: string, order: Order, input: unknown): unknown {
  const value = order.accept(input);
  if (value !== undefined) return value;
  throw invalid(`${path} takes ${order.expected}`, { field: path, value: input });
}

/** The error for a field that cannot be used as it was asked to be. */
export function unsuitable(field: Field, reason: string): CoppiceError {
  return invalid(`${field.path} ${reason}`, { field: field.path });
}
