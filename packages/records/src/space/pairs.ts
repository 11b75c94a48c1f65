import { ByteReader, type ByteWriter, EMPTY, Span } from "@coppice/base";

// An entry outside the tree: | key length, varint | key | value length, varint | value |

export function writePair(writer: ByteWriter, key: Span, value: Span): void {
  writer.varint(key.length).span(key).varint(value.length).span(value);
}

/** Reads what `writePair` wrote. */
export class PairReader {
  /** Both point into the reader's bytes, until the next `read`. */
  readonly key = new Span(EMPTY.bytes, EMPTY.view, 0, 0);
  readonly value = new Span(EMPTY.bytes, EMPTY.view, 0, 0);
  readonly rest = new ByteReader();

  read(): void {
    const { rest } = this;
    this.key.point(rest, rest.skip(rest.varint()), rest.start);
    this.value.point(rest, rest.skip(rest.varint()), rest.start);
  }
}
