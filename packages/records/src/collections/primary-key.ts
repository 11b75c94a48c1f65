import { type ByteWriter, invalid, type Span } from "@coppice/base";
import type { Values } from "../keys/keys.js";
import type { Row } from "../keys/row.js";
import type { Table } from "../schema/table.js";

/** A caller's primary key, encoded. One that is too long is left to miss. */
export function encodeKey(table: Table, key: unknown, into: ByteWriter): Span {
  const keys = table.format.key;
  return keys.write(into.recycle(), checkSet(table, keys.accept(key)));
}

export function keyOf(table: Table, row: Row): Values {
  return checkSet(table, table.format.key.valuesOf(row)[0]!);
}

function checkSet({ format, name: collection }: Table, values: Values): Values {
  const unset = values.indexOf(undefined);
  if (unset < 0) return values;
  const field = format.key.columns[unset]!.field.path;
  throw invalid(`${field} is part of the key of ${collection}, and must be set`, { collection, field });
}
