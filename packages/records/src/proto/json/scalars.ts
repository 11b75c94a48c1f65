import { decodeBase64, encodeBase64 } from "@coppice/base";
import { fieldError, wrongType } from "../runtime/field-error.js";
import type { Domain } from "../scalars.js";
import { NumberLiteral } from "./literals.js";

/**
 * One value's two directions. `parse` only translates spellings, and passes on what it does not
 * recognise: the generated validator runs next, and is the one judge of types and ranges.
 */
export interface JsonForm {
  parse(json: unknown, field: string, depth: number): unknown;
  // biome-ignore lint/suspicious/noExplicitAny: each form is given the values of its own type alone.
  format(value: any, field: string): unknown;
}

const PLAIN_INTEGER = /^-?\d+$/;
const DECIMAL = /^(-?)(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;
/** More than any 64-bit integer has. */
const MAX_INTEGER_DIGITS = 21;
/** Other readers refuse a larger number, even one that rounds to this. */
const MAX_FLOAT = 3.4028234663852886e38;
const NOT_FINITE = ["NaN", "Infinity", "-Infinity"];

/** The text of a number that came quoted, or that `parseJson` kept. */
function spelling(json: unknown): string | undefined {
  return typeof json === "string" ? json : json instanceof NumberLiteral ? json.text : undefined;
}

/** Reads any JSON spelling of an integer, such as `1.5e3`, with no rounding. */
function parseInteger(json: unknown, field: string): unknown {
  const text = spelling(json);
  if (text === undefined) return json;
  if (text.length <= MAX_INTEGER_DIGITS && PLAIN_INTEGER.test(text)) return BigInt(text);
  const [, sign, whole, fraction = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  if (whole === undefined) throw fieldError(field, "must be an integer, in digits alone");
  const digits = (whole + fraction).replace(/^0+/, "");
  if (digits === "") return 0n;
  const length = digits.length - fraction.length + Number(exponent);
  if (length <= 0 || /[^0]/.test(digits.slice(length))) throw fieldError(field, "must be an integer");
  if (length > MAX_INTEGER_DIGITS) throw fieldError(field, "is out of range for its type");
  return BigInt(sign + digits.slice(0, length).padEnd(length, "0"));
}

function parseReal(json: unknown, field: string): unknown {
  if (Number.isFinite(json)) return json;
  const text = spelling(json) ?? "";
  if (NOT_FINITE.includes(text)) return Number(text);
  const value = DECIMAL.test(text) ? Number(text) : json;
  // `JSON.parse` turns 1e999 into Infinity.
  if (value === Infinity || value === -Infinity) {
    throw fieldError(field, 'is too large; write infinity as the string "Infinity"');
  }
  // Such digits are an id or a count, and the nearest double is another one.
  if (PLAIN_INTEGER.test(text) && String(value) !== text && BigInt(value as number) !== BigInt(text)) {
    throw fieldError(
      field,
      "is a whole number that a double would round; store it in a 64-bit integer field",
    );
  }
  return value;
}

function formatDouble(value: number): number | string {
  return Number.isFinite(value) ? value : String(value);
}

/** 0.1, and not the 0.10000000149011612 that a float holds for it. Nine digits tell any two floats apart. */
function formatFloat(value: number): number | string {
  if (!Number.isFinite(value)) return String(value);
  for (let digits = 6; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Object.is(Math.fround(short), value) && Math.abs(short) <= MAX_FLOAT) return short;
  }
  return value;
}

function parseBase64(json: unknown, field: string): Uint8Array {
  if (typeof json !== "string") throw wrongType(field, "a base64 string", json);
  const bytes = decodeBase64(json);
  if (bytes === undefined) throw fieldError(field, "must be base64");
  return bytes;
}

const same = (value: unknown) => value;
export const AS_IS: JsonForm = { parse: same, format: same };

const INTEGER_32: JsonForm = {
  parse: (json, field) => (spelling(json) === undefined ? json : Number(parseInteger(json, field))),
  format: same,
};

const INTEGER_64: JsonForm = {
  parse: parseInteger,
  format: String,
};

export const SCALAR_FORMS: Readonly<Record<Domain, JsonForm>> = {
  double: { parse: parseReal, format: formatDouble },
  float: { parse: parseReal, format: formatFloat },
  int32: INTEGER_32,
  uint32: INTEGER_32,
  int64: INTEGER_64,
  uint64: INTEGER_64,
  bool: AS_IS,
  string: AS_IS,
  bytes: { parse: parseBase64, format: encodeBase64 },
};
