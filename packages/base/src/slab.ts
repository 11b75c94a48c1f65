import { copyBytes, EMPTY, Span } from "./span.js";

const SLAB_BYTES = 32 * 1024;
/** Longer pieces get a buffer of their own, so that little of a slab is left unused. */
const MAX_PIECE_BYTES = SLAB_BYTES / 4;
const ALIGNMENT = 8;

/**
 * Hands out pieces of a shared buffer, each once, because a new `ArrayBuffer` costs more than a lookup.
 * The garbage collector frees a slab when its last piece is dropped.
 */
export class Slab {
  private memory = EMPTY;
  private buffer = EMPTY.bytes.buffer;
  private usedBytes = 0;

  /** `length` bytes that nothing else will write to. */
  take(length: number): Span {
    if (length > MAX_PIECE_BYTES) return Span.of(new Uint8Array(length));
    const start = this.claim(length);
    return new Span(this.memory.bytes, this.memory.view, start, start + length);
  }

  copy(source: Span): Uint8Array {
    const length = source.end - source.start;
    if (length > MAX_PIECE_BYTES) return source.copy();
    const start = this.claim(length);
    copyBytes(source, source.start, this.memory, start, length);
    return new Uint8Array(this.buffer, start, length);
  }

  private claim(length: number): number {
    // A slab that its user transferred to another thread has length 0, and is replaced too.
    if (this.usedBytes + length >= this.memory.bytes.length) {
      this.memory = Span.of(new Uint8Array(SLAB_BYTES));
      this.buffer = this.memory.bytes.buffer;
      this.usedBytes = 0;
    }
    const start = this.usedBytes;
    this.usedBytes = (start + length + ALIGNMENT - 1) & -ALIGNMENT;
    return start;
  }
}

/** For our own use. Whoever holds a piece can reach its whole slab, so users' results come from others. */
const internal = new Slab();

/** `length` zeros, without the cost of a buffer of their own. */
export function allocate(length: number): Span {
  return internal.take(length);
}

/** A copy of a borrowed span, followed by `zeroCount` zeros. */
export function keep(span: Span, zeroCount = 0): Span {
  const copy = internal.take(span.length + zeroCount);
  copyBytes(span, span.start, copy, copy.start, span.length);
  return copy;
}
