import type { RowFormat } from "../collections/row-format.js";
import { addComputedFields, type Binding, bindIndex, defining } from "./bind.js";
import type { Schema, TableDefinition } from "./definition.js";
import { indexesOf, namesToDrop, tablesOf } from "./validate.js";

/** An application's schema, checked and compiled as far as it can be without the stored one. */
export interface Declaration {
  readonly tables: readonly DeclaredTable[];
  readonly drop: ReadonlySet<string>;
}

export interface DeclaredTable {
  readonly name: string;
  readonly definition: TableDefinition;
  readonly format: RowFormat;
  readonly bindings: readonly Binding[];
}

/** A definition that cannot work in any database is `SCHEMA`. */
export function declareSchema(schema: Schema, drop: unknown): Declaration {
  const tables = tablesOf(schema).map(([collection, definition]) =>
    defining({ collection }, () => declareTable(collection, definition)),
  );
  return { tables, drop: namesToDrop(drop, schema) };
}

function declareTable(name: string, definition: TableDefinition): DeclaredTable {
  const indexes = indexesOf(definition);
  const format = definition.kind.format(definition.type, definition.options.key);
  addComputedFields(
    format,
    indexes.map(([, index]) => index),
  );
  const bindings = indexes.map(([indexName, index]) => bindIndex(name, indexName, index, format));
  return { name, definition, format, bindings };
}
