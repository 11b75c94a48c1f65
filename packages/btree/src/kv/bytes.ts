import { ByteWriter, invalid, isBytes, Span } from "@coppice/base";

/** A key or a value as it goes in. A string stands for its UTF-8 bytes. */
export type Bytes = Uint8Array | string;

/** Shorter arrays are copied, which is cheaper than making the `DataView` that a span needs. */
const COPIED_BYTES = 1024;

/** `input` as a span, which may be `scratch`. `name` is for the error. */
function spanOf(input: Bytes, name: string, scratch: ByteWriter): Span {
  if (typeof input === "string") {
    if (!input.isWellFormed()) throw invalid(`${name} has a lone surrogate, which UTF-8 cannot hold`);
    return scratch.recycle().text(input);
  }
  if (!isBytes(input)) throw invalid(`${name} must be a Uint8Array or a string`);
  return input.length > COPIED_BYTES ? Span.of(input) : scratch.reset().array(input);
}

const keyScratch = new ByteWriter();
const valueScratch = new ByteWriter();

/** Valid until the next call. */
export function keySpan(key: Bytes, name = "a key"): Span {
  return spanOf(key, name, keyScratch);
}

/** Valid until the next call. */
export function valueSpan(value: Bytes): Span {
  return spanOf(value, "a value", valueScratch);
}
