import { startsWith } from "@coppice/base";
import type { KeySpace } from "@coppice/records";
import { loadSegments, type Segment, withSources } from "../segments/segment.js";
import { PAST_DOCUMENTS, SegmentReader } from "../segments/segment-reader.js";
import { numberIn } from "../store/layout.js";
import { Lengths } from "../store/lengths.js";
import { filterBitOf, PendingReader, scanPending } from "../store/pending.js";
import { Positions } from "../store/positions.js";
import { compareTokens } from "../tokens/stream.js";
import { countUpTo, either, followed, Postings } from "./postings.js";
import type { Clause, Term } from "./query.js";

/** The only documents that can still match, in order; `undefined` for all of them. */
type Candidates = readonly number[] | undefined;

/** Finds postings during one search. */
export class Lookup {
  private space!: KeySpace;
  private segments: readonly Segment[] = [];
  private hasDead = false;
  /** Whether the documents that are no candidates must still be counted. */
  private countsOthers = false;
  private readonly lengths = new Lengths();
  private readonly pendingLengths = new Map<number, number>();
  private readonly positions = new Positions();
  private readonly reader = new SegmentReader();
  private readonly pending = new PendingReader();

  open(space: KeySpace): void {
    this.space = space;
    this.segments = withSources(loadSegments(space));
    this.hasDead = this.segments.some(({ deadTokens }) => deadTokens > 0);
    this.lengths.open(space);
    this.positions.clear();
    this.reader.open(space);
    if (this.pendingLengths.size > 0) this.pendingLengths.clear();
  }

  /** The length of a document that `find` has listed. */
  lengthOf(document: number): number {
    return this.lengths.of(document) || this.pendingLengths.get(document)!;
  }

  /**
   * The live occurrences of `clause`, at the position of its first term. Given `candidates`, it may count
   * other documents as `omitted` and not list them.
   */
  find(clause: Clause, withPositions: boolean, candidates: Candidates): Postings {
    this.countsOthers = clause.length === 1;
    // Other clauses must be listed whole to be counted.
    if (clause.length === 1)
      return this.findTerm(clause[0]!, withPositions, clause[0]!.isPrefix ? undefined : candidates);
    // A longer word is likely to be rarer, and so to leave fewer candidates.
    const [first, ...others] = withPositions
      ? clause
      : clause.toSorted((a, b) => b.bytes.length - a.bytes.length);
    let postings = this.findTerm(first!, true, undefined);
    for (const term of others) {
      if (postings.documents.length === 0) break;
      postings = followed(
        postings,
        this.findTerm(term, true, postings.documents),
        term.position - first!.position,
      );
    }
    return postings;
  }

  private findTerm(term: Term, withPositions: boolean, candidates: Candidates): Postings {
    // A term's postings come in order. Those of a prefix come in runs, which are then merged in pairs.
    const runs = [new Postings(withPositions ? this.positions : undefined)];
    for (const segment of this.segments) this.readSegment(segment, term, runs, candidates);
    for (let i = 0; i + 1 < runs.length; i += 2) runs.push(either(runs[i]!, runs[i + 1]!));
    return this.readPending(term, runs[runs.length - 1]!);
  }

  private readSegment(
    segment: Segment,
    { bytes: sought, isPrefix }: Term,
    runs: Postings[],
    candidates: Candidates,
  ): void {
    const { reader } = this;
    const { term } = reader;
    for (let more = reader.seek(segment, sought); more; more = reader.nextEntry()) {
      if (isPrefix ? !startsWith(term, sought) : compareTokens(term, sought) !== 0) return;
      if (candidates !== undefined) this.readCandidates(runs, candidates);
      else while (reader.nextPosting()) this.readPosting(runs);
    }
  }

  private readCandidates(runs: Postings[], candidates: readonly number[]): void {
    const { reader, countsOthers } = this;
    let more = reader.nextPosting();
    const lastDocument = countsOthers ? PAST_DOCUMENTS : reader.lastDocument;
    for (let next = countUpTo(candidates, reader.document - 1); more; ) {
      const { document } = reader;
      while (next < candidates.length && candidates[next]! < document) next++;
      if (!countsOthers && (next === candidates.length || candidates[next]! > lastDocument)) return;
      let wanted = next < candidates.length ? candidates[next]! : PAST_DOCUMENTS;
      if (document === wanted) {
        this.readPosting(runs);
        more = reader.nextPosting();
        continue;
      }
      // The dead must not be counted, so with any about the postings are passed one by one.
      const isWary = countsOthers && this.hasDead;
      if (isWary) wanted = document + 1;
      const passed = reader.skipBelow(wanted);
      if (!isWary || this.lengths.of(document) > 0) runs[runs.length - 1]!.omitted += passed;
      more = reader.document >= wanted;
    }
  }

  private readPosting(runs: Postings[]): void {
    const { reader } = this;
    const { document } = reader;
    if (this.hasDead && this.lengths.of(document) === 0) {
      reader.readOccurrences();
      return;
    }
    let run = runs[runs.length - 1]!;
    if (document <= run.last) {
      run = new Postings(run.positions);
      runs.push(run);
    }
    run.add(document, reader.readOccurrences(run.positions));
  }

  /** Pending documents have the highest numbers, so they go last. */
  private readPending({ bytes: term, isPrefix }: Term, postings: Postings): Postings {
    const { pending } = this;
    const bit = filterBitOf(term.bytes, term.start, term.length);
    for (const scan = scanPending(this.space); scan.next(); ) {
      if (!pending.open(scan.value()).mayHold(bit) && !isPrefix) continue;
      const count = pending.occurrences(term, isPrefix, postings.positions);
      if (count === 0) continue;
      postings.add(numberIn(scan.key), count);
      this.pendingLengths.set(postings.last, pending.length);
    }
    return postings;
  }
}
