import { CoppiceError } from "@coppice/base";
import type { RowFormat } from "../collections/row-format.js";
import type { IndexDefinition, IndexKind } from "../indexing/index-kind.js";
import { typeFromDescriptor } from "../proto/index.js";
import { addComputedFields, bindIndex } from "./bind.js";
import { TABLE_KINDS } from "./kinds.js";
import { decodeOptions } from "./options-json.js";
import type { Shape, StoredIndex, StoredTable } from "./stored-schema.js";
import { type Index, Table } from "./table.js";

// Binds what is stored and that the running schema does not define: all of it for a tool, and for an
// application whatever it has left out.

/** The index code that this process has. */
export interface Code {
  readonly kinds: readonly IndexKind[];
  /** By index id, from every schema since the database was opened. */
  readonly definitions: Map<number, IndexDefinition>;
}

export function restoreTable(stored: StoredTable, code: Code): Table {
  const format = formatOf(stored, stored.shape);
  addComputedFields(format, knownDefinitions(stored, code));
  const indexes = stored.indexes.map((index) => restoreIndex(stored, index, format, code));
  return new Table(stored.name, stored.id, stored.kind, format, indexes);
}

/** Binds to `format` if that still has the index's fields, and otherwise to the shape the index came from. */
export function restoreIndex(table: StoredTable, stored: StoredIndex, format: RowFormat, code: Code): Index {
  const definition = code.definitions.get(stored.id) ?? reviveDefinition(stored, code.kinds);
  const bindTo = (candidate: RowFormat): Index | undefined => {
    try {
      addComputedFields(candidate, knownDefinitions({ ...table, indexes: [stored] }, code));
      const binding = bindIndex(table.name, stored.name, definition!, candidate);
      return binding.signature === stored.signature
        ? { ...binding, id: stored.id, since: stored.since }
        : undefined;
    } catch (error) {
      if (error instanceof CoppiceError) return undefined;
      throw error;
    }
  };
  const index = definition && (bindTo(format) ?? (stored.shape && bindTo(formatOf(table, stored.shape))));
  return index ?? withoutCode(table.name, stored, format);
}

function formatOf(table: StoredTable, { descriptor, key }: Shape): RowFormat {
  return TABLE_KINDS[table.kind].format(typeFromDescriptor(descriptor), key);
}

function knownDefinitions(table: StoredTable, code: Code): IndexDefinition[] {
  return table.indexes.flatMap((index) => code.definitions.get(index.id) ?? []);
}

function reviveDefinition(stored: StoredIndex, kinds: readonly IndexKind[]): IndexDefinition | undefined {
  const kind = kinds.find((candidate) => candidate.name === stored.kind);
  const options = decodeOptions(stored.options);
  return kind && options && { kind, options };
}

/** An index that refuses all use, since a write that passed it by would leave it wrong. */
function withoutCode(
  collection: string,
  { name, id, since, signature, kind }: StoredIndex,
  format: RowFormat,
): Index {
  const refuse = (): never => {
    const message = `index ${collection}.${name} needs code that this process lacks: define it in the schema, or drop it`;
    throw new CoppiceError("SCHEMA", message, { collection, index: name });
  };
  const definition = { kind: { name: kind, idempotent: false, bind: refuse }, options: {} };
  return {
    name,
    id,
    since,
    signature,
    definition,
    bound: { update: refuse, reader: refuse },
    format,
    inputs: undefined,
    lacksCode: true,
  };
}
