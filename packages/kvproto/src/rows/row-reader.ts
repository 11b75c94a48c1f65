import { ByteWriter, decodeText, type Span } from "@coppice/base";
import type { AnyRecord } from "@coppice/records";
import { ABSENT, type Cell, type Layout, unsetLength } from "./layout.js";
import { malformed, type ValueReader } from "./value-reader.js";

const protobuf = new ByteWriter();

/** Consumes one row, and gives the record that a local read would. Fields outside `columns` read as defaults. */
export function readRow(body: ValueReader, layout: Layout, columns: readonly Cell[]): AnyRecord | undefined {
  const width = body.byte();
  if (width === ABSENT) return undefined;
  if (width !== 1 && width !== 2 && width !== 4) throw malformed("a row has an unknown tag");
  const lengthsStart = body.skip(width * columns.length);
  const unset = unsetLength(width);
  let cellStart = body.start;

  // The type's own decoder reads the nested and repeated fields, and makes the record with its defaults.
  protobuf.recycle();
  for (let i = 0; i < columns.length; i++) {
    const length = lengthAt(body, lengthsStart + i * width, width);
    if (length === unset) continue;
    const start = body.skip(length);
    if (columns[i]!.kind === "protobuf") protobuf.span(body, start, start + length);
  }
  const record: Record<string, unknown> = layout.type.codec.read(protobuf, 0, protobuf.end);

  for (let i = 0; i < columns.length; i++) {
    const cell = columns[i]!;
    const length = lengthAt(body, lengthsStart + i * width, width);
    if (length === unset) continue;
    if (cell.kind !== "protobuf" && (length > 0 || cell.hasPresence)) {
      record[cell.name] = readScalar(body, cellStart, length, cell);
    }
    cellStart += length;
  }
  return record;
}

function lengthAt({ view }: Span, offset: number, width: number): number {
  if (width === 1) return view.getUint8(offset);
  return width === 2 ? view.getUint16(offset, true) : view.getUint32(offset, true);
}

function readScalar(body: Span, start: number, length: number, cell: Cell): unknown {
  const { bytes, view } = body;
  if (cell.kind === "string") return decodeText(body.subarray(start, start + length));
  if (cell.kind === "bytes") return bytes.slice(start, start + length);
  if (length !== cell.fixedBytes) throw malformed("a number has the wrong length");
  switch (cell.kind) {
    case "int32": {
      const number = view.getInt32(start, true);
      return cell.enumeration === undefined ? number : cell.enumeration.fromNumber(number);
    }
    case "uint32":
      return view.getUint32(start, true);
    case "int64":
      return view.getBigInt64(start, true);
    case "uint64":
      return view.getBigUint64(start, true);
    case "float":
      return view.getFloat32(start, true);
    case "double":
      return view.getFloat64(start, true);
    default:
      return view.getUint8(start) !== 0;
  }
}
