import type { ByteReader } from "../byte-reader.js";
import type { ByteWriter } from "../byte-writer.js";
import { corrupt } from "../errors.js";
import * as Code from "./codes.js";

/** The lowest and the highest bit of each byte of a word. */
const LOW_BITS = 0x01010101;
const HIGH_BITS = LOW_BITS << 7;

/** Steps over one element of either direction. Nested tuples have no place in keys that use this. */
export function skipElement(reader: ByteReader): void {
  const first = reader.byte();
  const descending = Code.isDescending(first);
  const code = descending ? Code.MIRROR - first : first;
  const mask = descending ? 0xff : 0;
  if (code === Code.STRING || code === Code.BYTES) {
    skipEscaped(reader, mask);
    if (descending) reader.skip(1);
  } else if (code === Code.LONG_POSITIVE) reader.skip(reader.byte() ^ mask);
  else if (code === Code.LONG_NEGATIVE) reader.skip(reader.byte() ^ mask ^ 0xff);
  else reader.skip(fixedLength(code));
}

/** Steps past the terminator of a string or bytes whose payload is XORed with `mask`, and counts its escapes. */
export function skipEscaped(reader: ByteReader, mask: number): number {
  const { bytes, view, start, end } = reader;
  let escapeCount = 0;
  let i = start;
  // Four bytes at a time up to the first zero, since keys may be long.
  const wordMask = Math.imul(mask, LOW_BITS);
  while (i + 4 <= end && !hasZeroByte(view.getInt32(i, true) ^ wordMask)) i += 4;
  for (; i < end; i++) {
    if (bytes[i] !== (Code.TERMINATOR ^ mask)) continue;
    if (i + 1 === end || bytes[i + 1] !== (Code.ESCAPE ^ mask)) {
      reader.start = i + 1;
      return escapeCount;
    }
    escapeCount++;
    i++;
  }
  throw corrupt("a string in a tuple has no end");
}

/** Subtracting one from each byte sets a high bit that was clear only if some byte is zero. */
function hasZeroByte(word: number): boolean {
  return ((word - LOW_BITS) & ~word & HIGH_BITS) !== 0;
}

function fixedLength(code: number): number {
  if (code > Code.LONG_NEGATIVE && code < Code.LONG_POSITIVE) return Math.abs(code - Code.ZERO);
  if (code === Code.NULL || code === Code.FALSE || code === Code.TRUE) return 0;
  if (code === Code.FLOAT) return 4;
  if (code === Code.DOUBLE) return 8;
  if (code === Code.NUMERIC) return 10;
  if (code === Code.VERSIONSTAMP) return Code.VERSIONSTAMP_BYTES;
  throw corrupt(`a tuple holds the unknown type code ${code}`);
}

/** Turns the writer's last element, which begins at `start`, from ascending to descending or back. */
export function reverseLast(writer: ByteWriter, start: number): void {
  const code = writer.bytes[start]!;
  const mirrored = Code.MIRROR - code;
  if (code === Code.STRING || code === Code.BYTES) writer.byte(Code.TERMINATOR);
  else if (mirrored === Code.STRING || mirrored === Code.BYTES) writer.end--;
  writer.bytes[start] = mirrored;
  Code.invert(writer, start + 1, writer.end);
}

/** Moves the reader's next element to `writer`, in the opposite direction. */
export function copyReversed(reader: ByteReader, writer: ByteWriter): void {
  const from = reader.start;
  const to = writer.end;
  skipElement(reader);
  reverseLast(writer.span(reader, from, reader.start), to);
}
