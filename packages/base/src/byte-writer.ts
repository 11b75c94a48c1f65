import { copyBytes, Span, viewOf } from "./span.js";
import { encodeTextInto } from "./text.js";

const KEPT_BYTES = 1 << 20;
const MAX_UTF8_BYTES_PER_UNIT = 3;

/** A reusable buffer that grows as it is written. It is also the span of what it holds. */
export class ByteWriter extends Span {
  constructor(capacityBytes = 64) {
    const bytes = new Uint8Array(capacityBytes);
    super(bytes, viewOf(bytes), 0, 0);
  }

  /** Drops everything past the first `length` bytes. */
  reset(length = 0): this {
    this.end = length;
    return this;
  }

  /** Empties a long-lived writer, and lets go of the room that one huge value made it take. */
  recycle(): this {
    this.end = 0;
    if (this.bytes.length > KEPT_BYTES) this.replace(KEPT_BYTES);
    return this;
  }

  /** Makes room for `length` more bytes. `bytes` and `view` may be replaced. */
  reserve(length: number): void {
    if (this.end + length > this.bytes.length)
      this.replace(Math.max(this.end + length, 2 * this.bytes.length));
  }

  byte(value: number): this {
    this.reserve(1);
    this.bytes[this.end++] = value;
    return this;
  }

  /** A non-negative safe integer, seven bits a byte, as in protobuf. */
  varint(value: number): this {
    this.reserve(8);
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80)) this.bytes[this.end++] = (rest & 0x7f) | 0x80;
    this.bytes[this.end++] = rest;
    return this;
  }

  /** Appends `source`, or the part of its buffer from `start` to `end`. */
  span(source: Span, start = source.start, end = source.end): this {
    this.reserve(end - start);
    copyBytes(source, start, this, this.end, end - start);
    this.end += end - start;
    return this;
  }

  array(source: Uint8Array): this {
    this.reserve(source.length);
    this.bytes.set(source, this.end);
    this.end += source.length;
    return this;
  }

  /** Appends UTF-8, with no length or terminator. */
  text(text: string): this {
    const roomBytes = text.length * MAX_UTF8_BYTES_PER_UNIT;
    this.reserve(roomBytes);
    this.end += encodeTextInto(text, this.subarray(this.end, this.end + roomBytes));
    return this;
  }

  private replace(capacityBytes: number): void {
    const bytes = new Uint8Array(capacityBytes);
    bytes.set(this.bytes.subarray(0, this.end));
    this.bytes = bytes;
    this.view = viewOf(bytes);
  }
}
