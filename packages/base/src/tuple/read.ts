import { ByteReader } from "../byte-reader.js";
import { ByteWriter } from "../byte-writer.js";
import { corrupt } from "../errors.js";
import { decodeText } from "../text.js";
import * as Code from "./codes.js";
import { copyReversed, skipEscaped } from "./direction.js";

/** A decoded element. Integers are numbers while they are safe, and a versionstamp is its bytes. */
export type Element = null | boolean | number | bigint | string | Uint8Array;

/** Any integer of this many bytes is safe as a number. */
const MAX_SHORT_BYTES = 6;
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const scratch = new ByteWriter();
const ascending = new ByteReader();

/** Reads one element of either direction. */
export function readElement(reader: ByteReader): Element {
  const isDescending = !reader.done && Code.isDescending(reader.bytes[reader.start]!);
  return readAscending(isDescending ? reversed(reader) : reader);
}

function reversed(reader: ByteReader): ByteReader {
  copyReversed(reader, scratch.reset());
  return ascending.open(scratch);
}

export function readAscending(reader: ByteReader): Element {
  const code = reader.byte();
  // Apart from the rest, so that the commonest case is small enough to be inlined.
  if (Math.abs(code - Code.ZERO) <= MAX_SHORT_BYTES) return readShortInteger(reader, code);
  return readOther(reader, code);
}

function readOther(reader: ByteReader, code: number): Element {
  if (code >= Code.LONG_NEGATIVE && code <= Code.LONG_POSITIVE) return readLongInteger(reader, code);
  switch (code) {
    case Code.NULL:
      return null;
    case Code.STRING:
      return decodeText(readEscaped(reader));
    case Code.BYTES:
      return new Uint8Array(readEscaped(reader));
    case Code.FALSE:
    case Code.TRUE:
      return code === Code.TRUE;
    case Code.FLOAT:
      return readMagnitude(reader, 4);
    case Code.DOUBLE:
      return readMagnitude(reader, 8);
    case Code.NUMERIC:
      return readNumeric(reader);
    case Code.VERSIONSTAMP:
      return new Uint8Array(reader.subarray(reader.skip(Code.VERSIONSTAMP_BYTES), reader.start));
    default:
      throw corrupt(`a tuple holds the unknown type code ${code}`);
  }
}

/** The result may share the reader's memory. */
function readEscaped(reader: ByteReader): Uint8Array {
  const start = reader.start;
  const escapeCount = skipEscaped(reader, 0);
  const escaped = reader.subarray(start, reader.start - 1);
  return escapeCount === 0 ? escaped : withoutEscapes(escaped);
}

function withoutEscapes(escaped: Uint8Array): Uint8Array {
  return escaped.filter((_, i) => escaped[i - 1] !== Code.TERMINATOR);
}

function readShortInteger(reader: ByteReader, code: number): number {
  const mask = code < Code.ZERO ? 0xff : 0;
  let magnitude = 0;
  for (let at = reader.skip(Math.abs(code - Code.ZERO)); at < reader.start; at++) {
    magnitude = magnitude * 256 + (reader.bytes[at]! ^ mask);
  }
  return code < Code.ZERO ? -magnitude : magnitude;
}

function readLongInteger(reader: ByteReader, code: number): number | bigint {
  const negative = code < Code.ZERO;
  const mask = negative ? 0xff : 0;
  const isLong = code === Code.LONG_NEGATIVE || code === Code.LONG_POSITIVE;
  const length = isLong ? reader.byte() ^ mask : Math.abs(code - Code.ZERO);
  const start = reader.skip(length);
  let magnitude = 0n;
  for (let i = 0; i < length; i++) magnitude = (magnitude << 8n) | BigInt(reader.bytes[start + i]! ^ mask);
  const value = negative ? -magnitude : magnitude;
  return magnitude <= MAX_SAFE ? Number(value) : value;
}

const magnitudeBytes = new ByteWriter(8);

function readMagnitude(reader: ByteReader, length: 4 | 8): number {
  const { bytes, view } = magnitudeBytes.reset().span(reader, reader.skip(length), reader.start);
  if (bytes[0]! >= 0x80) bytes[0]! ^= 0x80;
  else Code.invert(magnitudeBytes, 0, length);
  return length === 4 ? view.getFloat32(0) : view.getFloat64(0);
}

function readNumeric(reader: ByteReader): number | bigint {
  const nearest = readMagnitude(reader, 8);
  const remainder = reader.view.getUint16(reader.skip(2)) - Code.REMAINDER_BIAS;
  if (remainder === 0) return nearest;
  if (!Number.isInteger(nearest)) throw corrupt("a number in a tuple is damaged");
  return BigInt(nearest) + BigInt(remainder);
}
