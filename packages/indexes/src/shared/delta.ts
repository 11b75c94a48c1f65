import { ByteWriter, compareSpans, Span } from "@coppice/base";
import type { Change, Keys, Row, Values } from "@coppice/records";

/** Says which records an index holds. */
export interface Admission {
  test(row: Row): boolean;
}

const NONE: readonly Span[] = [];

/**
 * How one change alters the distinct tuples that a record yields for an expression. The tuples are
 * encoded and in order, and are valid until the next call.
 */
export class Delta {
  removed = NONE;
  added = NONE;
  kept = NONE;
  private readonly writer = new ByteWriter();

  constructor(
    private readonly keys: Keys,
    private readonly admission?: Admission,
  ) {}

  compute({ before, after }: Pick<Change, "before" | "after">): this {
    this.writer.recycle();
    this.removed = this.append(before);
    this.added = this.append(after);
    this.kept = NONE;
    if (this.removed.length > 0 && this.added.length > 0) this.separate(this.removed, this.added);
    return this;
  }

  /** The tuples of one record. */
  tuplesOf(row: Row): readonly Span[] {
    this.writer.recycle();
    return this.append(row);
  }

  private append(row: Row | undefined): readonly Span[] {
    if (row === undefined || (this.admission !== undefined && !this.admission.test(row))) return NONE;
    const tuples = this.keys.valuesOf(row);
    if (tuples.length === 1) return [this.encode(tuples[0]!)];
    return tuples
      .map((values) => this.encode(values))
      .sort(compareSpans)
      .filter((tuple, i, sorted) => i === 0 || compareSpans(tuple, sorted[i - 1]!) !== 0);
  }

  // A writer that grows leaves its old buffer intact, so earlier spans stay good.
  private encode(values: Values): Span {
    const start = this.writer.end;
    const { bytes, view, end } = this.keys.store(this.writer, values);
    return new Span(bytes, view, start, end);
  }

  private separate(before: readonly Span[], after: readonly Span[]): void {
    const removed: Span[] = [];
    const added: Span[] = [];
    const kept: Span[] = [];
    let next = 0;
    for (const tuple of before) {
      while (next < after.length && compareSpans(after[next]!, tuple) < 0) added.push(after[next++]!);
      if (next < after.length && compareSpans(after[next]!, tuple) === 0) kept.push(after[next++]!);
      else removed.push(tuple);
    }
    while (next < after.length) added.push(after[next++]!);
    this.removed = removed;
    this.added = added;
    this.kept = kept;
  }
}
