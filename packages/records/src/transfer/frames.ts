import { ByteWriter, CoppiceError, compareSpans, EMPTY, encodeText, invalid, Span } from "@coppice/base";
import { crc32 } from "#platform";

// A tenant export:
//
// | "coppice tenant 1\n" | frame… | an empty frame |
//
// 0             4             8
// | length, u32 | CRC-32, u32 | payload
//
// The sum covers the payloads of all frames so far, so frames cannot be lost or swapped unnoticed.

const MAGIC = "coppice tenant ";
const FORMAT_VERSION = 1;
const PREAMBLE = encodeText(`${MAGIC}${FORMAT_VERSION}\n`);
const CHECKSUM_OFFSET = 4;
const FRAME_HEADER_BYTES = 8;
/** Room for the largest value that the tree takes. */
const MAX_FRAME_BYTES = 160 * 1024 * 1024;

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export function damaged(what: string): CoppiceError {
  return new CoppiceError("CORRUPT", `the export ${what}; nothing was imported`);
}

/** Frames each payload, none of which may be empty. */
export async function* writeFrames(payloads: AsyncIterable<Span>): AsyncGenerator<Uint8Array> {
  let lead = Span.of(PREAMBLE);
  let checksum = 0;
  const frame = (payload: Span) => {
    const out = new ByteWriter(lead.length + FRAME_HEADER_BYTES + payload.length).span(lead);
    lead = EMPTY;
    checksum = crc32(payload.subarray(), checksum);
    out.view.setUint32(out.end, payload.length, true);
    out.view.setUint32(out.end + CHECKSUM_OFFSET, checksum, true);
    return out.reset(out.end + FRAME_HEADER_BYTES).span(payload).bytes;
  };
  for await (const payload of payloads) yield frame(payload);
  yield frame(EMPTY);
}

/** Yields each verified payload, in a buffer of its own. It ends only if the export is whole. */
export async function* readFrames(chunks: Chunks): AsyncGenerator<Span, void> {
  const input = new Input(chunks);
  try {
    const preamble = await input.take(PREAMBLE.length);
    if (compareSpans(preamble, Span.of(PREAMBLE)) !== 0) {
      throw damaged(`does not start as a tenant export of format version ${FORMAT_VERSION} does`);
    }
    for (let checksum = 0; ; ) {
      const header = (await input.take(FRAME_HEADER_BYTES)).view;
      const length = header.getUint32(0, true);
      if (length > MAX_FRAME_BYTES) throw damaged("is damaged");
      const payload = await input.take(length);
      checksum = crc32(payload.subarray(), checksum);
      if (checksum !== header.getUint32(CHECKSUM_OFFSET, true)) throw damaged("is damaged");
      if (length === 0) break;
      yield payload;
    }
    if (await input.fill()) throw damaged("goes on after its end");
  } finally {
    await input.close();
  }
}

/** Cuts chunks of any size into the lengths asked for. */
class Input {
  private readonly chunks: AsyncGenerator<Uint8Array>;
  private rest: Uint8Array = new Uint8Array(0);

  constructor(chunks: Chunks) {
    if (
      typeof chunks !== "object" ||
      chunks === null ||
      !(Symbol.asyncIterator in chunks || Symbol.iterator in chunks)
    ) {
      throw invalid("import takes an iterable of Uint8Array chunks");
    }
    this.chunks = (async function* () {
      yield* chunks;
    })();
  }

  /** Says whether any bytes are left. */
  async fill(): Promise<boolean> {
    while (this.rest.length === 0) {
      const { done, value } = await this.chunks.next();
      if (done) return false;
      if (!(value instanceof Uint8Array)) throw invalid("import takes an iterable of Uint8Array chunks");
      this.rest = value;
    }
    return true;
  }

  async take(length: number): Promise<Span> {
    // It grows with what arrives, since a damaged length must not cost memory.
    const taken = new ByteWriter();
    while (taken.length < length) {
      if (!(await this.fill())) throw damaged("is cut short");
      const count = Math.min(length - taken.length, this.rest.length);
      taken.array(this.rest.subarray(0, count));
      this.rest = this.rest.subarray(count);
    }
    return taken;
  }

  async close(): Promise<void> {
    await this.chunks.return(undefined);
  }
}
