import type { ByteWriter, CoppiceError, ErrorCode, Span } from "@coppice/base";
import { notice, type Request } from "../server/request.js";
import { ascii, endLine, integerOf } from "./ascii.js";
import type { Keyspace } from "./keyspace.js";

// What the classic and the meta commands of the text protocol share.

/** Parses one command line, of which `words[0]` is the name. */
export type Command = (words: readonly Span[], keys: Keyspace) => Request | Iterator<Request> | Block;

/** A command that waits for a data block. */
export type Block =
  | { readonly blockBytes: number; complete(data: Span): Request; readonly malformed: Request }
  /** The block of a refused command is thrown away. Read as commands, it would run what a value holds. */
  | { readonly blockBytes: number; readonly refusal: Request };

export const BAD_FORMAT = "CLIENT_ERROR bad command line format";
export const BAD_EXPTIME = "CLIENT_ERROR invalid exptime argument";
export const BAD_BLOCK = "CLIENT_ERROR bad data chunk";
export const TOO_LARGE = "SERVER_ERROR object too large for cache";
export const NOT_NUMERIC = "CLIENT_ERROR cannot increment or decrement non-numeric value";
export const UNKNOWN_COMMAND = say("ERROR");

const MAX_INT32 = 0x7fff_ffff;

export function blockBytesOf(word: Span): number | undefined {
  return integerOf(word, 0, MAX_INT32);
}

export function writeLine(out: ByteWriter, line: string): void {
  endLine(ascii(out, line));
}

/** A fixed reply. With `noreply` even errors are left out, as in memcached: the client reads none. */
export function say(line: string, noreply = false): Request {
  return notice((out) => noreply || writeLine(out, line));
}

const CLIENT_FAULTS: readonly ErrorCode[] = ["INVALID", "AUTH", "UNIQUE", "EXISTS", "CONFLICT", "TOO_LARGE"];

export function isClientFault({ code }: CoppiceError): boolean {
  return CLIENT_FAULTS.includes(code);
}

export function writeError(out: ByteWriter, error: CoppiceError): void {
  // A message may quote a name that the client sent, and a line break there would forge a reply.
  const message = error.message.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ");
  endLine(out.text(`${isClientFault(error) ? "CLIENT" : "SERVER"}_ERROR ${error.code}: ${message}`));
}
