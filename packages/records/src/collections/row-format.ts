import { ByteReader, type Span } from "@coppice/base";
import type { Fields } from "../keys/fields.js";
import type { Keys } from "../keys/keys.js";
import { type Row, readStamp, skipStamp } from "../keys/row.js";
import type { Codec, MessageType } from "../proto/index.js";

/** Decodes one stored entry. It gives `undefined` for a tombstone, and keeps no reference to the spans. */
export type RowDecoder = (key: Span, value: Span) => Row | undefined;

/** How a collection's entries become rows, under one message type. Every value starts with a stamp. */
export interface RowFormat {
  readonly type: MessageType;
  readonly fields: Fields;
  /** Ascending, never null, and without fan-out. */
  readonly key: Keys;
  /** Whether some entries may hold no record, so that counting entries does not count records. */
  readonly hasTombstones: boolean;
  readonly decode: RowDecoder;
  /** A `decode` whose rows hold at least these top-level fields of the message. Prepare it once. */
  decoding(fields: readonly string[]): RowDecoder;
}

const reader = new ByteReader();

// | stamp | protobuf |
export function recordFormat(type: MessageType, fields: Fields, key: Keys): RowFormat {
  const decoder =
    (read: Codec["read"]): RowDecoder =>
    (_key, value) => {
      const { counter, era } = readStamp(reader.open(value));
      return { record: read(value, reader.start, value.end), counter, era };
    };
  return {
    type,
    fields,
    key,
    hasTombstones: false,
    decode: decoder(type.codec.read),
    decoding: (names) => decoder(type.codec.reading(names)),
  };
}

/** Where the protobuf bytes of a collection's stored value begin. */
export function recordStart(value: Span): number {
  return skipStamp(reader.open(value)).start;
}
