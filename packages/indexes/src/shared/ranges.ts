import { ByteReader, PAST_TUPLES, Span, skipElement, startsWith } from "@coppice/base";
import { type KeySpace, past, type Scan } from "@coppice/records";

const reader = new ByteReader();

/** Whether `key` begins with the elements of the tuple `prefix`. */
export function isUnder(key: Span, prefix: Span): boolean {
  // "a" is a byte prefix of "a\0", which goes on with the byte that no element starts with.
  return (
    startsWith(key, prefix) &&
    (key.length === prefix.length || key.bytes[key.start + prefix.length] !== PAST_TUPLES)
  );
}

/** The first key that extends the tuple `prefix`. */
export function firstUnder(space: KeySpace, prefix: Span): Span | undefined {
  const key = space.firstKey(prefix);
  return key !== undefined && isUnder(key, prefix) ? key : undefined;
}

/** Walks the keys that extend the tuple `prefix`. */
export function scanUnder(space: KeySpace, prefix: Span): Scan {
  return space.scan(prefix, past(prefix));
}

/** How many keys extend the tuple `prefix`. */
export function countUnder(space: KeySpace, prefix: Span): number {
  return space.count(prefix, past(prefix));
}

/** The first `count` elements of the tuple `key`, in the same memory. */
export function leading(key: Span, count: number): Span {
  reader.open(key);
  for (let i = 0; i < count; i++) skipElement(reader);
  return new Span(key.bytes, key.view, key.start, reader.start);
}
