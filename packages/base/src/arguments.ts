import { invalid } from "./errors.js";

/** Returns `value` if it is a safe integer of at least `min`. */
export function checkInteger(value: unknown, name: string, min = 0): number {
  if (Number.isSafeInteger(value) && (value as number) >= min) return value as number;
  throw invalid(`${name} must be an integer of at least ${min}`);
}

/** Refuses anything but an object of `known` properties, so that a misspelling is never ignored. */
export function checkOptions(options: unknown, name: string, known: readonly string[]): void {
  // A set, or a promise that nobody awaited, has no properties, and would pass for no options at all.
  if (Object.prototype.toString.call(options) !== "[object Object]") {
    throw invalid(`${name} must be an object of options`);
  }
  for (const option in options as object) {
    if (!known.includes(option)) {
      throw invalid(`${name} has no option ${JSON.stringify(option)}; use ${known.join(", ")}`);
    }
  }
}

/** By its tag and not `instanceof`, which fails for arrays from another realm, such as a test runner's. */
export function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === "Uint8Array";
}
