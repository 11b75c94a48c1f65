import type { ByteWriter } from "@coppice/base";
import { check } from "./check.js";
import { createType } from "./create-type.js";
import { enumeration } from "./enumeration.js";
import { setEntry } from "./maps.js";
import type { WireReader } from "./reader.js";
import { write } from "./write.js";

/** What the modules that `coppice gen` writes run on. Applications have no use for it. */
export const protoRuntime = {
  // Named, or its declaration would be spelled out through the public entry, in a cycle.
  check: check as typeof check,
  write,
  createType,
  enumeration,
  setEntry,
  // Generated code names no global, because a message may be called `Object` or `Uint8Array`.
  entries: Object.entries as <T>(map: { readonly [key: string]: T }) => [string, T][],
  is: Object.is,
  noBytes: (): Uint8Array => new Uint8Array(0),
  own: (input: object, name: string): unknown =>
    Object.hasOwn(input, name) ? Reflect.get(input, name) : undefined,
};

/** The types that generated modules refer to. */
export interface ProtoRuntimeTypes {
  reader: WireReader;
  writer: ByteWriter;
  bytes: Uint8Array;
  date: Date;
}
