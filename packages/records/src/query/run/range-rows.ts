import type { Span } from "@coppice/base";
import type { Row } from "../../keys/row.js";
import type { Scan } from "../../space/scan.js";
import type { Predicate } from "../filter/predicate.js";
import type { Range } from "../plan/ranges.js";
import { FirstEntry } from "./first-entry.js";
import { Rows } from "./rows.js";
import type { Screen } from "./screen.js";
import type { Sieve } from "./sieve.js";

/** The records in some ranges of one access, in the order of their entries. */
export class RangeRows extends Rows {
  private readonly reverse: boolean;
  private readonly firstEntry: FirstEntry | undefined;
  private hintSieve: Sieve | undefined = undefined;
  private openedCount = 0;
  private scan: Scan | undefined = undefined;
  private probed: Row | undefined = undefined;
  private result: Row | undefined = undefined;

  constructor(
    private readonly screen: Screen,
    private readonly ranges: readonly Range[],
    /** For the input of a merge, which drops repeats itself. */
    mayRepeat = false,
  ) {
    super();
    const { access } = screen;
    this.reverse = access.walksBackwards;
    this.firstEntry = access.repeats && !mayRepeat ? new FirstEntry(access) : undefined;
  }

  next(): boolean {
    this.result = undefined;
    for (;;) {
      while (this.scan === undefined || !this.scan.next()) {
        const range = this.nextRange();
        if (range === undefined) return false;
        this.scan = this.open(range);
      }
      if (this.hintSieve?.passes(this.scan.value()) === false) continue;
      if (this.screen.isExact || this.matches(this.scan)) return true;
    }
  }

  key(): Span {
    return this.screen.reader.key(this.scan!);
  }

  row(): Row {
    this.result ??= this.screen.reader.result(this.scan!, this.probed);
    return this.result;
  }

  /** The key of the current entry. */
  entry(): Span {
    return this.scan!.key;
  }

  override hint(wanted: Predicate): void {
    this.hintSieve = this.screen.sieveFor(wanted);
  }

  override skip(count: number): number {
    if (!this.screen.isExact || this.scan !== undefined) return super.skip(count);
    let skipped = 0;
    while (skipped < count) {
      const range = this.nextRange();
      if (range === undefined) break;
      const size = this.screen.access.space.count(range.start, range.end);
      if (size > count - skipped) {
        this.scan = this.open(range);
        this.scan.seekOffset(count - skipped - 1);
        return count;
      }
      skipped += size;
    }
    return skipped;
  }

  private nextRange(): Range | undefined {
    if (this.openedCount === this.ranges.length) return undefined;
    const opened = this.openedCount++;
    return this.ranges[this.reverse ? this.ranges.length - 1 - opened : opened];
  }

  private open({ start, end }: Range): Scan {
    return this.screen.access.space.scan(start, end, this.reverse);
  }

  private matches(scan: Scan): boolean {
    const { firstEntry, screen } = this;
    if (firstEntry === undefined) this.probed = screen.pass(scan);
    else this.probed = firstEntry.hasMet(this.key()) ? undefined : this.passFirst(scan, firstEntry);
    return this.probed !== undefined;
  }

  private passFirst(scan: Scan, firstEntry: FirstEntry): Row | undefined {
    const row = this.screen.reader.probe(scan)!;
    return firstEntry.is(scan.key, row, this.key()) && this.screen.matches(row) ? row : undefined;
  }
}
