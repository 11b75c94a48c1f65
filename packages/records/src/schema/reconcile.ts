import { CoppiceError } from "@coppice/base";
import { mergeFieldHistory } from "../proto/history.js";
import { type Binding, defining } from "./bind.js";
import { Catalog } from "./catalog.js";
import type { Declaration, DeclaredTable } from "./declare.js";
import { encodeOptions } from "./options-json.js";
import { type Code, restoreIndex } from "./restore.js";
import {
  isSameKey,
  type StoredIndex,
  type StoredSchema,
  type StoredTable,
  spacesOf,
} from "./stored-schema.js";
import { type Index, Table } from "./table.js";

/**
 * What `stored` becomes under the application's schema. Its version rises only if something changed.
 * A change that would misread or lose stored data is `SCHEMA`.
 */
export function reconcile(stored: StoredSchema, declaration: Declaration, code: Code): Catalog {
  const next = new NextSchema(stored, declaration.drop, code);
  const tables = declaration.tables.map((table) =>
    defining({ collection: table.name }, () => next.define(table)),
  );
  const definitionsById = new Map(code.definitions);
  for (const index of tables.flatMap((table) => table.indexes)) {
    if (!index.lacksCode) definitionsById.set(index.id, index.definition);
  }
  return new Catalog(next.finish(), tables, { kinds: code.kinds, definitions: definitionsById });
}

class NextSchema {
  private readonly version: number;
  private nextId: number;
  /** By name. It starts as all that `drop` spares, so that nothing is lost by being left out. */
  private readonly tables = new Map<string, StoredTable>();

  constructor(
    private readonly stored: StoredSchema,
    drop: ReadonlySet<string>,
    private readonly code: Code,
  ) {
    this.version = stored.version + 1;
    this.nextId = stored.nextId;
    for (const table of stored.tables) {
      const indexes = table.indexes.filter((index) => !drop.has(`${table.name}.${index.name}`));
      if (!drop.has(table.name)) this.tables.set(table.name, { ...table, indexes });
    }
  }

  define({ name, definition, format, bindings }: DeclaredTable): Table {
    const { kind, type, options } = definition;
    const old = this.tables.get(name);
    const history = mergeFieldHistory(old?.history, type.descriptor);
    if (old !== undefined && (old.kind !== kind.name || !isSameKey(old.keySignature, format.key.signature))) {
      const field = String(options.key ?? old.shape.key);
      const change =
        old.kind === kind.name
          ? `its key cannot change to ${field}`
          : `a ${old.kind} cannot become a ${kind.name}`;
      throw new CoppiceError("SCHEMA", `${change}; copy the records under a new name`, { field });
    }
    // The id after a table's own is its side space.
    const id = old?.id ?? this.takeIds(2);

    const declared = bindings.map((binding) => this.place(old, binding));
    const leftOut = (old?.indexes ?? [])
      .filter((index) => index.history && !declared.some((other) => other.id === index.id))
      .map((index) => ({ ...index, shape: index.shape ?? old!.shape }));

    const stored: StoredTable = {
      name,
      id,
      kind: kind.name,
      shape: { descriptor: type.descriptor, key: options.key },
      keySignature: format.key.signature,
      history,
      indexes: [...declared.map(describe), ...leftOut].sort((a, b) => a.id - b.id),
    };
    this.tables.set(name, stored);
    const indexes = [...declared, ...leftOut.map((index) => restoreIndex(stored, index, format, this.code))];
    return new Table(name, id, kind.name, format, indexes);
  }

  finish(): StoredSchema {
    const { stored, version, nextId } = this;
    const tables = [...this.tables.values()];
    if (stored.version > 0 && JSON.stringify(tables) === JSON.stringify(stored.tables)) return stored;
    const kept = new Set(tables.flatMap(spacesOf));
    const gone = stored.tables.flatMap(spacesOf).filter((id) => !kept.has(id));
    return { version, nextId, tables, dropped: [...stored.dropped, ...gone.map((id) => ({ id, version }))] };
  }

  /** Gives an index the space it had, or a new one if it is new or redefined. */
  private place(table: StoredTable | undefined, binding: Binding): Index {
    const old = table?.indexes.find((index) => index.name === binding.name);
    if (old?.signature === binding.signature) return { ...binding, id: old.id, since: old.since };
    if (old?.history) {
      const path = `${table!.name}.${old.name}`;
      const message = `index ${path} holds history and cannot be redefined; use a new name, and drop: ["${path}"]`;
      throw new CoppiceError("SCHEMA", message, { collection: table!.name, index: old.name });
    }
    return { ...binding, id: this.takeIds(1), since: table === undefined ? 0 : this.version };
  }

  private takeIds(count: number): number {
    this.nextId += count;
    return this.nextId - count;
  }
}

function describe({ name, id, since, signature, definition: { kind, options } }: Index): StoredIndex {
  return {
    name,
    id,
    since,
    kind: kind.name,
    options: encodeOptions(options),
    signature,
    history: kind.history === true,
  };
}
