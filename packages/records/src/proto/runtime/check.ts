import { isBytes } from "@coppice/base";
import type { ScalarType } from "../descriptor.js";
import type { Timestamp } from "../message-type.js";
import { MAX_DEPTH, SCALARS } from "../scalars.js";
import { fieldError, kindOf, within, wrongType } from "./field-error.js";
import { parseMapKey, setEntry } from "./maps.js";

/** A generated validator. With `partial`, `required` fields may be left out. */
export type NormalizeMessage<T> = (input: object, depth: number, partial?: boolean) => T;

type CheckElement = (value: unknown, field: string) => unknown;

/** 0001-01-01T00:00:00Z and 9999-12-31T23:59:59Z, the range that protobuf gives a `Timestamp`. */
const MIN_SECONDS = -62_135_596_800n;
const MAX_SECONDS = 253_402_300_799n;
export const NANOS_PER_SECOND = 1e9;

/** False for arrays, dates, maps and the like, which would otherwise pass for empty messages. */
export function isObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  return Object.getPrototypeOf(value) === Object.prototype || kindOf(value) === "Object";
}

function notInteger(value: unknown, field: string, range: string): Error {
  if (typeof value !== "number") return wrongType(field, "a number", value);
  return fieldError(field, `must be an integer from ${range}`);
}

function toBigInt(value: unknown, field: string): bigint {
  if (typeof value === "bigint") return value;
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  if (typeof value !== "number") throw wrongType(field, "a bigint or a number", value);
  throw fieldError(
    field,
    "must be an integer; past 2^53 a number is not exact, so use a bigint (in JSON, a string)",
  );
}

function fromDate(date: Date, field: string): Timestamp {
  const ms = date.getTime();
  if (Number.isNaN(ms)) throw fieldError(field, "is an invalid Date");
  const seconds = Math.floor(ms / 1000);
  return { seconds: BigInt(seconds), nanos: (ms - seconds * 1000) * 1e6 };
}

/**
 * What generated validators call. Each returns the value as a read would give it, sharing nothing
 * mutable with the input, or throws `INVALID`.
 */
export const check = {
  int32(value: unknown, field: string): number {
    if (typeof value === "number" && (value | 0) === value) return value | 0;
    throw notInteger(value, field, "-2^31 to 2^31-1");
  },

  uint32(value: unknown, field: string): number {
    if (typeof value === "number" && value >>> 0 === value) return value >>> 0;
    throw notInteger(value, field, "0 to 2^32-1");
  },

  int64(value: unknown, field: string): bigint {
    const integer = toBigInt(value, field);
    if (BigInt.asIntN(64, integer) === integer) return integer;
    throw fieldError(field, "must be an integer from -2^63 to 2^63-1");
  },

  uint64(value: unknown, field: string): bigint {
    const integer = toBigInt(value, field);
    if (BigInt.asUintN(64, integer) === integer) return integer;
    throw fieldError(field, "must be an integer from 0 to 2^64-1");
  },

  double(value: unknown, field: string): number {
    if (typeof value === "number") return value;
    throw wrongType(field, "a number", value);
  },

  float(value: unknown, field: string): number {
    const rounded = Math.fround(check.double(value, field));
    if (Number.isFinite(rounded) || !Number.isFinite(value)) return rounded;
    throw fieldError(field, "is too large for a float");
  },

  bool(value: unknown, field: string): boolean {
    if (typeof value === "boolean") return value;
    throw wrongType(field, "a boolean", value);
  },

  string(value: unknown, field: string): string {
    if (typeof value !== "string") throw wrongType(field, "a string", value);
    if (value.isWellFormed()) return value;
    throw fieldError(
      field,
      "holds a lone surrogate, which UTF-8 cannot store; use toWellFormed() or a bytes field",
    );
  },

  bytes(value: unknown, field: string): Uint8Array {
    if (isBytes(value)) return new Uint8Array(value);
    throw wrongType(field, "a Uint8Array", value);
  },

  message<T>(value: unknown, field: string, normalize: NormalizeMessage<T>, depth: number): T {
    if (!isObject(value)) throw wrongType(field, "an object", value);
    checkDepth(field, depth);
    try {
      return normalize(value, depth + 1);
    } catch (error) {
      throw within(field, error);
    }
  },

  timestamp(value: unknown, field: string, normalize: NormalizeMessage<Timestamp>, depth: number): Timestamp {
    const input = value instanceof Date ? fromDate(value, field) : value;
    if (!isObject(input)) throw wrongType(field, "a Date or { seconds, nanos }", value);
    const time = check.message(input, field, normalize, depth);
    if (time.seconds < MIN_SECONDS || time.seconds > MAX_SECONDS) {
      throw fieldError(field, "must lie in the years 1 to 9999");
    }
    if (time.nanos < 0 || time.nanos >= NANOS_PER_SECOND) {
      throw fieldError(`${field}.nanos`, "must be from 0 to 999,999,999");
    }
    return time;
  },

  list(value: unknown, field: string, checkElement: CheckElement): unknown[] {
    if (!Array.isArray(value)) throw wrongType(field, "an array", value);
    const list = [];
    for (let i = 0; i < value.length; i++) list.push(checkElement(value[i], field));
    return list;
  },

  map(value: unknown, field: string, keyType: ScalarType, checkValue: CheckElement): Record<string, unknown> {
    if (!isObject(value)) throw wrongType(field, "a plain object", value);
    const map = {};
    for (const name of Object.keys(value)) {
      if (!isMapKey(name, keyType)) throw fieldError(field, `has a key that is not a well-formed ${keyType}`);
      setEntry(map, name, checkValue(value[name], field));
    }
    return map;
  },

  /** Claims a `oneof` for `field`. `holder` is the member that already has it, if any. */
  oneof(holder: string | undefined, field: string): string {
    if (holder === undefined) return field;
    throw fieldError(field, `shares a oneof with "${holder}"; set only one of them`);
  },

  missing(field: string, partial: boolean | undefined): undefined {
    if (!partial) throw fieldError(field, "is required");
  },

  /** Makes a check that refuses any property but `names`. */
  properties(names: readonly string[]): (input: object) => void {
    const known = new Set(names);
    // A program builds its records the same way each time, so the last order seen spares the lookups.
    const expected = [...names];
    return (input) => {
      let position = 0;
      for (const name in input) {
        if (name !== expected[position]) {
          if (!known.has(name)) throw unknownField(name, names);
          expected[position] = name;
        }
        position++;
      }
    };
  },
};

function isMapKey(name: string, type: ScalarType): boolean {
  if (type === "string") return name.isWellFormed();
  try {
    check[SCALARS[type].domain](parseMapKey(name, type), name);
    return true;
  } catch {
    return false;
  }
}

export function checkDepth(field: string, depth: number): void {
  if (depth >= MAX_DEPTH)
    throw fieldError(field, `nests more than ${MAX_DEPTH} messages deep, or holds itself`);
}

const MAX_LISTED_NAMES = 20;

export function listNames(names: readonly string[]): string {
  return names.slice(0, MAX_LISTED_NAMES).join(", ") + (names.length > MAX_LISTED_NAMES ? ", …" : "");
}

export function unknownField(name: string, names: readonly string[]): Error {
  return fieldError(name, `is not in the message, which has ${listNames(names) || "no fields"}`);
}
