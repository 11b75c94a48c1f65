import { decodeText, Slab, type Span } from "@coppice/base";
import type { Bytes } from "../kv/bytes.js";
import type { Range } from "../kv/range.js";

/** What abstract-level asks us to read and write. It builds every other encoding on these two. */
export type Format = "utf8" | "view";

/** A range as abstract-level passes it down: encoded, among other options, with -1 for no limit. */
export interface LevelRange extends Pick<Range, "gt" | "gte" | "lt" | "lte"> {
  reverse: boolean;
  limit: number;
}

const results = new Slab();

export function decode(span: Span, format: Format): Bytes {
  return format === "utf8" ? decodeText(span.bytes, span.start, span.end) : results.copy(span);
}

/** A write runs a little after its call, by when the caller may have reused the buffer. */
export function detach(input: Bytes): Bytes {
  return typeof input === "string" ? input : new Uint8Array(input);
}

/** In Level, `gte` and `lte` overrule `gt` and `lt` rather than narrowing them. */
export function rangeOf({ gt, gte, lt, lte, reverse, limit }: LevelRange): Range {
  const range: Range = { reverse };
  if (gte !== undefined) range.gte = detach(gte);
  else if (gt !== undefined) range.gt = detach(gt);
  if (lte !== undefined) range.lte = detach(lte);
  else if (lt !== undefined) range.lt = detach(lt);
  if (limit >= 0) range.limit = limit;
  return range;
}
