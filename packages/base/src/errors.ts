/** The stable codes of {@link CoppiceError}. `docs/errors.md` says what to do about each. */
export type ErrorCode =
  | "INVALID"
  | "EXISTS"
  | "NOT_FOUND"
  | "UNIQUE"
  | "CONFLICT"
  | "TOO_LARGE"
  | "SCHEMA"
  | "INDEX_BUILDING"
  | "BAD_TOKEN"
  | "RESYNC"
  | "MISUSE"
  | "CLOSED"
  | "LOCKED"
  | "CORRUPT"
  | "IO"
  | "OUTCOME_UNKNOWN"
  | "AUTH"
  | "TIMEOUT"
  | "UNAVAILABLE";

/** What an error is about. Users' values go here and never in the message, which ends up in logs. */
export interface ErrorDetails {
  tenant?: string | readonly string[];
  collection?: string;
  index?: string;
  field?: string;
  key?: unknown;
  value?: unknown;
  currentVersion?: string;
  cause?: unknown;
}

/** Every error that Coppice raises. Branch on `code`; the message names the cause and the way out. */
export class CoppiceError extends Error {
  override readonly name = "CoppiceError";
  readonly code: ErrorCode;
  declare tenant?: string | readonly string[];
  declare collection?: string;
  declare index?: string;
  declare field?: string;
  declare key?: unknown;
  declare value?: unknown;
  declare currentVersion?: string;

  constructor(code: ErrorCode, message: string, { cause, ...details }: ErrorDetails = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    Object.assign(this, details);
  }
}

/** Bad input from the caller. */
export function invalid(message: string, details?: ErrorDetails): CoppiceError {
  return new CoppiceError("INVALID", message, details);
}

/** Stored bytes that are not what was written. */
export function corrupt(what: string, details?: ErrorDetails): CoppiceError {
  return new CoppiceError("CORRUPT", `${what}; restore from a backup`, details);
}

/** Input past a stated size limit. */
export function tooLarge(
  what: string,
  bytes: number,
  maxBytes: number,
  details?: ErrorDetails,
): CoppiceError {
  return new CoppiceError("TOO_LARGE", `${what} takes ${bytes} bytes; the limit is ${maxBytes}`, details);
}

const MAX_QUOTED_UNITS = 200;

/** A caller's name for something, fit for a message: cut short, and with its control characters escaped. */
export function quoted(name: string): string {
  return JSON.stringify(name.slice(0, MAX_QUOTED_UNITS));
}

/** Guards against our own bugs. Bad input gets a coded error instead. */
export function assert(condition: unknown, broken: string): asserts condition {
  if (!condition) throw new Error(`Coppice has a bug: ${broken}`);
}
