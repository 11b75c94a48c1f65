import { ByteReader, ByteWriter, corrupt, EMPTY, type Span, startsWith } from "@coppice/base";
import type { KeySpace, Scan, WritableSpace } from "@coppice/records";
import { POSTINGS, startOf } from "../store/layout.js";
import type { Positions } from "../store/positions.js";
import { headOf, sharedBytes } from "../tokens/stream.js";
import {
  blockKey,
  documentInKey,
  MAX_ONE_BYTE_VARINT,
  MORE_OCCURRENCES,
  segmentKey,
  termBuffer,
} from "./block.js";
import type { Segment } from "./segment.js";

/** Above the number of any document. */
export const PAST_DOCUMENTS = Number.POSITIVE_INFINITY;

const remainder = new ByteWriter();

/** Steps through a segment's entries and their postings. It copies each block, and so survives other reads. */
export class SegmentReader {
  readonly term = termBuffer();
  /** The term's first bytes as a number, which settles most comparisons of a merge. */
  head = 0;
  document = 0;
  segment!: Segment;
  private scan!: Scan;
  private readonly prefix = new ByteWriter();
  private readonly copy = new ByteWriter();
  /** What is left of the block. */
  private readonly rest = new ByteReader();
  private entryEnd = 0;

  /** Reads `space` from now on. One scan serves all of its segments, since making one costs as much as a seek. */
  open(space: KeySpace): this {
    this.scan = space.scan(startOf(POSTINGS), startOf(POSTINGS + 1));
    return this;
  }

  /** Moves to the first entry of `segment` whose term starts with `start`, if there is one. */
  seek(segment: Segment, start: Span = EMPTY): boolean {
    this.segment = segment;
    const key = segmentKey(segment.id);
    this.prefix.reset().span(key);
    if (!this.scan.seek(key.span(start)) || !this.borrowBlock() || !this.skipTo(start)) return false;
    this.keepBlock();
    // The entry shares no more than this with the term before it.
    this.term.reset().span(start);
    return this.nextEntry();
  }

  nextEntry(): boolean {
    const { copy, rest, term } = this;
    if (this.entryEnd >= copy.end) {
      if (!this.scan.next() || !this.borrowBlock()) return false;
      this.keepBlock();
    }
    let at = this.entryEnd;
    const { bytes } = copy;
    let length = bytes[at++]!;
    for (let count = bytes[at++]!; count > 0; count--) term.bytes[length++] = bytes[at++]!;
    term.end = length;
    this.head = headOf(term);
    rest.start = at;
    this.entryEnd = this.varint() + rest.start;
    if (this.entryEnd > copy.end || length > term.bytes.length)
      throw corrupt("a block of a text index is damaged");
    this.document = this.segment.first;
    return true;
  }

  /** The bytes of this entry's postings that are yet to be read. */
  get unreadBytes(): number {
    return this.entryEnd - this.rest.start;
  }

  /** No posting of this entry is for a later document. Only a block's last entry has a finite bound. */
  get lastDocument(): number {
    if (this.entryEnd < this.copy.end) return Infinity;
    return documentInKey(this.scan.key, this.prefix.length, this.term.length);
  }

  /** Moves to the entry's next posting, whose occurrences must then be read or copied. */
  nextPosting(): boolean {
    if (this.rest.start >= this.entryEnd) return false;
    this.document += this.varint();
    return true;
  }

  /** Returns how many occurrences there are. Their positions go into `positions`. */
  readOccurrences(positions?: Positions): number {
    let position = 0;
    for (let count = 1; ; count++) {
      const occurrence = this.varint();
      position += occurrence >>> 1;
      positions?.push(position);
      if ((occurrence & MORE_OCCURRENCES) === 0) return count;
    }
  }

  /**
   * Passes over this posting, unread, and all others below the document `wanted`, and returns how many.
   * If `document` is still below it then, the entry has ended.
   */
  skipBelow(wanted: number): number {
    const { rest, entryEnd } = this;
    const { bytes } = rest;
    let { document } = this;
    let at = rest.start;
    let count = 0;
    while (document < wanted) {
      count++;
      // The flag is in a varint's first byte, so no occurrence needs decoding.
      for (let more = MORE_OCCURRENCES; more !== 0; at++) {
        more = bytes[at]! & MORE_OCCURRENCES;
        while (bytes[at]! > MAX_ONE_BYTE_VARINT) at++;
      }
      if (at >= entryEnd) break;
      rest.start = at;
      document += this.varint();
      at = rest.start;
    }
    rest.start = at;
    this.document = document;
    return count;
  }

  /** Appends the bytes of this posting's occurrences, or with `toEnd` of all the rest of the entry. */
  copyTo(to: ByteWriter, toEnd: boolean): void {
    const { rest } = this;
    const { start } = rest;
    if (toEnd) this.skipBelow(PAST_DOCUMENTS);
    else this.readOccurrences();
    to.span(rest, start, rest.start);
  }

  /** The key that this block has, and the one that it should have, once its last posting has been read. */
  get finishedKeys(): [stored: Span, expected: Span] | undefined {
    return this.rest.done ? [this.scan.key, blockKey(this.segment.id, this.term, this.document)] : undefined;
  }

  /** Deletes everything before this entry, none of whose postings may have been read. */
  dropEarlierEntries(space: WritableSpace): void {
    const { term, scan } = this;
    remainder.recycle().byte(0).byte(term.length).span(term).varint(this.unreadBytes).span(this.rest);
    space.put(scan.key, remainder);
    space.clear(this.prefix, scan.key);
  }

  dropAll(space: WritableSpace): void {
    space.clear(this.prefix, segmentKey(this.segment.id + 1));
  }

  /** Passes over the block's terms, without spelling them out, up to one that starts with `sought`. */
  private skipTo(sought: Span): boolean {
    const { rest } = this;
    const { bytes, end } = rest;
    /** How much of `sought` the last term had. A term that shares more than that with it is below, too. */
    let matched = 0;
    for (let at = rest.start; at < end && bytes[at]! >= matched; at = this.varint() + rest.start) {
      const own = bytes[at + 1]!;
      if (bytes[at] === matched) {
        const next = sought.start + matched;
        const same = sharedBytes(bytes, at + 2, sought.bytes, next, Math.min(own, sought.end - next));
        rest.start = at;
        if (next + same === sought.end) return true;
        if (same < own && bytes[at + 2 + same]! > sought.bytes[next + same]!) return false;
        matched += same;
      }
      rest.start = at + 2 + own;
    }
    return false;
  }

  /** Nearly every number in a block takes one byte. */
  private varint(): number {
    const { rest } = this;
    const first = rest.bytes[rest.start]!;
    if (!(first <= MAX_ONE_BYTE_VARINT)) return rest.varint();
    rest.start++;
    return first;
  }

  /** Aims `rest` at the block on which the scan stands, unless that is another segment's. */
  private borrowBlock(): boolean {
    if (!startsWith(this.scan.key, this.prefix)) return false;
    this.rest.open(this.scan.value());
    return true;
  }

  private keepBlock(): void {
    this.rest.open(this.copy.recycle().span(this.rest));
    this.entryEnd = 0;
  }
}
