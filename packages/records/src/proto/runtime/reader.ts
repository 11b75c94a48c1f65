import { CoppiceError, corrupt, decodeText, type Span } from "@coppice/base";
import {
  DELIMITED,
  FIXED32,
  FIXED64,
  GROUP_END,
  GROUP_START,
  MAX_DEPTH,
  VARINT,
  WIRE_TYPE_BITS,
  WIRE_TYPE_MASK,
} from "../scalars.js";
import { HIGH, LOW, signed, unsigned, words } from "./words.js";

/**
 * A generated decoder. `earlier` is a previous occurrence of the same field, which protobuf merges with
 * this one. Fields whose number is marked in `skipped` are stepped over.
 */
export type ReadMessage<T> = (reader: WireReader, earlier?: T, skipped?: Uint8Array) => T;

const MAX_VARINT_BITS = 70;
const WORD_RANGE = 2 ** 32;

/** Reads stored protobuf bytes, with one method for each scalar type. Malformed bytes are `CORRUPT`. */
export class WireReader {
  private readonly buffer: Uint8Array;
  /** The upper word of what `varint` read last. */
  private high = 0;
  private depth = 0;

  constructor(
    private readonly source: Span,
    public offset: number,
    /** The end of the innermost value that was entered. */
    private end: number,
  ) {
    this.buffer = source.bytes;
  }

  /** The next field's tag, or 0 at the end of the message. */
  tag(skipped?: Uint8Array): number {
    while (this.offset < this.end) {
      const tag = this.size();
      const number = tag >>> WIRE_TYPE_BITS;
      if (number === 0) throw this.malformed("a field has the number 0");
      if (skipped === undefined || number >= skipped.length || skipped[number] === 0) return tag;
      this.skip(tag);
    }
    return 0;
  }

  /** Steps over fields up to and including the next tag that is `wanted`, and says whether there is one. */
  find(wanted: number): boolean {
    for (let tag = this.tag(); tag !== 0; tag = this.tag()) {
      if (tag === wanted) return true;
      this.skip(tag);
    }
    return false;
  }

  /** Steps over the value that follows `tag`. */
  skip(tag: number): void {
    const wireType = tag & WIRE_TYPE_MASK;
    if (wireType === DELIMITED) this.delimited();
    else if (wireType === VARINT) this.varint();
    else if (wireType === FIXED64) this.take(8);
    else if (wireType === FIXED32) this.take(4);
    else if (wireType === GROUP_START) this.skipGroup(tag - GROUP_START + GROUP_END);
    else throw this.malformed("a field has an unknown wire type");
  }

  /** Steps over a delimited value, and returns the offset of its first byte. */
  delimited(): number {
    return this.take(this.size());
  }

  /** Narrows the reader to a delimited value. Pass the result to `leave`. */
  enter(): number {
    const outerEnd = this.end;
    const start = this.delimited();
    this.end = this.offset;
    this.offset = start;
    return outerEnd;
  }

  more(): boolean {
    return this.offset < this.end;
  }

  leave(outerEnd: number): void {
    this.end = outerEnd;
  }

  message<T>(read: ReadMessage<T>, earlier?: T): T {
    const outerEnd = this.enter();
    const message = this.nested(read, earlier);
    this.leave(outerEnd);
    return message;
  }

  /** Decodes what is left as a message one level down. At the end of a value, that gives its defaults. */
  nested<T>(read: ReadMessage<T>, earlier?: T): T {
    this.descend();
    const message = read(this, earlier);
    this.depth--;
    return message;
  }

  /** Stands in for a `required` field, which records stored before it was added do not have. */
  missing<T>(_field: string, fallback: T): T {
    return fallback;
  }

  string(): string {
    return decodeText(this.payload());
  }

  bytes(): Uint8Array {
    return new Uint8Array(this.payload());
  }

  bool(): boolean {
    return (this.varint() | this.high) !== 0;
  }

  int32(field: string): number {
    const low = this.varint();
    if (this.high !== low >> 31) throw tooWide(field);
    return low;
  }

  uint32(field: string): number {
    const low = this.varint();
    if (this.high !== 0) throw tooWide(field);
    return low >>> 0;
  }

  sint32(field: string): number {
    const zigzag = this.uint32(field);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  int64(): bigint {
    words[LOW] = this.varint();
    words[HIGH] = this.high;
    return signed[0]!;
  }

  /** An `int64` as the nearest number. */
  int53(): number {
    const low = this.varint() >>> 0;
    return this.high * WORD_RANGE + low;
  }

  uint64(): bigint {
    words[LOW] = this.varint();
    words[HIGH] = this.high;
    return unsigned[0]!;
  }

  sint64(): bigint {
    const low = this.varint();
    const sign = -(low & 1);
    words[LOW] = ((low >>> 1) | (this.high << 31)) ^ sign;
    words[HIGH] = (this.high >>> 1) ^ sign;
    return signed[0]!;
  }

  fixed32(): number {
    return this.source.view.getUint32(this.take(4), true);
  }

  sfixed32(): number {
    return this.source.view.getInt32(this.take(4), true);
  }

  fixed64(): bigint {
    return this.source.view.getBigUint64(this.take(8), true);
  }

  sfixed64(): bigint {
    return this.source.view.getBigInt64(this.take(8), true);
  }

  float(): number {
    return this.source.view.getFloat32(this.take(4), true);
  }

  double(): number {
    return this.source.view.getFloat64(this.take(8), true);
  }

  /** Steps over a delimited value, and gives a view of it. */
  protected payload(): Uint8Array {
    const start = this.delimited();
    return this.source.subarray(start, this.offset);
  }

  protected malformed(what: string): CoppiceError {
    return corrupt(`a stored record is malformed: ${what}`);
  }

  /** Steps over `length` bytes and returns the offset of the first. */
  private take(length: number): number {
    const start = this.offset;
    if (length > this.end - start) throw this.malformed("a value is cut short");
    this.offset = start + length;
    return start;
  }

  /** A tag or a length. Most take one byte, and this much is small enough to be inlined everywhere. */
  private size(): number {
    const first = this.buffer[this.offset]!;
    if (first >= 0x80 || this.offset >= this.end) return this.longSize();
    this.offset++;
    return first;
  }

  private longSize(): number {
    const low = this.varint();
    if (this.high !== 0) throw this.malformed("a tag or a length is too large");
    return low >>> 0;
  }

  /** Returns the lower word, and leaves the upper one in `high`. */
  private varint(): number {
    let low = 0;
    let high = 0;
    const { buffer, end } = this;
    let at = this.offset;
    for (let shift = 0; shift < MAX_VARINT_BITS && at < end; shift += 7) {
      const byte = buffer[at++]!;
      const bits = byte & 0x7f;
      if (shift < 32) low |= bits << shift;
      if (shift >= 28) high |= shift < 32 ? bits >> (32 - shift) : bits << (shift - 32);
      if (byte < 0x80) {
        this.high = high;
        this.offset = at;
        return low;
      }
    }
    throw this.malformed("a number is cut short or too long");
  }

  private skipGroup(endTag: number): void {
    this.descend();
    for (let tag = this.tag(); tag !== endTag; tag = this.tag()) {
      if (tag === 0) throw this.malformed("a group has no end");
      this.skip(tag);
    }
    this.depth--;
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH) throw this.malformed(`messages nest more than ${MAX_DEPTH} deep`);
  }
}

function tooWide(field: string): CoppiceError {
  const message = `field "${field}" holds a value too wide for its type; declare it with 64 bits again`;
  return new CoppiceError("SCHEMA", message, { field });
}
