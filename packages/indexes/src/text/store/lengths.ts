import { ByteWriter } from "@coppice/base";
import type { KeySpace, WritableSpace } from "@coppice/records";
import { LENGTHS, numberedKey } from "./layout.js";

// A value of LENGTHS: | 256 lengths in tokens, u16 |. A length of 0 says that the document is gone, and
// its postings with it, though they stay in their blocks until a merge. A chunk of zeros is not stored.

export const CHUNK_DOCUMENTS = 256;
const LENGTH_BYTES = 2;
const CHUNK_BYTES = CHUNK_DOCUMENTS * LENGTH_BYTES;
const ZEROS = new Uint8Array(CHUNK_BYTES);
/** A rare word's documents seldom share a chunk, so the first lengths are read without keeping theirs. */
const MAX_GLANCES = 48;
/** A longer document is ranked as if it had this many tokens. */
export const MAX_LENGTH = 0xffff;

/** Reads and changes lengths during one call on one space. */
export class Lengths {
  private readonly chunks = new ByteWriter();
  private readonly offsets = new Map<number, number>();
  private readonly changed = new Set<number>();
  private space!: KeySpace;
  private chunk = -1;
  private offset = 0;
  private glances = 0;

  open(space: KeySpace): this {
    this.space = space;
    this.chunk = -1;
    this.glances = 0;
    this.chunks.recycle();
    if (this.offsets.size > 0) {
      this.offsets.clear();
      this.changed.clear();
    }
    return this;
  }

  /** It may read the space, which ends the life of any borrowed span. */
  of(document: number): number {
    if (this.glances < MAX_GLANCES && this.offsets.size === 0) return this.glance(document);
    const offset = this.locate(document);
    return this.chunks.view.getUint16(offset, true);
  }

  set(document: number, length: number): void {
    const offset = this.locate(document);
    this.chunks.view.setUint16(offset, length, true);
    this.changed.add(this.chunk);
  }

  save(space: WritableSpace): void {
    for (const chunk of this.changed) {
      const offset = this.offsets.get(chunk)!;
      const lengths = this.chunks.bytes.subarray(offset, offset + CHUNK_BYTES);
      if (lengths.some((byte) => byte !== 0)) space.put(numberedKey(LENGTHS, chunk), lengths);
      else space.delete(numberedKey(LENGTHS, chunk));
    }
  }

  private glance(document: number): number {
    this.glances++;
    const stored = this.space.find(numberedKey(LENGTHS, Math.floor(document / CHUNK_DOCUMENTS)));
    return stored?.view.getUint16(stored.start + (document % CHUNK_DOCUMENTS) * LENGTH_BYTES, true) ?? 0;
  }

  private locate(document: number): number {
    const chunk = Math.floor(document / CHUNK_DOCUMENTS);
    if (chunk !== this.chunk) {
      this.offset = this.offsets.get(chunk) ?? this.fetch(chunk);
      this.chunk = chunk;
    }
    return this.offset + (document - chunk * CHUNK_DOCUMENTS) * LENGTH_BYTES;
  }

  private fetch(chunk: number): number {
    const { chunks } = this;
    const offset = chunks.end;
    const stored = this.space.find(numberedKey(LENGTHS, chunk));
    if (stored === undefined) chunks.array(ZEROS);
    else chunks.span(stored);
    this.offsets.set(chunk, offset);
    return offset;
  }
}
