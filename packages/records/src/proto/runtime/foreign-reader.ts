import { type CoppiceError, invalid } from "@coppice/base";
import { fieldError } from "./field-error.js";
import { WireReader } from "./reader.js";

const strictDecoder = new TextDecoder("utf-8", { ignoreBOM: true, fatal: true });

/** Reads bytes that a caller brought, which no checksum vouches for. What is wrong with them is `INVALID`. */
export class ForeignReader extends WireReader {
  override missing(field: string): never {
    throw fieldError(field, "is required");
  }

  override string(): string {
    const payload = this.payload();
    try {
      return strictDecoder.decode(payload);
    } catch {
      throw this.malformed("a string is not UTF-8");
    }
  }

  protected override malformed(what: string): CoppiceError {
    return invalid(`the bytes are not a protobuf message: ${what}`);
  }
}
