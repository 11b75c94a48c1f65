import { type ByteWriter, type CoppiceError, EMPTY, type Span } from "@coppice/base";
import { spanOf } from "./ascii.js";
import { isClientFault } from "./command.js";

// A packet of memcached's binary protocol. Numbers are big-endian.
//
// 0       1        2            4               5      6        8             12       16    24
// | magic | opcode | key length | extras length | zero | status | body length | opaque | CAS | extras key value
export const HEADER_BYTES = 24;
const OPCODE_OFFSET = 1;
const KEY_LENGTH_OFFSET = 2;
const EXTRAS_LENGTH_OFFSET = 4;
const STATUS_OFFSET = 6;
const BODY_LENGTH_OFFSET = 8;
const OPAQUE_OFFSET = 12;
const CAS_OFFSET = 16;

export const REQUEST_MAGIC = 0x80;
const RESPONSE_MAGIC = 0x81;
const FLAGS_BYTES = 4;

/** A status other than success, with the text that memcached sends beside it. */
export interface Refusal {
  readonly status: number;
  readonly text: Span;
}

function refusal(status: number, text: string): Refusal {
  return { status, text: spanOf(text) };
}

export const REFUSALS = {
  notFound: refusal(0x01, "Not found"),
  exists: refusal(0x02, "Data exists for key."),
  tooLarge: refusal(0x03, "Too large."),
  invalid: refusal(0x04, "Invalid arguments"),
  notStored: refusal(0x05, "Not stored."),
  notNumeric: refusal(0x06, "Non-numeric server-side value for incr or decr"),
  auth: refusal(0x20, "Auth failure."),
  unknown: refusal(0x81, "Unknown command"),
  internal: refusal(0x84, "Internal error"),
};

/** One request. Its header is read first, so that its sizes can be checked before its body is awaited. */
export class Packet {
  readonly opcode: number;
  readonly keyBytes: number;
  readonly extrasBytes: number;
  readonly bodyBytes: number;
  private readonly opaque: number;
  extras: Span = EMPTY;
  key: Span = EMPTY;
  value: Span = EMPTY;

  constructor(private readonly header: Span) {
    const { view, start } = header;
    this.opcode = view.getUint8(start + OPCODE_OFFSET);
    this.keyBytes = view.getUint16(start + KEY_LENGTH_OFFSET);
    this.extrasBytes = view.getUint8(start + EXTRAS_LENGTH_OFFSET);
    this.bodyBytes = view.getUint32(start + BODY_LENGTH_OFFSET);
    this.opaque = view.getInt32(start + OPAQUE_OFFSET);
  }

  /** Negative if the lengths contradict each other. */
  get valueBytes(): number {
    return this.bodyBytes - this.keyBytes - this.extrasBytes;
  }

  get cas(): bigint {
    return this.header.view.getBigUint64(this.header.start + CAS_OFFSET);
  }

  uint32(extrasOffset: number): number {
    return this.extras.view.getUint32(this.extras.start + extrasOffset);
  }

  uint64(extrasOffset: number): bigint {
    return this.extras.view.getBigUint64(this.extras.start + extrasOffset);
  }

  succeed(out: ByteWriter, cas = 0n, key = EMPTY, value = EMPTY, flags?: number): void {
    this.respond(out, 0, cas, key, value, flags);
  }

  refuse(out: ByteWriter, { status, text }: Refusal, key?: Span): void {
    this.respond(out, status, 0n, key ?? EMPTY, key === undefined ? text : EMPTY, undefined);
  }

  readonly fail = (out: ByteWriter, error: CoppiceError): void => {
    const { auth, tooLarge, invalid, internal } = REFUSALS;
    const general = isClientFault(error) ? invalid : internal;
    const { status } = error.code === "AUTH" ? auth : error.code === "TOO_LARGE" ? tooLarge : general;
    this.refuse(out, refusal(status, `${error.code}: ${error.message}`));
  };

  private respond(
    out: ByteWriter,
    status: number,
    cas: bigint,
    key: Span,
    value: Span,
    flags?: number,
  ): void {
    const extrasBytes = flags === undefined ? 0 : FLAGS_BYTES;
    out.reserve(HEADER_BYTES + FLAGS_BYTES);
    const { view, end } = out;
    view.setUint8(end, RESPONSE_MAGIC);
    view.setUint8(end + OPCODE_OFFSET, this.opcode);
    view.setUint16(end + KEY_LENGTH_OFFSET, key.length);
    view.setUint16(end + EXTRAS_LENGTH_OFFSET, extrasBytes, true);
    view.setUint16(end + STATUS_OFFSET, status);
    view.setUint32(end + BODY_LENGTH_OFFSET, extrasBytes + key.length + value.length);
    view.setInt32(end + OPAQUE_OFFSET, this.opaque);
    view.setBigUint64(end + CAS_OFFSET, cas);
    view.setUint32(end + HEADER_BYTES, flags ?? 0);
    out
      .reset(end + HEADER_BYTES + extrasBytes)
      .span(key)
      .span(value);
  }
}
