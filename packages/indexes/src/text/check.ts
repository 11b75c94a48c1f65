import { compareSpans, Span } from "@coppice/base";
import type { KeySpace } from "@coppice/records";
import { liveTokens, loadSegments, withSources } from "./segments/segment.js";
import { SegmentReader } from "./segments/segment-reader.js";
import { documentNumber, readDocument } from "./store/documents.js";
import {
  DOCUMENTS,
  LENGTHS,
  NUMBERS,
  numberIn,
  PENDING,
  POSTINGS,
  SEGMENTS,
  startOf,
} from "./store/layout.js";
import { CHUNK_DOCUMENTS, Lengths } from "./store/lengths.js";
import { filterBitOf, PendingReader, scanPending } from "./store/pending.js";
import { Positions } from "./store/positions.js";
import { State } from "./store/state.js";
import { hashToken } from "./tokens/stream.js";

type Steps<Result = void> = Generator<string | undefined, Result>;

/** By document: a sum of hashes of its length and its occurrences, whichever form holds them. */
type Digests = Map<number, number>;

/** Numbers and batches depend on the order of writes, so the two spaces are compared record by record. */
export function* checkText(space: KeySpace, rebuilt: KeySpace): Steps {
  const actual = yield* digest(space);
  const expected = yield* digest(rebuilt);
  const state = new State().load(space);
  const wanted = new State().load(rebuilt);
  if (state.documents !== wanted.documents || state.tokens !== wanted.tokens)
    yield "its statistics are wrong";
  const count = (section: number) => space.count(startOf(section), startOf(section + 1));
  if ([count(NUMBERS), count(DOCUMENTS), actual.size].some((documents) => documents !== wanted.documents)) {
    yield "it holds the wrong number of documents";
  }
  const inverted = loadSegments(space).reduce((sum, segment) => sum + liveTokens(segment), 0);
  if (inverted + state.pendingTokens !== state.tokens) yield "its segments do not add up";
  const singles = Number(wanted.documents > 0) + Number(space.has(startOf(SEGMENTS)));
  const others = space.count(startOf(NUMBERS), startOf(PENDING + 1));
  if (space.count() !== singles + others) yield "an entry belongs to no part of the index";

  for (const [model, sum] of expected) {
    const document = describe(rebuilt, model);
    const number = documentNumber(space, Span.of(readDocument(rebuilt, model).primaryKey.copy()));
    if (number === undefined) yield "it lacks a record";
    else if (describe(space, number) !== document) yield "a document has the wrong key or fields";
    else yield actual.get(number) === sum ? undefined : "a document's tokens differ from its record's";
  }
}

function describe(space: KeySpace, number: number): string {
  const { boundaries, primaryKey } = readDocument(space, number);
  return `${boundaries} ${primaryKey.subarray()}`;
}

function* digest(space: KeySpace): Steps<Digests> {
  const digests: Digests = new Map();
  yield* digestLengths(space, digests);
  yield* digestSegments(space, digests);
  yield* digestPending(space, digests);
  return digests;
}

function add(digests: Digests, document: number, hash: number): void {
  digests.set(document, ((digests.get(document) ?? 0) + hash) | 0);
}

function* digestLengths(space: KeySpace, digests: Digests): Steps {
  const lengths = new Lengths();
  for (const scan = space.scan(startOf(LENGTHS), startOf(LENGTHS + 1)); scan.next(); ) {
    const first = numberIn(scan.key) * CHUNK_DOCUMENTS;
    const before = digests.size;
    lengths.open(space);
    for (let document = first; document < first + CHUNK_DOCUMENTS; document++) {
      if (lengths.of(document) > 0) add(digests, document, lengths.of(document));
    }
    yield digests.size > before ? undefined : "a chunk of lengths is empty";
  }
}

/** Only the documents that are in `digests` already are live. */
function* digestSegments(space: KeySpace, digests: Digests): Steps {
  const reader = new SegmentReader().open(space);
  const { term } = reader;
  const positions = new Positions();
  let blocks = 0;
  for (const segment of withSources(loadSegments(space))) {
    for (let more = reader.seek(segment); more; more = reader.nextEntry()) {
      yield undefined;
      while (reader.nextPosting()) {
        positions.clear();
        reader.readOccurrences(positions);
        if (!digests.has(reader.document)) continue;
        for (const position of positions.values.subarray(0, positions.length))
          add(digests, reader.document, hashToken(term.bytes, term.start, term.end, position));
      }
      const keys = reader.finishedKeys;
      if (keys === undefined) continue;
      blocks++;
      if (compareSpans(...keys) !== 0) yield "a block is stored under the wrong key";
    }
  }
  if (blocks !== space.count(startOf(POSTINGS), startOf(POSTINGS + 1))) yield "a block belongs to no segment";
}

function* digestPending(space: KeySpace, digests: Digests): Steps {
  const pending = new PendingReader();
  for (const scan = scanPending(space); scan.next(); ) {
    const document = numberIn(scan.key);
    const { bytes, start, end } = pending.open(scan.value()).stream;
    let isFindable = true;
    add(digests, document, pending.length);
    for (let at = start, position = 0; at < end; at += 1 + bytes[at]!, position++) {
      if (bytes[at] === 0) continue;
      add(digests, document, hashToken(bytes, at + 1, at + 1 + bytes[at]!, position));
      isFindable &&= pending.mayHold(filterBitOf(bytes, at + 1, bytes[at]!));
    }
    yield isFindable ? undefined : "a document's filter hides one of its tokens";
  }
}
