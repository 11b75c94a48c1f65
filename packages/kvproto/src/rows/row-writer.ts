import type { ByteWriter, Span } from "@coppice/base";
import { WireReader } from "@coppice/records";
import { type Cell, type Layout, unsetLength } from "./layout.js";

const MISSING = -1;

/** Turns stored protobuf into rows, without making a record or a string. */
export class RowWriter {
  // By field, for the record at hand: where its cell's bytes start and end, and how many of those are its own.
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  private readonly lengths: Int32Array;

  constructor(readonly layout: Layout) {
    this.starts = new Int32Array(layout.cells.length);
    this.ends = new Int32Array(layout.cells.length);
    this.lengths = new Int32Array(layout.cells.length);
  }

  /** Appends the `columns` of the record that runs from `start` to the end of `stored`. */
  write(out: ByteWriter, columns: readonly Cell[], stored: Span, start: number): void {
    const reader = new WireReader(stored, start, stored.end);
    this.locate(reader);
    this.writeLengths(out, columns);
    for (const cell of columns) {
      const length = this.lengths[cell.index]!;
      if (length === MISSING) continue;
      const from = this.starts[cell.index]!;
      const to = this.ends[cell.index]!;
      reader.offset = from;
      if (cell.fixedBytes > 0) writeNumber(out, cell, reader);
      else if (to - from === length) out.span(stored, from, to);
      else this.gather(out, cell, stored, reader);
    }
  }

  /** As in protobuf, the last occurrence of a scalar wins, and those of any other field add up. */
  private locate(reader: WireReader): void {
    const { starts, ends, lengths } = this;
    const { byTag } = this.layout;
    for (let index = 0; index < lengths.length; index++) lengths[index] = MISSING;
    while (reader.more()) {
      const tagStart = reader.offset;
      const tag = reader.tag();
      const cell = byTag[tag];
      if (cell === undefined) {
        reader.skip(tag);
        continue;
      }
      const { index } = cell;
      if (cell.kind === "protobuf") {
        reader.skip(tag);
        if (lengths[index] === MISSING) starts[index] = tagStart;
        lengths[index] = Math.max(0, lengths[index]!) + reader.offset - tagStart;
      } else if (cell.fixedBytes > 0) {
        starts[index] = reader.offset;
        reader.skip(tag);
        lengths[index] = cell.fixedBytes;
      } else {
        starts[index] = reader.delimited();
        lengths[index] = reader.offset - starts[index];
      }
      ends[index] = reader.offset;
      for (const sibling of cell.siblings) lengths[sibling] = MISSING;
    }
  }

  private writeLengths(out: ByteWriter, columns: readonly Cell[]): void {
    const { lengths } = this;
    let longest = 0;
    for (const { index } of columns) longest = Math.max(longest, lengths[index]!);
    const width = longest < unsetLength(1) ? 1 : longest < unsetLength(2) ? 2 : 4;
    // Each length is written four bytes wide, and the next one covers the excess.
    out.byte(width).reserve(width * columns.length + 4);
    for (const { index, hasPresence } of columns) {
      out.view.setInt32(out.end, hasPresence ? lengths[index]! : Math.max(0, lengths[index]!), true);
      out.end += width;
    }
  }

  /** Copies the occurrences of a field that has other fields between them. */
  private gather(out: ByteWriter, cell: Cell, stored: Span, reader: WireReader): void {
    while (reader.offset < this.ends[cell.index]!) {
      const tagStart = reader.offset;
      const tag = reader.tag();
      reader.skip(tag);
      if (this.layout.byTag[tag] === cell) out.span(stored, tagStart, reader.offset);
    }
  }
}

function writeNumber(out: ByteWriter, { name, type, fixedBytes }: Cell, reader: WireReader): void {
  out.reserve(fixedBytes);
  const { view, end } = out;
  out.end += fixedBytes;
  if (type === "int32" || type === "enum") view.setInt32(end, reader.int32(name), true);
  else if (type === "int64" || type === "uint64") view.setBigInt64(end, reader.int64(), true);
  else if (type === "bool") view.setUint8(end, Number(reader.bool()));
  else if (type === "uint32") view.setUint32(end, reader.uint32(name), true);
  else if (type === "sint32") view.setInt32(end, reader.sint32(name), true);
  else if (type === "sint64") view.setBigInt64(end, reader.sint64(), true);
  // The rest are stored just as they travel.
  else for (let i = 0; i < fixedBytes; i += 4) view.setInt32(end + i, reader.sfixed32(), true);
}
