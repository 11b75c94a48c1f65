import { ByteReader, ByteWriter, EMPTY, Span } from "@coppice/base";
import type { Scan } from "../space/scan.js";

const BATCH_BYTES = 16 * 1024;

// | key length | key | value length | value |…  Builds never nest, so they share it.
const batch = new ByteWriter();

/**
 * Walks a scan in copied batches, for a loop that writes elsewhere in the tree. The scan itself would have
 * to find its place again after every write.
 */
export class ReadAhead {
  /** Both are valid until the next move. */
  readonly key = new Span(EMPTY.bytes, EMPTY.view, 0, 0);
  readonly value = new Span(EMPTY.bytes, EMPTY.view, 0, 0);
  private readonly rest = new ByteReader();

  constructor(private readonly scan: Scan) {}

  next(): boolean {
    const { rest } = this;
    if (rest.done && this.refill().done) return false;
    this.key.point(rest, rest.skip(rest.varint()), rest.start);
    this.value.point(rest, rest.skip(rest.varint()), rest.start);
    return true;
  }

  private refill(): ByteReader {
    const { scan } = this;
    for (batch.recycle(); batch.length < BATCH_BYTES && scan.next(); ) {
      const value = scan.value();
      batch.varint(scan.key.length).span(scan.key).varint(value.length).span(value);
    }
    return this.rest.open(batch);
  }
}
