import type { ByteReader, ByteWriter } from "@coppice/base";
import type { AnyRecord } from "../proto/index.js";

/**
 * When something was saved. `counter` is the tenant's count of writes. `era` is a random number that
 * changes after each open or import, so that a restored backup never issues a version twice.
 */
export interface Stamp {
  readonly counter: number;
  readonly era: number;
}

/** A record with the stamp of its last save: what fields, filters and indexes read. */
export interface Row extends Stamp {
  readonly record: AnyRecord;
}

/** Wraps a record that has no version, such as an element of a repeated field. */
export function unstamped(record: AnyRecord): Row {
  return { record, counter: 0, era: 0 };
}

// 0          6
// | era, u48 | counter, varint |
const ERA_BYTES = 6;
export const ERA_RANGE = 2 ** (8 * ERA_BYTES);
const LOW_WORD = 2 ** 32;

export function writeStamp(writer: ByteWriter, { counter, era }: Stamp): ByteWriter {
  writer.reserve(ERA_BYTES);
  writer.view.setUint16(writer.end, era / LOW_WORD);
  writer.view.setUint32(writer.end + 2, era);
  writer.end += ERA_BYTES;
  return writer.varint(counter);
}

export function readStamp(reader: ByteReader): Stamp {
  const offset = reader.skip(ERA_BYTES);
  const era = reader.view.getUint16(offset) * LOW_WORD + reader.view.getUint32(offset + 2);
  return { counter: reader.varint(), era };
}

export function skipStamp(reader: ByteReader): ByteReader {
  reader.skip(ERA_BYTES);
  reader.varint();
  return reader;
}

const HEX_12_BITS = Array.from({ length: 0x1000 }, (_, i) => i.toString(16).padStart(3, "0"));
const VERSION = /^[0-9a-f]{24}$/;

/** Every save formats a version, and `toString(16)` would cost more than the tree does. */
function hex24(value: number): string {
  return HEX_12_BITS[(value >> 12) & 0xfff]! + HEX_12_BITS[value & 0xfff];
}

/** Versions that are formatted together nearly always differ in their counter's last three digits alone. */
const recent = { high: -1, era: -1, highDigits: "", eraDigits: "" };

/** The version that users see: 24 hex digits that sort by counter. */
export function versionOf({ counter, era }: Stamp): string {
  const high = Math.floor(counter / 2 ** 12);
  if (high !== recent.high) {
    recent.high = high;
    recent.highDigits = hex24(high / 2 ** 12) + HEX_12_BITS[high & 0xfff];
  }
  if (era !== recent.era) {
    recent.era = era;
    recent.eraDigits = hex24(era / 2 ** 24) + hex24(era);
  }
  // From the right: V8 links strings of 13 characters or more, and copies shorter ones.
  return recent.highDigits + (HEX_12_BITS[counter & 0xfff] + recent.eraDigits);
}

export function isVersion(value: unknown): value is string {
  return typeof value === "string" && VERSION.test(value);
}
