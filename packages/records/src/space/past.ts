import { ByteWriter, PAST_TUPLES, type Span } from "@coppice/base";

const bound = new ByteWriter();

/** The first key past all that extend the tuple `prefix`. It is valid until the next call. */
export function past(prefix: Span): Span {
  return bound.recycle().span(prefix).byte(PAST_TUPLES);
}
