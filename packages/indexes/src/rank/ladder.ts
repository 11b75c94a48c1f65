import { ByteWriter, EMPTY, PAST_TUPLES, type Span } from "@coppice/base";
import {
  appendPrimaryKey,
  type Change,
  type EntrySink,
  type KeySpace,
  type Keys,
  type Row,
  type WritableSpace,
} from "@coppice/records";
import { Delta } from "../shared/delta.js";
import { firstUnder } from "../shared/ranges.js";

// | group | value | primary key |   one entry for each ranked record, as in a value index
// | FF | group | value |            in a dense index, one rung for each distinct value
//
// A rank is then a count of keys, which the tree answers in O(log n).

/** The stored form of one rank index. A *place* is an encoded group and value. */
export class Ladder {
  private readonly delta: Delta;
  private readonly first = new ByteWriter();
  private readonly second = new ByteWriter();

  constructor(
    readonly groups: Keys,
    readonly values: Keys,
    /** The columns of `groups`, and then those of `values`. */
    readonly places: Keys,
    readonly dense: boolean,
  ) {
    this.delta = new Delta(places, { test: (row) => !values.valuesOf(row)[0]!.includes(undefined) });
  }

  update(space: WritableSpace, change: Change): void {
    const { removed, added } = this.delta.compute(change);
    for (const place of removed) {
      space.delete(this.entryOf(place, change.key));
      if (this.dense && firstUnder(space, place) === undefined) space.delete(rungOf(this.first, place));
    }
    for (const place of added) {
      space.put(this.entryOf(place, change.key));
      if (this.dense && space.find(rungOf(this.first, place)) === undefined) space.put(this.first);
    }
  }

  /** The record's entries, without the rungs of a dense index. */
  list(sink: EntrySink, primaryKey: Span, row: Row): void {
    for (const place of this.delta.tuplesOf(row)) sink.put(this.entryOf(place, primaryKey), EMPTY);
  }

  /** The rank that `place` has, or would have, in `group`. */
  rankOf(space: KeySpace, group: Span, place: Span): number {
    if (!this.dense) return space.count(group, place);
    return space.count(rungOf(this.first, group), rungOf(this.second, place));
  }

  private entryOf(place: Span, primaryKey: Span): Span {
    return appendPrimaryKey(this.first.reset().span(place), this.places, primaryKey);
  }
}

function rungOf(writer: ByteWriter, place: Span): Span {
  return writer.recycle().byte(PAST_TUPLES).span(place);
}
