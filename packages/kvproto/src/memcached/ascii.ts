import { type ByteWriter, decodeText, encodeText, Span } from "@coppice/base";

export const SPACE = 0x20;
export const CARRIAGE_RETURN = 0x0d;
export const LINE_FEED = 0x0a;
const PLUS = 0x2b;
const MINUS = 0x2d;
const ZERO = 0x30;

export const MAX_UINT32 = 0xffff_ffff;
const MAX_UINT64 = 0xffff_ffff_ffff_ffffn;
/** More than a 64-bit number needs, with any padding that a client would give it. */
const MAX_NUMBER_BYTES = 256;

/** Appends the protocol's own words and numbers, which are ASCII. */
export function ascii(out: ByteWriter, text: string): ByteWriter {
  out.reserve(text.length);
  for (let i = 0; i < text.length; i++) out.bytes[out.end++] = text.charCodeAt(i);
  return out;
}

export function spanOf(text: string): Span {
  return Span.of(encodeText(text));
}

export function endLine(out: ByteWriter): ByteWriter {
  return out.byte(CARRIAGE_RETURN).byte(LINE_FEED);
}

/** Splits a line at its spaces, and drops its line ending. */
export function wordsOf({ bytes, view, start, end: lineEnd }: Span): Span[] {
  const end = lineEnd - (lineEnd - start > 1 && bytes[lineEnd - 2] === CARRIAGE_RETURN ? 2 : 1);
  const words: Span[] = [];
  for (let i = start; i < end; i++) {
    const wordStart = i;
    while (i < end && bytes[i] !== SPACE) i++;
    if (i > wordStart) words.push(new Span(bytes, view, wordStart, i));
  }
  return words;
}

export function spells(word: Span | undefined, text: string): boolean {
  if (word?.length !== text.length) return false;
  for (let i = 0; i < text.length; i++) if (word.bytes[word.start + i] !== text.charCodeAt(i)) return false;
  return true;
}

/** The decimal integer that `word` spells, if it is from `min` to `max`. */
export function integerOf({ bytes, start, end }: Span, min: number, max: number): number | undefined {
  const isNegative = bytes[start] === MINUS;
  const first = isNegative || bytes[start] === PLUS ? start + 1 : start;
  let magnitude = 0;
  for (let i = first; i < end; i++) {
    const digit = bytes[i]! - ZERO;
    if (digit < 0 || digit > 9) return undefined;
    magnitude = magnitude * 10 + digit;
  }
  const value = isNegative ? 0 - magnitude : magnitude;
  return first < end && value >= min && value <= max ? value : undefined;
}

/** Seconds from now, or a Unix time; see `expiryOf`. */
export function exptimeOf(word: Span): number | undefined {
  return integerOf(word, -MAX_UINT32, MAX_UINT32);
}

/** Reads as memcached does: after any white space, and up to the next. */
export function uint64Of({ bytes, start, end }: Span): bigint | undefined {
  const text = decodeText(bytes, start, Math.min(end, start + MAX_NUMBER_BYTES));
  const [, digits] = /^[ \t-\r]*(?:\+|-(?=0+\b))?(\d+)(?:[ \t-\r\0]|$)/.exec(text) ?? [];
  const value = digits === undefined ? undefined : BigInt(digits);
  return value !== undefined && value <= MAX_UINT64 ? value : undefined;
}
