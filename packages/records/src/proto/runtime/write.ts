import type { ByteWriter } from "@coppice/base";
import type { ScalarType } from "../descriptor.js";
import { parseMapKey } from "./maps.js";
import { HIGH, LOW, signed, words } from "./words.js";

const MAX_VARINT_BYTES = 10;

/** Writes a varint, given as two words, into room that is already reserved. Returns the offset after it. */
function putVarint(bytes: Uint8Array, start: number, lowWord: number, highWord: number): number {
  let offset = start;
  let low = lowWord | 0;
  let high = highWord | 0;
  while (high !== 0 || (low & ~0x7f) !== 0) {
    bytes[offset++] = low | 0x80;
    low = (low >>> 7) | (high << 25);
    high >>>= 7;
  }
  bytes[offset] = low;
  return offset + 1;
}

function varint(writer: ByteWriter, low: number, high: number): void {
  writer.reserve(MAX_VARINT_BYTES);
  writer.end = putVarint(writer.bytes, writer.end, low, high);
}

function int64(writer: ByteWriter, value: bigint): void {
  signed[0] = value;
  varint(writer, words[LOW]!, words[HIGH]!);
}

function fixed32(writer: ByteWriter, value: number): void {
  const offset = claim(writer, 4);
  writer.view.setInt32(offset, value, true);
}

function fixed64(writer: ByteWriter, value: bigint): void {
  const offset = claim(writer, 8);
  writer.view.setBigInt64(offset, value, true);
}

/** Appends `length` bytes for the caller to fill, and returns the offset of the first. */
function claim(writer: ByteWriter, length: number): number {
  writer.reserve(length);
  writer.end += length;
  return writer.end - length;
}

function lengthBytes(length: number): number {
  return length < 0x80 ? 1 : Math.ceil((32 - Math.clz32(length)) / 7);
}

/** Fills the gap at `mark` with the length of what follows it, which moves up if the gap is too small. */
function putLength(writer: ByteWriter, mark: number, gapBytes: number): void {
  const start = mark + gapBytes;
  const length = writer.end - start;
  const shortfall = lengthBytes(length) - gapBytes;
  if (shortfall > 0) {
    claim(writer, shortfall);
    writer.bytes.copyWithin(start + shortfall, start, start + length);
  }
  putVarint(writer.bytes, mark, length, 0);
}

/** What generated encoders call: one function for each scalar type, on values that are already checked. */
export const write = {
  int32: (writer: ByteWriter, value: number): void => varint(writer, value, value >> 31),
  uint32: (writer: ByteWriter, value: number): void => varint(writer, value, 0),
  sint32: (writer: ByteWriter, value: number): void => varint(writer, (value << 1) ^ (value >> 31), 0),
  int64,
  uint64: int64,
  fixed32,
  sfixed32: fixed32,
  fixed64,
  sfixed64: fixed64,

  sint64(writer: ByteWriter, value: bigint): void {
    signed[0] = value;
    const low = words[LOW]!;
    const high = words[HIGH]!;
    const sign = high >> 31;
    varint(writer, (low << 1) ^ sign, ((high << 1) | (low >>> 31)) ^ sign);
  },

  float(writer: ByteWriter, value: number): void {
    const offset = claim(writer, 4);
    writer.view.setFloat32(offset, value, true);
  },

  double(writer: ByteWriter, value: number): void {
    const offset = claim(writer, 8);
    writer.view.setFloat64(offset, value, true);
  },

  bool(writer: ByteWriter, value: boolean): void {
    writer.byte(value ? 1 : 0);
  },

  string(writer: ByteWriter, value: string): void {
    // Exact for ASCII, and never too large.
    const gapBytes = lengthBytes(value.length);
    const mark = claim(writer, gapBytes);
    putLength(writer.text(value), mark, gapBytes);
  },

  bytes(writer: ByteWriter, value: Uint8Array): void {
    writer.varint(value.length).array(value);
  },

  message<T>(writer: ByteWriter, value: T, writeFields: (writer: ByteWriter, value: T) => void): void {
    const mark = write.begin(writer);
    writeFields(writer, value);
    write.finish(writer, mark);
  },

  mapKey(writer: ByteWriter, name: string, type: ScalarType): void {
    write[type](writer, parseMapKey(name, type) as never);
  },

  /** Starts a delimited value of unknown length. Pass the result to `finish`. */
  begin: (writer: ByteWriter): number => claim(writer, 1),
  finish: (writer: ByteWriter, mark: number): void => putLength(writer, mark, 1),
};
