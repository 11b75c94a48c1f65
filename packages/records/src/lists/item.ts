import { ByteReader, type ByteWriter, readElement, type Span } from "@coppice/base";
import type { RowDecoder, RowFormat } from "../collections/row-format.js";
import { Fields } from "../keys/fields.js";
import { Keys } from "../keys/keys.js";
import { INTEGER, STRING } from "../keys/order.js";
import { type Row, readStamp, type Stamp, skipStamp, versionOf, writeStamp } from "../keys/row.js";
import type { AnyRecord, Codec, MessageType } from "../proto/index.js";
import type { ListItem } from "./types.js";

// | stamp | revisions, varint | the newest value, protobuf |
//
// A tombstone has no revisions and no value.

export const TOMBSTONE = 0;

const reader = new ByteReader();

/** Starts a stored item. Its value, if it has one, is written after this. */
export function beginItem(into: ByteWriter, stamp: Stamp, revisions: number): ByteWriter {
  return writeStamp(into.recycle(), stamp).varint(revisions);
}

export function readItem(codec: Codec, position: number, stored: Span): ListItem<AnyRecord> {
  const version = versionOf(readStamp(reader.open(stored)));
  const revisions = reader.varint();
  const value = revisions === TOMBSTONE ? undefined : codec.read(stored, reader.start, stored.end);
  return { position, value, revisions, version };
}

export function revisionsOf(stored: Span): number {
  return skipStamp(reader.open(stored)).varint();
}

/** The bytes of the newest value, valid until the next call into this file. */
export function newestOf(stored: Span): Span {
  revisionsOf(stored);
  return reader;
}

/** A live item as fields, filters and indexes read it. */
export function rowOf(list: string, position: number, value: AnyRecord, { counter, era }: Stamp): Row {
  return { record: { list, position, value }, counter, era };
}

/** Presents live items as records, which is all that queries and indexes know of lists. */
export function itemFormat(type: MessageType): RowFormat {
  const fields = new Fields(type.descriptor, undefined, "value")
    .addVirtual("$list", STRING, (row) => row.record.list)
    .addVirtual("$position", INTEGER, (row) => row.record.position)
    .addVersion();
  const decoder =
    (read: Codec["read"]): RowDecoder =>
    (key, stored) => {
      const stamp = readStamp(reader.open(stored));
      if (reader.varint() === TOMBSTONE) return undefined;
      const value = read(stored, reader.start, stored.end);
      const list = readElement(reader.open(key)) as string;
      return rowOf(list, readElement(reader) as number, value, stamp);
    };
  return {
    type,
    fields,
    key: new Keys(fields, ["$list", "$position"]),
    hasTombstones: true,
    decode: decoder(type.codec.read),
    decoding: (names) => decoder(type.codec.reading(names)),
  };
}
