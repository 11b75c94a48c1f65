import { ByteWriter } from "@coppice/base";
import { PairReader, writePair } from "../space/pairs.js";
import type { Scan } from "../space/scan.js";

const BATCH_BYTES = 16 * 1024;

/** Builds never nest, so they share it. */
const batch = new ByteWriter();

/**
 * Walks a scan in copied batches, for a loop that writes elsewhere in the tree. The scan itself would have
 * to find its place again after every write.
 */
export class ReadAhead extends PairReader {
  constructor(private readonly scan: Scan) {
    super();
  }

  next(): boolean {
    if (this.rest.done) this.refill();
    if (this.rest.done) return false;
    this.read();
    return true;
  }

  private refill(): void {
    const { scan } = this;
    batch.recycle();
    while (batch.length < BATCH_BYTES && scan.next()) writePair(batch, scan.key, scan.value());
    this.rest.open(batch);
  }
}
