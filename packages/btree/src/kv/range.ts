import { checkInteger, checkOptions, compareSpans, EMPTY, invalid, keep, Span } from "@coppice/base";
import type { Reader } from "../engine.js";
import { MAX_KEY_BYTES } from "../limits.js";
import { type Bytes, keySpan } from "./bytes.js";

/** Selects keys. Every part narrows the selection, so `{}` is all of them. */
export interface Range {
  prefix?: Bytes;
  gt?: Bytes;
  gte?: Bytes;
  lt?: Bytes;
  lte?: Bytes;
  /** From the highest key down. `offset` and `limit` then count from that end. */
  reverse?: boolean;
  /** How many keys to skip, in O(log n). */
  offset?: number;
  limit?: number;
}

/** A checked range: the keys from `start` and below `end`. */
export interface Bounds {
  start: Span;
  end: Span;
  reverse: boolean;
  offset: number;
  limit: number;
}

const PARTS = ["prefix", "gt", "gte", "lt", "lte", "reverse", "offset", "limit"] as const;
/** Above every key, since it is longer than any. */
export const PAST_ALL_KEYS = Span.of(new Uint8Array(MAX_KEY_BYTES + 1).fill(0xff));

export function boundsOf(range: Range = {}): Bounds {
  checkOptions(range, "a range", PARTS);
  const { prefix, gt, gte, lt, lte, reverse = false, offset = 0, limit = Number.POSITIVE_INFINITY } = range;
  if (typeof reverse !== "boolean") throw invalid("reverse must be true or false");
  checkInteger(offset, "offset");
  if (limit !== Number.POSITIVE_INFINITY) checkInteger(limit, "limit");

  let start = gte === undefined ? EMPTY : bound(gte, "gte", 0);
  let end = lt === undefined ? PAST_ALL_KEYS : bound(lt, "lt", 0);
  if (gt !== undefined) start = higher(start, bound(gt, "gt", 1));
  if (lte !== undefined) end = lower(end, bound(lte, "lte", 1));
  if (prefix !== undefined) {
    start = higher(start, bound(prefix, "prefix", 0));
    end = lower(end, pastPrefix(bound(prefix, "prefix", 0)));
  }
  return { start, end, reverse, offset, limit };
}

export function hasUndefinedPart(range: Range): boolean {
  return PARTS.some((part) => part in range && range[part] === undefined);
}

/** The ranks of the selected keys: from `first`, and below `end`. */
export function ranksOf(
  reader: Reader,
  { start, end, reverse, offset, limit }: Bounds,
): { first: number; end: number } {
  const low = reader.rank(start);
  const high = reader.rank(end);
  const count = Math.max(0, Math.min(limit, high - low - offset));
  const first = reverse ? high - offset - count : low + offset;
  return { first, end: first + count };
}

/** A copy of `key` with `zeroCount` zeros after it. One zero makes the very next key. */
function bound(key: Bytes, name: string, zeroCount: number): Span {
  return keep(keySpan(key, name), zeroCount);
}

/** Turns `prefix` into the lowest key above all that start with it. */
function pastPrefix(prefix: Span): Span {
  while (prefix.length > 0 && prefix.bytes[prefix.end - 1] === 0xff) prefix.end--;
  if (prefix.length === 0) return PAST_ALL_KEYS;
  prefix.bytes[prefix.end - 1]!++;
  return prefix;
}

function higher(a: Span, b: Span): Span {
  return compareSpans(a, b) > 0 ? a : b;
}

function lower(a: Span, b: Span): Span {
  return compareSpans(a, b) < 0 ? a : b;
}
