import type { Positions } from "../store/positions.js";

/** The live documents that hold a term or a phrase, in order. */
export class Postings {
  readonly documents: number[] = [];
  /** Document `i` has the occurrences from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: number[];
  /** The highest document so far. */
  last = -1;
  /** How many more live documents hold a single term, and were left out as no candidates. */
  omitted = 0;

  /** `positions` takes that of each occurrence, if the search needs them. Only the newest postings may add to it. */
  constructor(readonly positions: Positions | undefined) {
    this.starts = [positions?.length ?? 0];
  }

  /** Adds a document, whose `count` positions have been added already. */
  add(document: number, count: number): void {
    this.starts.push(this.starts[this.documents.length]! + count);
    this.documents.push(document);
    this.last = document;
  }

  countAt(index: number): number {
    return this.starts[index + 1]! - this.starts[index]!;
  }

  positionsAt(index: number): number[] {
    return Array.from(this.positions!.values.subarray(this.starts[index], this.starts[index + 1]));
  }
}

/** The occurrences of either term. */
export function either(a: Postings, b: Postings): Postings {
  const result = new Postings(a.positions);
  for (let i = 0, j = 0; i < a.documents.length || j < b.documents.length; ) {
    const left = i < a.documents.length ? a.documents[i]! : Infinity;
    const right = j < b.documents.length ? b.documents[j]! : Infinity;
    const inA = left <= right;
    const inB = right <= left;
    if (result.positions !== undefined) {
      const positions = [...(inA ? a.positionsAt(i) : []), ...(inB ? b.positionsAt(j) : [])];
      for (const position of positions.sort((x, y) => x - y)) result.positions.push(position);
    }
    const count = (inA ? a.countAt(i) : 0) + (inB ? b.countAt(j) : 0);
    result.add(inA ? a.documents[i]! : b.documents[j]!, count);
    if (inA) i++;
    if (inB) j++;
  }
  return result;
}

/** The occurrences of `a` that have one of `b` exactly `distance` positions later. Both need positions. */
export function followed(a: Postings, b: Postings, distance: number): Postings {
  const positions = a.positions!;
  const { values } = positions;
  const result = new Postings(positions);
  for (let i = 0, j = 0; i < a.documents.length && j < b.documents.length; ) {
    const order = a.documents[i]! - b.documents[j]!;
    if (order === 0) {
      const before = positions.length;
      for (let p = a.starts[i]!, q = b.starts[j]!; p < a.starts[i + 1]! && q < b.starts[j + 1]!; ) {
        const excess = values[q]! - values[p]! - distance;
        if (excess === 0) positions.push(values[p]!);
        if (excess >= 0) p++;
        else q++;
      }
      if (positions.length > before) result.add(a.documents[i]!, positions.length - before);
    }
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return result;
}

/** How many of the ascending `numbers` are at most `limit`. */
export function countUpTo(numbers: readonly number[], limit: number): number {
  let low = 0;
  let high = numbers.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numbers[middle]! <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
