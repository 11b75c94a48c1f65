import { ByteWriter, compareSpans, EMPTY, keep, PAST_TUPLES, Span } from "@coppice/base";
import { writeValue } from "../../keys/field.js";
import { type Column, MAX_KEY_BYTES, type Values } from "../../keys/keys.js";
import type { Cut } from "../filter/value-set.js";
import type { Match } from "./match.js";

/** The keys from `start` up to, but not including, `end`. */
export interface Range {
  readonly start: Span;
  readonly end: Span;
  /** The values that the leading columns have throughout. */
  readonly prefix: Values;
}

const EVERYTHING: readonly Range[] = [{ start: EMPTY, end: Span.of(Uint8Array.of(PAST_TUPLES)), prefix: [] }];

const scratch = new ByteWriter();

/** The disjoint ranges within the bounds of `match`, in key order. */
export function rangesOf({ route: { columns }, bounds }: Match): readonly Range[] {
  if (bounds.length === 0) return EVERYTHING;
  const ranges: Range[] = [];
  const extend = (prefix: Values): void => {
    const { values } = bounds[prefix.length]!;
    const { cuts, isDiscrete } = values;
    for (let i = 0; i < cuts.length; i += 2) {
      if (!isDiscrete) ranges.push(rangeBetween(columns, prefix, cuts[i]!, cuts[i + 1]));
      else if (isTooLong(cuts[i]!.value)) continue;
      else if (prefix.length + 1 < bounds.length) extend([...prefix, cuts[i]!.value]);
      else ranges.push(rangeAround(columns, [...prefix, cuts[i]!.value]));
    }
  };
  extend([]);
  return ranges.length === 1 ? ranges : ranges.sort((a, b) => compareSpans(a.start, b.start));
}

/** The key just below all entries that begin with `values` or, if `past`, just above them. */
export function keyAt(columns: readonly Column[], values: Values, past: boolean): Span {
  scratch.recycle();
  for (let i = 0; i < values.length; i++)
    writeValue(scratch, columns[i]!.order, values[i], columns[i]!.descending);
  return keep(past ? scratch.byte(PAST_TUPLES) : scratch);
}

/** The part of `range` that a walk in the given direction meets beyond `key`, if there is any. */
export function rangeBeyond(range: Range, key: Span, reverse: boolean): Range | undefined {
  const start = !reverse && compareSpans(key, range.start) > 0 ? key : range.start;
  const end = reverse && compareSpans(key, range.end) < 0 ? key : range.end;
  return compareSpans(start, end) < 0 ? { start, end, prefix: range.prefix } : undefined;
}

/** Whether `key` lies in one of `ranges`. */
export function isInRanges(ranges: readonly Range[], key: Span): boolean {
  let low = 0;
  let high = ranges.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareSpans(ranges[middle]!.end, key) <= 0) low = middle + 1;
    else high = middle;
  }
  return low < ranges.length && compareSpans(ranges[low]!.start, key) <= 0;
}

/** No entry holds such a value, and a long `in` on the next column would copy it into every range. */
function isTooLong(value: unknown): boolean {
  return (typeof value === "string" || value instanceof Uint8Array) && value.length > MAX_KEY_BYTES;
}

function rangeAround(columns: readonly Column[], prefix: Values): Range {
  const end = keyAt(columns, prefix, true);
  return { start: new Span(end.bytes, end.view, end.start, end.end - 1), end, prefix };
}

function rangeBetween(columns: readonly Column[], prefix: Values, low: Cut, high: Cut | undefined): Range {
  const { descending } = columns[prefix.length]!;
  const keyOf = (cut: Cut) => keyAt(columns, [...prefix, cut.value], cut.after !== descending);
  const lowKey = keyOf(low);
  const highKey = high === undefined ? keyAt(columns, prefix, !descending) : keyOf(high);
  return descending ? { start: highKey, end: lowKey, prefix } : { start: lowKey, end: highKey, prefix };
}
