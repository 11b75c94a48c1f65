import { CoppiceError, type ErrorCode, type ErrorDetails } from "@coppice/base";

/** A fault in the statement `text`, at the 0-based offset `at`. Positions in messages count from 1. */
export function faultAt(
  text: string,
  at: number,
  cause: string,
  code: ErrorCode = "INVALID",
  details?: ErrorDetails,
): CoppiceError {
  const lines = text.slice(0, at).split("\n");
  const place = text.trimEnd().includes("\n")
    ? ` (line ${lines.length}, column ${lines.at(-1)!.length + 1})`
    : "";
  return new CoppiceError(code, `SQL at position ${at + 1}${place}: ${cause}`, details);
}

/** Runs `work`, and adds the position `at` to what it refuses. */
export function locating<T>(text: string, at: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CoppiceError)) throw error;
    const { field, value } = error;
    throw faultAt(text, at, error.message, error.code, { field, value });
  }
}
