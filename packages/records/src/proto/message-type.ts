import type { ByteWriter, Span } from "@coppice/base";
import type { Descriptor } from "./descriptor.js";
import type { FieldHistory } from "./history.js";

/** A record whose type is known only at run time. */
// biome-ignore lint/suspicious/noExplicitAny: `parseProto` types are checked at run time alone.
export type AnyRecord = { readonly [field: string]: any };

/** A `google.protobuf.Timestamp`, as records hold it. */
export interface Timestamp {
  readonly seconds: bigint;
  readonly nanos: number;
}

/** A protobuf message type. Records come out as `Out` and go in as `In`. */
export interface MessageType<Out = AnyRecord, In = AnyRecord> {
  /** The full name. */
  readonly name: string;
  readonly descriptor: Descriptor;
  /** Standard protobuf bytes. A wrong record is `INVALID`. */
  encode(record: In): Uint8Array;
  decode(bytes: Uint8Array): Out;
  /** A plain object in protobuf's JSON mapping, with defaults left out. */
  toJson(record: In): Record<string, unknown>;
  /** Reads protobuf's JSON mapping. With `partial`, gives only the fields present, for a patch. */
  fromJson(json: unknown, options?: { partial?: false }): Out;
  fromJson(json: unknown, options: { partial: true }): Partial<Out>;
  /** The steps behind `encode` and `decode`, for the database's own use. */
  readonly codec: Codec<Out, In>;
}

export interface Codec<Out = AnyRecord, In = AnyRecord> {
  /** Validates `input` and returns the record that storing and reading it would give. Throws `INVALID`. */
  normalize(input: In): Out;
  /** Appends a record that came from `normalize` or `read`. */
  write(writer: ByteWriter, record: Out): void;
  /** Decodes the bytes `start` to `end` of the buffer behind `source`, and keeps no reference to it. */
  read(source: Span, start: number, end: number): Out;
  /** A `read` that decodes at least the named top-level fields, and steps over the others. */
  reading(fields: readonly string[]): (source: Span, start: number, end: number) => Out;
  /**
   * Appends the stored record `start` to `end` with `patch` applied, by the rules of `update`. Stored
   * fields that this type does not know are kept, unless `history` has them in a `oneof` with a field
   * that is set. Throws `INVALID`.
   */
  patch(
    writer: ByteWriter,
    source: Span,
    start: number,
    end: number,
    patch: unknown,
    history?: FieldHistory,
  ): void;
}
