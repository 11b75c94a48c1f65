import type { Span } from "@coppice/base";
import { compareTokens } from "../tokens/stream.js";

const RADIX = 256;
/** Up to this many items, counting costs more than comparing. */
const FEW_ITEMS = 24;

/**
 * Sorts distinct tokens that share their first `depth` bytes, a byte at a time. A comparison sort would take
 * as long as all the rest of inverting.
 */
export function sortByText<Item extends { readonly text: Span }>(
  items: Item[],
  depth = 0,
  sorted: Item[] = [],
): Item[] {
  if (items.length <= FEW_ITEMS) {
    const first = sorted.length;
    for (const item of items) {
      let at = sorted.length;
      for (; at > first && compareTokens(sorted[at - 1]!.text, item.text) > 0; at--)
        sorted[at] = sorted[at - 1]!;
      sorted[at] = item;
    }
    return sorted;
  }
  const buckets = new Array<Item[] | undefined>(RADIX);
  for (const item of items) {
    const { bytes, start, end } = item.text;
    // No token holds a zero byte, so one that has ended has this bucket to itself.
    const byte = start + depth < end ? bytes[start + depth]! : 0;
    const bucket = buckets[byte];
    if (bucket === undefined) buckets[byte] = [item];
    else bucket.push(item);
  }
  for (const bucket of buckets) if (bucket !== undefined) sortByText(bucket, depth + 1, sorted);
  return sorted;
}
