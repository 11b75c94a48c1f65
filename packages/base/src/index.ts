export { checkInteger, checkOptions, isBytes } from "./arguments.js";
export { decodeBase64, encodeBase64, encodeBase64Url } from "./base64.js";
export { BoundedCache } from "./bounded-cache.js";
export { ByteReader } from "./byte-reader.js";
export { ByteWriter } from "./byte-writer.js";
export {
  assert,
  CoppiceError,
  corrupt,
  type ErrorCode,
  type ErrorDetails,
  invalid,
  quoted,
  tooLarge,
} from "./errors.js";
export { decodeHex, encodeHex } from "./hex.js";
export { type Runtime, randomInteger, systemRuntime } from "./runtime.js";
export { Scheduler } from "./scheduler.js";
export { allocate, keep, Slab } from "./slab.js";
export { compareSpans, copyBytes, EMPTY, hashSpan, Span, sharedLength, startsWith, viewOf } from "./span.js";
export { decodeText, encodeText } from "./text.js";
export * from "./tuple/index.js";
