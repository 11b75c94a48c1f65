import {
  type ByteWriter,
  CoppiceError,
  decodeHex,
  type Element,
  encodeHex,
  writeBoolean,
  writeBytes,
  writeDouble,
  writeFloat,
  writeInteger,
  writeNumeric,
  writeString,
  writeVersionstamp,
} from "@coppice/base";
import type { Timestamp } from "../proto/message-type.js";
import { enumeration } from "../proto/runtime/enumeration.js";
import { isVersion } from "./row.js";

/**
 * How the values of one type become tuple elements. Those bytes are the type's only order: keys,
 * filters and sorts all follow it. Nulls are dealt with before an order is asked.
 */
// biome-ignore lint/suspicious/noExplicitAny: the field that owns an order vouches for its values.
export interface Order<T = any> {
  /** Types with one name give the same bytes for the same value. */
  readonly name: OrderName;
  /** What `accept` takes, for error messages. */
  readonly expected: string;
  /** A caller's value as `write` takes it, or `undefined` if it is of another type. */
  accept(input: unknown): T | undefined;
  write(writer: ByteWriter, value: T): void;
  /** The value, as a record would hold it, of an element that `write` wrote. */
  revive(element: Element): T;
}

export type OrderName =
  | "string"
  | "bytes"
  | "bool"
  | "integer"
  | "float"
  | "double"
  | "enum"
  | "timestamp"
  | "version"
  | "computed";

function order<T>(
  name: OrderName,
  expected: string,
  accept: (input: unknown) => T | undefined,
  write: (writer: ByteWriter, value: T) => void,
  revive = (element: Element) => element as T,
): Order<T> {
  return { name, expected, accept, write, revive };
}

const acceptString = (input: unknown) =>
  typeof input === "string" && input.isWellFormed() ? input : undefined;
const acceptBytes = (input: unknown) => (input instanceof Uint8Array ? input : undefined);
const acceptBoolean = (input: unknown) => (typeof input === "boolean" ? input : undefined);
const acceptNumber = (input: unknown) => (typeof input === "number" ? input : undefined);
const acceptInteger = (input: unknown) =>
  typeof input === "bigint" || Number.isSafeInteger(input) ? (input as number | bigint) : undefined;
const acceptFloat = (input: unknown) => (typeof input === "number" ? Math.fround(input) : undefined);

export const STRING = order("string", "a string with no lone surrogate", acceptString, writeString);
export const BYTES = order("bytes", "a Uint8Array", acceptBytes, writeBytes);
export const BOOL = order("bool", "a boolean", acceptBoolean, writeBoolean);
export const FLOAT = order("float", "a number", acceptFloat, writeFloat);
export const DOUBLE = order("double", "a number", acceptNumber, writeDouble);
export const INTEGER = order("integer", "an integer", acceptInteger, writeInteger);
export const INT64 = order("integer", "a bigint or a safe integer", acceptInteger, writeInteger, (element) =>
  BigInt(element as number | bigint),
);

const INT32_SPAN = 2 ** 32;

/** For a 32-bit field. An index may hold values from a time when the field was wider. */
export function int32Order(field: string, signed: boolean): Order<number | bigint> {
  const least = signed ? -INT32_SPAN / 2 : 0;
  const revive = (element: Element) => {
    if (typeof element === "number" && element >= least && element < least + INT32_SPAN) return element;
    const message = `field "${field}" holds a value too wide for its 32-bit type; run the schema that made it 64-bit`;
    throw new CoppiceError("SCHEMA", message, { field });
  };
  return { ...INTEGER, revive };
}

/** Enums sort by number. A number without a name stays a number. */
export function enumOrder(numbers: Readonly<Record<string, number>>): Order<string | number> {
  const { fromNumber, toNumber } = enumeration(numbers);
  const accept = (input: unknown) => {
    const number = toNumber(input as string | number);
    return Number.isSafeInteger(number) ? fromNumber(number) : undefined;
  };
  return order(
    "enum",
    "one of the enum's names, or an integer",
    accept,
    (writer, value) => writeInteger(writer, toNumber(value)),
    (element) => fromNumber(element as number),
  );
}

const NANOS_PER_SECOND = 1_000_000_000n;

function nanosOf({ seconds, nanos }: Timestamp): bigint {
  return seconds * NANOS_PER_SECOND + BigInt(nanos);
}

function timestampAt(nanosSinceEpoch: bigint): Timestamp {
  const nanos = ((nanosSinceEpoch % NANOS_PER_SECOND) + NANOS_PER_SECOND) % NANOS_PER_SECOND;
  return { seconds: (nanosSinceEpoch - nanos) / NANOS_PER_SECOND, nanos: Number(nanos) };
}

function acceptTimestamp(input: unknown): Timestamp | undefined {
  if (input instanceof Date) {
    return Number.isNaN(input.getTime()) ? undefined : timestampAt(BigInt(input.getTime()) * 1_000_000n);
  }
  if (typeof input !== "object" || input === null || !("seconds" in input || "nanos" in input))
    return undefined;
  const { seconds = 0, nanos = 0, ...others } = input as Partial<Timestamp>;
  if (acceptInteger(seconds) === undefined || !Number.isSafeInteger(nanos)) return undefined;
  return Object.keys(others).length > 0
    ? undefined
    : timestampAt(nanosOf({ seconds: BigInt(seconds), nanos }));
}

export const TIMESTAMP = order(
  "timestamp",
  "a Date or { seconds, nanos }",
  acceptTimestamp,
  (writer, value) => writeInteger(writer, nanosOf(value)),
  (element) => timestampAt(BigInt(element as number | bigint)),
);

export const VERSION = order(
  "version",
  "a version",
  (input) => (isVersion(input) ? input : undefined),
  (writer, version) => writeVersionstamp(writer, decodeHex(version)),
  (element) => encodeHex(element as Uint8Array),
);

/** What a `computed` function may return. Mixed types sort as bytes, strings, numbers, booleans. */
export type ComputedValue = string | Uint8Array | number | bigint | boolean;

const acceptWide = (input: unknown) =>
  typeof input === "bigint" && input >= -(2n ** 63n) && input < 2n ** 64n ? input : undefined;

export const COMPUTED = order<ComputedValue>(
  "computed",
  "a string, a number, a 64-bit bigint, a boolean or a Uint8Array",
  (input) =>
    acceptString(input) ??
    acceptNumber(input) ??
    acceptWide(input) ??
    acceptBoolean(input) ??
    acceptBytes(input),
  (writer, value) => {
    if (typeof value === "string") writeString(writer, value);
    else if (typeof value === "boolean") writeBoolean(writer, value);
    else if (value instanceof Uint8Array) writeBytes(writer, value);
    else writeNumeric(writer, value);
  },
);
