import { decodeText, EMPTY, encodeText } from "@coppice/base";
import type { Reader, Writer } from "@coppice/btree";
import type { FieldHistory } from "../proto/history.js";
import type { Descriptor } from "../proto/index.js";
import { FIRST_SCHEMA_SPACE, SCHEMA_SPACE, sideSpaceOf } from "../space/layout.js";
import { encodeNumber, readNumber } from "../space/numbers.js";
import { systemSpace, writableSystemSpace } from "../space/system.js";
import type { Table } from "./table.js";

/** The schema as the database keeps it: enough to read every record without the application's code. */
export interface StoredSchema {
  /** Rises with each change. */
  readonly version: number;
  /** The lowest space id that has never been used. */
  readonly nextId: number;
  readonly tables: readonly StoredTable[];
  /** Spaces that tenants still have to give up, with the version that dropped them. */
  readonly dropped: readonly { readonly id: number; readonly version: number }[];
}

/** A message and its key, by the names of one day. */
export interface Shape {
  readonly descriptor: Descriptor;
  readonly key?: unknown;
}

export interface StoredTable {
  readonly name: string;
  readonly id: number;
  readonly kind: Table["kind"];
  readonly shape: Shape;
  readonly keySignature: string;
  /** Every field number that the table's records may hold. */
  readonly history: FieldHistory;
  readonly indexes: readonly StoredIndex[];
}

export interface StoredIndex {
  readonly name: string;
  readonly id: number;
  readonly since: number;
  readonly kind: string;
  /** From `encodeOptions`. */
  readonly options: string;
  readonly signature: string;
  readonly history: boolean;
  /** For an index that the schema has left out: the shape whose field names its options use. */
  readonly shape?: Shape;
}

export const NO_SCHEMA: StoredSchema = { version: 0, nextId: FIRST_SCHEMA_SPACE, tables: [], dropped: [] };

const VERSION_KEY = ["version"];

export function readSchema(reader: Reader): StoredSchema {
  const json = systemSpace(reader, SCHEMA_SPACE).find(EMPTY);
  return json === undefined ? NO_SCHEMA : JSON.parse(decodeText(json.subarray()));
}

/** The version alone, without parsing the schema. */
export function readSchemaVersion(reader: Reader): number {
  return readNumber(systemSpace(reader, SCHEMA_SPACE).find(VERSION_KEY));
}

export function writeSchema(writer: Writer, schema: StoredSchema): void {
  const space = writableSystemSpace(writer, SCHEMA_SPACE);
  space.put(EMPTY, encodeText(JSON.stringify(schema)));
  space.put(VERSION_KEY, encodeNumber(schema.version));
}

/** Whether two key signatures mean the same bytes. A key is always set, so its fields' presence is beside the point. */
export function isSameKey(signature: string, other: string): boolean {
  return signature.replaceAll("?", "") === other.replaceAll("?", "");
}

/** Every space that belongs to `table`. */
export function spacesOf({ id, indexes }: StoredTable): number[] {
  return [id, sideSpaceOf(id), ...indexes.map((index) => index.id)];
}
