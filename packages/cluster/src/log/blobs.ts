import { ByteReader, ByteWriter, randomInteger, Span } from "@coppice/base";
import type { ChunkKey } from "../engines/log-engine.js";
import type { Link } from "./link.js";

// A blob is a run of pieces, cut into chunks without regard to them. Each piece holds tree operations: one
// entry of a segment, or one slice of a snapshot.
//
// | length, u32 little-endian | piece | length | piece | …

/** Immutable bytes of any size. */
export interface Blob {
  /** The last entry that it holds the effect of. */
  readonly n: number;
  /** Random, since several nodes may write a blob for the same entry. */
  readonly id: number;
  readonly bytes: number;
}

const CHUNK_BYTES = 2 ** 20;
const LENGTH_BYTES = 4;
const CHUNKS_READ_AHEAD = 4;

/** A chunk has gone, most likely because a newer snapshot replaced it. */
export class MissingChunk extends Error {}

function keyOf(log: string, { n, id }: Omit<Blob, "bytes">, index: number): ChunkKey {
  return { log, n, id: `${id.toString(16)}-${index}` };
}

/** Stores `pieces`, each of which is read before the next is asked for. */
export async function writeBlob(
  link: Link,
  log: string,
  n: number,
  pieces: Iterable<Span> | AsyncIterable<Span>,
): Promise<Blob> {
  const blob = { n, id: randomInteger(link.runtime), bytes: 0 };
  const pending = new ByteWriter();
  /** Stores chunks for as long as `minBytes` are pending. */
  const flush = async (minBytes: number) => {
    const rest = new ByteReader(pending);
    while (rest.length >= minBytes) {
      const chunk = rest.bytes.slice(rest.skip(Math.min(rest.length, CHUNK_BYTES)), rest.start);
      const key = keyOf(log, blob, blob.bytes / CHUNK_BYTES);
      await link.retry((engine, timeoutMs) => engine.putChunk(key, chunk, timeoutMs));
      blob.bytes += chunk.length;
    }
    keepOnly(pending, rest);
  };
  for await (const piece of pieces) {
    pending.reserve(LENGTH_BYTES);
    pending.view.setUint32(pending.end, piece.length, true);
    pending.reset(pending.end + LENGTH_BYTES).span(piece);
    if (pending.length >= CHUNK_BYTES) await flush(CHUNK_BYTES);
  }
  await flush(1);
  return blob;
}

/** Yields the pieces, each valid until the next is asked for. */
export async function* readBlob(link: Link, log: string, blob: Blob): AsyncGenerator<Span> {
  const pending = new ByteWriter();
  for await (const chunk of chunksOf(link, log, blob)) {
    const rest = new ByteReader(pending.array(chunk));
    while (rest.length >= LENGTH_BYTES) {
      const length = rest.view.getUint32(rest.start, true);
      if (rest.length < LENGTH_BYTES + length) break;
      yield new Span(rest.bytes, rest.view, rest.skip(LENGTH_BYTES + length) + LENGTH_BYTES, rest.start);
    }
    keepOnly(pending, rest);
  }
}

async function* chunksOf(link: Link, log: string, blob: Blob): AsyncGenerator<Uint8Array> {
  const chunkCount = Math.ceil(blob.bytes / CHUNK_BYTES);
  const fetching: Promise<Uint8Array | undefined>[] = [];
  for (let index = 0; index < chunkCount; index++) {
    // The next chunks arrive while the caller works through this one.
    while (fetching.length < Math.min(CHUNKS_READ_AHEAD, chunkCount - index)) {
      const key = keyOf(log, blob, index + fetching.length);
      const chunk = link.retry((engine, timeoutMs) => engine.getChunk(key, timeoutMs));
      // It is never awaited if an earlier one fails.
      chunk.catch(() => {});
      fetching.push(chunk);
    }
    const chunk = await fetching.shift();
    if (chunk?.length !== Math.min(CHUNK_BYTES, blob.bytes - index * CHUNK_BYTES)) throw new MissingChunk();
    yield chunk;
  }
}

/** Drops all of `buffer` that comes before its tail, `rest`. */
function keepOnly(buffer: ByteWriter, rest: Span): void {
  if (rest.start > 0) buffer.bytes.copyWithin(0, rest.start, rest.end);
  buffer.reset(rest.length);
}

/** Drops the chunks that the snapshot at entry `n` has replaced. */
export function dropBlobsBefore(link: Link, log: string, n: number): Promise<void> {
  return link.retry((engine, timeoutMs) => engine.dropChunks(log, n, timeoutMs));
}
