/** Above this length a native copy beats a loop, in spite of the view that it allocates. */
const LOOP_COPY_BYTES = 240;

/**
 * The bytes `start` to `end` of a larger buffer. Layers hand spans to each other, and reuse them,
 * because making a typed-array view costs more than most lookups.
 */
export class Span {
  constructor(
    public bytes: Uint8Array,
    /** Over the same memory as `bytes`, with the same offsets. */
    public view: DataView,
    public start: number,
    public end: number,
  ) {}

  /** A span over all of `bytes`, without copying. */
  static of(bytes: Uint8Array): Span {
    return new Span(bytes, viewOf(bytes), 0, bytes.length);
  }

  get length(): number {
    return this.end - this.start;
  }

  /** Aims this span at `start` to `end` of the buffer behind `source`. */
  point(source: Span, start: number, end: number): this {
    // A scan stays in one buffer, and storing a reference costs a write barrier.
    if (this.bytes !== source.bytes) {
      this.bytes = source.bytes;
      this.view = source.view;
    }
    this.start = start;
    this.end = end;
    return this;
  }

  /** A view of this span, or of the part of its buffer from `start` to `end`. It shares the memory. */
  subarray(start = this.start, end = this.end): Uint8Array {
    // Half the cost of `bytes.subarray`, which must first look up the class to construct.
    return new Uint8Array(this.view.buffer, this.view.byteOffset + start, end - start);
  }

  /** A copy that owns its buffer. */
  copy(): Uint8Array {
    return new Uint8Array(this.subarray());
  }
}

export const EMPTY: Span = Span.of(new Uint8Array(0));

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Copies `length` bytes between buffers. The offsets count from each buffer's start. */
export function copyBytes(from: Span, fromOffset: number, to: Span, toOffset: number, length: number): void {
  if (length > LOOP_COPY_BYTES) {
    to.bytes.set(from.subarray(fromOffset, fromOffset + length), toOffset);
    return;
  }
  const source = from.view;
  const target = to.view;
  let i = 0;
  // Doubles move eight bytes at a time. Only a NaN might not keep its bits.
  for (; i + 16 <= length; i += 16) {
    const low = source.getFloat64(fromOffset + i, true);
    const high = source.getFloat64(fromOffset + i + 8, true);
    if (Number.isNaN(low) || Number.isNaN(high)) break;
    target.setFloat64(toOffset + i, low, true);
    target.setFloat64(toOffset + i + 8, high, true);
  }
  for (; i + 4 <= length; i += 4) target.setInt32(toOffset + i, source.getInt32(fromOffset + i, true), true);
  for (; i < length; i++) target.setUint8(toOffset + i, source.getUint8(fromOffset + i));
}

/** How many leading bytes two spans share. */
export function sharedLength(a: Span, b: Span): number {
  const length = Math.min(a.end - a.start, b.end - b.start);
  let i = 0;
  while (i + 4 <= length && a.view.getInt32(a.start + i, true) === b.view.getInt32(b.start + i, true)) i += 4;
  while (i < length && a.bytes[a.start + i] === b.bytes[b.start + i]) i++;
  return i;
}

/** Byte order: negative, zero or positive. */
export function compareSpans(a: Span, b: Span): number {
  const shared = sharedLength(a, b);
  if (shared === a.length || shared === b.length) return a.length - b.length;
  return a.bytes[a.start + shared]! - b.bytes[b.start + shared]!;
}

export function startsWith(span: Span, prefix: Span): boolean {
  return sharedLength(span, prefix) === prefix.length;
}

/** A fast 32-bit hash for tables that verify their hits. Not a checksum. */
export function hashSpan({ bytes, view, start, end }: Span): number {
  let hash = end - start;
  let i = start;
  for (; i + 4 <= end; i += 4) hash = mix(hash ^ view.getInt32(i, true));
  let tail = 0;
  for (; i < end; i++) tail = (tail << 8) | bytes[i]!;
  return mix(mix(hash ^ tail));
}

function mix(word: number): number {
  const product = Math.imul(word, 0x9e3779b1);
  return product ^ (product >>> 15);
}
