import type { Span } from "../span.js";

// FoundationDB's tuple encoding: each element is a type code and a payload, and the bytes sort as the
// values do. No element starts with FF, so `prefix FF` bounds all tuples that extend `prefix`.
//
// A descending element is our addition. Its code is `FE - code` and its payload is inverted. Strings and
// bytes end in two terminators there, or "a" would be a prefix of "a\0" and sort before it.

export const NULL = 0x00;
export const BYTES = 0x01;
export const STRING = 0x02;
export const NESTED = 0x05;
/** An integer of up to eight bytes has the code `ZERO ± length`. Longer ones carry a length byte. */
export const ZERO = 0x14;
export const LONG_NEGATIVE = 0x0b;
export const LONG_POSITIVE = 0x1d;
export const FLOAT = 0x20;
export const DOUBLE = 0x21;
/** The nearest double and a 16-bit remainder, so that numbers and 64-bit integers share one order. */
export const NUMERIC = 0x22;
export const FALSE = 0x26;
export const TRUE = 0x27;
export const VERSIONSTAMP = 0x33;

export const TERMINATOR = 0x00;
/** Follows a zero byte that is data. */
export const ESCAPE = 0xff;
export const MIRROR = 0xfe;

export const VERSIONSTAMP_BYTES = 12;
export const REMAINDER_BIAS = 0x8000;

export function isDescending(code: number): boolean {
  return code >= 0x80;
}

export function invert({ bytes, view }: Span, start: number, end: number): void {
  let i = start;
  for (; i + 4 <= end; i += 4) view.setInt32(i, ~view.getInt32(i, true), true);
  for (; i < end; i++) bytes[i] = ~bytes[i]!;
}
