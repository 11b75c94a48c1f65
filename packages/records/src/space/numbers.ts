import { ByteReader, ByteWriter, type Span } from "@coppice/base";

// A value that holds one number: | varint |

const reader = new ByteReader();
const encoded = new ByteWriter();

/** An entry that is missing counts as 0. */
export function readNumber(stored: Span | undefined): number {
  return stored === undefined ? 0 : reader.open(stored).varint();
}

/** It is valid until the next call. */
export function encodeNumber(value: number): Span {
  return encoded.reset().varint(value);
}
