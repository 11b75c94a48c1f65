import { ByteWriter, compareSpans, invalid, type Span } from "@coppice/base";
import {
  appendPrimaryKey,
  type Change,
  type EntrySink,
  type IndexContext,
  type IndexScan,
  type Keys,
  type RecordEntries,
  type Row,
  type WritableSpace,
} from "@coppice/records";
import { Delta } from "../shared/delta.js";
import { columnsOf, filterOf } from "../shared/options.js";
import type { FieldName } from "../shared/types.js";

export type Included = FieldName | readonly FieldName[];

export interface EntryOptions {
  readonly on: unknown;
  readonly include?: unknown;
  readonly where?: unknown;
}

/** Called before an entry is added, with its columns. It may refuse the write by throwing. */
export type Guard = (space: WritableSpace, columns: Span, primaryKey: Span) => void;

/** Keeps one entry for each value of each record, in the layout that `IndexScan` promises the planner. */
export class Entries implements RecordEntries {
  readonly scan: IndexScan;
  private readonly keys: Keys;
  private readonly included: Keys;
  private readonly delta: Delta;
  private readonly entry = new ByteWriter();
  private readonly oldValue = new ByteWriter();
  private readonly newValue = new ByteWriter();

  constructor(
    { on, include = [], where }: EntryOptions,
    context: IndexContext,
    private readonly guard?: Guard,
  ) {
    const filter = filterOf(context, where);
    this.keys = columnsOf(context, on);
    this.included = context.keys(include);
    if (this.included.columns.some((column) => column.descending || column.fanOut !== undefined)) {
      throw invalid("`include` takes single fields, without desc() or each()");
    }
    this.delta = new Delta(this.keys, filter);
    this.scan = { keys: this.keys, filter, include: this.included.columns.map((column) => column.field) };
  }

  update(space: WritableSpace, change: Change): void {
    const { removed, added, kept } = this.delta.compute(change);
    for (const columns of removed) space.delete(this.entryOf(columns, change.key));
    if (added.length === 0 && kept.length === 0) return;
    const value = this.writeIncluded(this.newValue, change.after!);
    for (const columns of added) {
      this.guard?.(space, columns, change.key);
      space.put(this.entryOf(columns, change.key), value);
    }
    if (kept.length === 0 || compareSpans(value, this.writeIncluded(this.oldValue, change.before!)) === 0)
      return;
    for (const columns of kept) space.put(this.entryOf(columns, change.key), value);
  }

  list(sink: EntrySink, primaryKey: Span, row: Row): void {
    const tuples = this.delta.tuplesOf(row);
    if (tuples.length === 0) return;
    const value = this.writeIncluded(this.newValue, row);
    for (const columns of tuples) sink.put(this.entryOf(columns, primaryKey), value);
  }

  private entryOf(columns: Span, primaryKey: Span): Span {
    return appendPrimaryKey(this.entry.reset().span(columns), this.keys, primaryKey);
  }

  private writeIncluded(writer: ByteWriter, row: Row): Span {
    const { included } = this;
    return included.columns.length === 0
      ? writer
      : included.write(writer.recycle(), included.valuesOf(row)[0]!);
  }
}
