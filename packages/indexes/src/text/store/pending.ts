import { ByteReader, ByteWriter, Span } from "@coppice/base";
import type { KeySpace, Scan, WritableSpace } from "@coppice/records";
import { sharedBytes } from "../tokens/stream.js";
import { numberedKey, PENDING, startOf } from "./layout.js";
import type { Positions } from "./positions.js";

// A value of PENDING: | length, varint | filter, 512 bits | token stream |
//
// Each token sets one bit of the filter, so that a search passes over most documents without reading them.

const FILTER_BYTES = 64;
const FILTER_SHIFT = Math.clz32(FILTER_BYTES * 8 - 1);
const NO_BITS = Span.of(new Uint8Array(FILTER_BYTES));

/** A token's bit. It samples three bytes, since a hash of them all would cost more than it saves. */
export function filterBitOf(bytes: Uint8Array, start: number, length: number): number {
  const sample =
    (length << 24) |
    (bytes[start]! << 16) |
    (bytes[start + (length >> 1)]! << 8) |
    bytes[start + length - 1]!;
  return Math.imul(sample, 0x9e3779b1) >>> FILTER_SHIFT;
}

const writer = new ByteWriter();

export function putPending(space: WritableSpace, document: number, length: number, stream: Span): void {
  const filterStart = writer.recycle().varint(length).end;
  const streamStart = writer.span(NO_BITS).end;
  const { bytes, end } = writer.span(stream);
  for (let at = streamStart; at < end; at += 1 + bytes[at]!) {
    if (bytes[at] === 0) continue;
    const bit = filterBitOf(bytes, at + 1, bytes[at]!);
    bytes[filterStart + (bit >> 3)]! |= 1 << (bit & 7);
  }
  space.put(numberedKey(PENDING, document), writer);
}

export function scanPending(space: KeySpace): Scan {
  return space.scan(startOf(PENDING), startOf(PENDING + 1));
}

/** Looks into one borrowed value of PENDING at a time. */
export class PendingReader {
  length = 0;
  readonly stream = new ByteReader();
  private filterStart = 0;

  open(value: Span): this {
    this.length = this.stream.open(value).varint();
    this.filterStart = this.stream.skip(FILTER_BYTES);
    return this;
  }

  /** Whether the document may hold a token with this `filterBitOf`. */
  mayHold(bit: number): boolean {
    return (this.stream.bytes[this.filterStart + (bit >> 3)]! & (1 << (bit & 7))) !== 0;
  }

  /** Counts the tokens that equal `term`, or start with it. Their positions go into `positions`. */
  occurrences(term: Span, isPrefix: boolean, positions?: Positions): number {
    const { bytes, end } = this.stream;
    const termBytes = term.length;
    let count = 0;
    for (let at = this.stream.start, position = 0; at < end; at += 1 + bytes[at]!, position++) {
      if (isPrefix ? bytes[at]! < termBytes : bytes[at] !== termBytes) continue;
      if (sharedBytes(bytes, at + 1, term.bytes, term.start, termBytes) < termBytes) continue;
      positions?.push(position);
      count++;
    }
    return count;
  }
}
