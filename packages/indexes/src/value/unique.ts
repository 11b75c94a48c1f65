import { ByteReader, ByteWriter, CoppiceError, checkOptions, compareSpans, type Span } from "@coppice/base";
import {
  type Expression,
  type IndexContext,
  type IndexKind,
  type IndexView,
  type KeySpace,
  type Keys,
  primaryKeyOf,
  type ReaderType,
} from "@coppice/records";
import { define } from "../shared/options.js";
import { firstUnder, isUnder, leading } from "../shared/ranges.js";
import { indexedRow, presented } from "../shared/records.js";
import type { AnyWhere, Definition, ValueInput, WhereMisfit } from "../shared/types.js";
import { Entries, type EntryOptions, type Included } from "./entries.js";

export interface UniqueReader<Value = unknown, Out = unknown> {
  /** The record that holds `value`. A value with a null in it names no record. */
  get(value: Value): Out | undefined;
}

export interface UniqueType<E, W> extends ReaderType {
  readonly reader: UniqueReader<ValueInput<this["fields"], E>, this["record"]>;
  readonly misfit: WhereMisfit<this["fields"], W>;
}

const sought = new ByteWriter();
const reader = new ByteReader();

export const UNIQUE: IndexKind<EntryOptions, UniqueReader> = {
  name: "unique",
  idempotent: true,
  readsOnlyCompiled: true,
  bind(options, context) {
    checkOptions(options, "index.unique", ["on", "include", "where"]);
    const entries: Entries = new Entries(options, context, (space, columns, primaryKey) => {
      const holder = holderOf(space, keys, columns);
      // A build may present a record that a writer has already indexed.
      if (holder === undefined || compareSpans(holder, primaryKey) === 0) return;
      if (!isExempt(keys, columns)) throw duplicate(context, keys, columns, holder);
    });
    const { keys } = entries.scan;
    return {
      update: (space, change) => entries.update(space, change),
      reader: (open) => ({ get: (value) => recordWith(open(), keys, value) }),
      entries: {
        list: (sink, primaryKey, row) => entries.list(sink, primaryKey, row),
        clash: (first, second) => shareValue(keys, first, second),
      },
      scan: entries.scan,
    };
  },
};

function isExempt(keys: Keys, columns: Span): boolean {
  return keys.read(reader.open(columns)).includes(undefined);
}

/** Whether two entries hold one value, which only a single record may have. */
function shareValue(keys: Keys, first: Span, second: Span): boolean {
  return isUnder(second, leading(first, keys.columns.length)) && !isExempt(keys, first);
}

/** The primary key of the first record that has the value `columns`. */
function holderOf(space: KeySpace, keys: Keys, columns: Span): Span | undefined {
  const entry = firstUnder(space, columns);
  return entry && primaryKeyOf(entry, keys);
}

function recordWith(index: IndexView, keys: Keys, value: unknown): unknown {
  const values = keys.accept(value);
  if (values.includes(undefined)) return undefined;
  const holder = holderOf(index.space, keys, keys.write(sought.recycle(), values));
  return holder && indexedRow(index, holder).record;
}

function duplicate(context: IndexContext, keys: Keys, columns: Span, holder: Span): CoppiceError {
  const { collection, name } = context;
  const message = `another record already has this value in the unique index ${collection}.${name}`;
  return new CoppiceError("UNIQUE", `${message}; change or delete one of the two`, {
    collection,
    index: name,
    key: presented(context.primaryKey, holder),
    value: presented(keys, columns),
  });
}

/** A value index that refuses a second record with the same value. A null in any column exempts a record. */
export function unique<
  const E extends Expression,
  const Include extends Included = never,
  const W extends AnyWhere | undefined = undefined,
>(expression: E, options?: { include?: Include; where?: W }): Definition<UniqueType<E, W>, E | Include> {
  return define(UNIQUE, options, { on: expression });
}
