import type { AnyRecord } from "../proto/index.js";
import { countWhere, explainQuery, runQuery } from "../query/calls.js";
import { iterateQuery } from "../query/iterate.js";
import type { Explanation, Page } from "../query/types.js";
import type { Table } from "../schema/table.js";
import type { Source } from "../tenants/source.js";
import { Store } from "./store.js";

/** What collections and lists share: queries and index readers. */
export class TableHandle {
  readonly #source: Source;
  readonly #table: Table;

  constructor(source: Source, table: Table) {
    this.#source = source;
    this.#table = table;
  }

  get indexes(): object {
    const Readers = readersOf(this.#table);
    return new Readers(this.#source);
  }

  query(query: unknown): Page<AnyRecord> {
    return runQuery(this.#store(), query);
  }

  iterate(query: unknown = {}): IterableIterator<AnyRecord> {
    return iterateQuery(this.#source, this.#table, query);
  }

  count(...where: unknown[]): number {
    return countWhere(this.#store(), where[0], where.length > 0);
  }

  explain(query: unknown = {}): Explanation {
    return explainQuery(this.#store(), query);
  }

  #store(): Store {
    return new Store(this.#source.view(), this.#table);
  }
}

type ReadersClass = new (source: Source) => object;

const readerClasses = new WeakMap<Table, ReadersClass>();

/** A class with a getter for each index, so that `indexes.top` makes that reader alone. */
function readersOf(table: Table): ReadersClass {
  const known = readerClasses.get(table);
  if (known !== undefined) return known;
  class Indexes {
    readonly #source: Source;

    constructor(source: Source) {
      this.#source = source;
    }

    static {
      for (const index of table.indexes) {
        Object.defineProperty(Indexes.prototype, index.name, {
          enumerable: true,
          get(this: Indexes) {
            return index.bound.reader(() => new Store(this.#source.view(), table).openIndex(index));
          },
        });
      }
    }
  }
  readerClasses.set(table, Indexes);
  return Indexes;
}
