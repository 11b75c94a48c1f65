import { ByteWriter, encodeHex } from "@coppice/base";
import type { Fields } from "../../keys/fields.js";
import type { Row } from "../../keys/row.js";
import { parseWhere } from "./parse.js";
import type { Predicate } from "./predicate.js";
import { writeSignature } from "./signature.js";

/** A compiled `where`. */
export class Filter {
  constructor(readonly predicate: Predicate) {}

  /** Whether the filter is true of `row`, and neither false nor unknown. */
  test(row: Row): boolean {
    return this.predicate.test(row);
  }

  /** Names the filter by field numbers and values, so that it survives a rename. */
  get signature(): string {
    return encodeHex(writeSignature(new ByteWriter(), this.predicate).subarray());
  }
}

/** A wrong filter is `INVALID`. */
export function compileFilter(fields: Fields, where: unknown): Filter {
  return new Filter(parseWhere(fields, where));
}
