import type { ByteWriter } from "../byte-writer.js";
import { invalid } from "../errors.js";
import { encodeText } from "../text.js";
import * as Code from "./codes.js";

const MAX_INTEGER_BYTES = 255;

export function writeNull(writer: ByteWriter): void {
  writer.byte(Code.NULL);
}

export function writeBoolean(writer: ByteWriter, value: boolean): void {
  writer.byte(value ? Code.TRUE : Code.FALSE);
}

export function writeBytes(writer: ByteWriter, value: Uint8Array): void {
  writeEscaped(writer.byte(Code.BYTES), value);
}

/** `value` must be well formed, or two strings would become one key. */
export function writeString(writer: ByteWriter, value: string): void {
  writer.reserve(value.length + 2);
  const bytes = writer.bytes;
  let end = writer.end;
  bytes[end++] = Code.STRING;
  // Leading units that need neither encoding nor escaping are most keys, and go in as they are.
  for (let i = 0; i < value.length; i++) {
    const unit = value.charCodeAt(i);
    if (unit === 0 || unit > 0x7f) {
      writeEscaped(writer.reset(end), encodeText(value.slice(i)));
      return;
    }
    bytes[end++] = unit;
  }
  bytes[end++] = Code.TERMINATOR;
  writer.end = end;
}

function writeEscaped(writer: ByteWriter, value: Uint8Array): void {
  for (let i = 0; i < value.length; i++) {
    writer.byte(value[i]!);
    if (value[i] === Code.TERMINATOR) writer.byte(Code.ESCAPE);
  }
  writer.byte(Code.TERMINATOR);
}

/** `value` is a safe integer or a bigint. */
export function writeInteger(writer: ByteWriter, value: number | bigint): void {
  const number = Number(value);
  if (!Number.isSafeInteger(number)) {
    writeBigInteger(writer, BigInt(value));
    return;
  }
  let magnitude = Math.abs(number);
  let length = 0;
  for (let limit = 1; magnitude >= limit; limit *= 256) length++;
  writer.reserve(length + 1);
  const { bytes, end } = writer;
  const mask = number < 0 ? 0xff : 0;
  bytes[end] = number < 0 ? Code.ZERO - length : Code.ZERO + length;
  for (let i = length; i > 0; i--, magnitude = Math.floor(magnitude / 256)) bytes[end + i] = magnitude ^ mask;
  writer.end = end + length + 1;
}

function writeBigInteger(writer: ByteWriter, value: bigint): void {
  const negative = value < 0n;
  const digits: number[] = [];
  for (let rest = negative ? -value : value; rest > 0n; rest >>= 8n) {
    if (digits.push(Number(rest & 0xffn)) > MAX_INTEGER_BYTES) {
      throw invalid(`an integer in a tuple must fit in ${MAX_INTEGER_BYTES} bytes`);
    }
  }
  const mask = negative ? 0xff : 0;
  if (digits.length <= 8) writer.byte(negative ? Code.ZERO - digits.length : Code.ZERO + digits.length);
  else writer.byte(negative ? Code.LONG_NEGATIVE : Code.LONG_POSITIVE).byte(digits.length ^ mask);
  for (const digit of digits.reverse()) writer.byte(digit ^ mask);
}

export function writeFloat(writer: ByteWriter, value: number): void {
  writeMagnitude(writer.byte(Code.FLOAT), value, 4);
}

export function writeDouble(writer: ByteWriter, value: number): void {
  writeMagnitude(writer.byte(Code.DOUBLE), value, 8);
}

/** A number, or a bigint of at most 64 bits: equal values give equal bytes, whichever they are. */
export function writeNumeric(writer: ByteWriter, value: number | bigint): void {
  const nearest = Number(value);
  const remainder = (typeof value === "bigint" ? Number(value - BigInt(nearest)) : 0) + Code.REMAINDER_BIAS;
  writeMagnitude(writer.byte(Code.NUMERIC), nearest, 8);
  writer.byte(remainder >> 8).byte(remainder);
}

/** IEEE bits that sort as numbers: -0 is 0, and every NaN is one value after Infinity. */
function writeMagnitude(writer: ByteWriter, value: number, length: 4 | 8): void {
  writer.reserve(length);
  const { bytes, view, end } = writer;
  writer.end = end + length;
  if (Number.isNaN(value))
    bytes.fill(0, end, end + length).set(length === 4 ? [0x7f, 0xc0] : [0x7f, 0xf8], end);
  else if (length === 4) view.setFloat32(end, Math.fround(value) || 0);
  else view.setFloat64(end, value || 0);
  if (bytes[end]! >= 0x80) Code.invert(writer, end, end + length);
  else bytes[end]! ^= 0x80;
}

export function writeVersionstamp(writer: ByteWriter, stamp: Uint8Array): void {
  writer.byte(Code.VERSIONSTAMP).array(stamp);
}
