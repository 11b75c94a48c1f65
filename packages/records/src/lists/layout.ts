import {
  ByteReader,
  ByteWriter,
  invalid,
  readElement,
  type Span,
  tooLarge,
  writeInteger,
  writeString,
} from "@coppice/base";

// All lists of a table share its two spaces:
//
//   items   (list, position)                   see item.ts
//   side    (HEAD, list)                       the least position that a push may take
//           (REVISION, list, position, index)  a value that `revise` superseded, as protobuf
//
// An item holds only its newest value, so a page never steps over history. The tree's counts give
// lengths and offsets. A head stands in for last items that were removed, so that no position is used twice.

export const HEAD = 0;
const REVISION = 1;

/** Of the encoded name. It leaves room for any position within `MAX_KEY_BYTES`. */
const MAX_NAME_BYTES = 1500;

const reader = new ByteReader();
const startBound = new ByteWriter();

export function checkName(name: unknown, what = "a list's name"): string {
  if (typeof name === "string" && name.isWellFormed()) return name;
  throw invalid(`${what} must be a string with no lone surrogate`);
}

/** Refuses to start a list whose name is too long. Reading such a list finds it empty. */
export function checkNameFits(name: string): void {
  const { length } = listKey(startBound, name);
  if (length > MAX_NAME_BYTES) throw tooLarge("the list's name", length, MAX_NAME_BYTES, { field: "$list" });
}

/** What the keys of all the list's items begin with. */
export function listKey(into: ByteWriter, name: string): ByteWriter {
  writeString(into.recycle(), name);
  return into;
}

export function itemKey(into: ByteWriter, name: string, position: number): ByteWriter {
  writeInteger(listKey(into, name), position);
  return into;
}

/** The position in an item's key, of which the list's name takes the first `nameBytes`. */
export function positionIn(key: Span, nameBytes: number): number {
  reader.open(key).skip(nameBytes);
  return readElement(reader) as number;
}

export function headKey(into: ByteWriter, name: string): ByteWriter {
  writeInteger(into.reset(), HEAD);
  writeString(into, name);
  return into;
}

/** What the keys of all the item's superseded values begin with. */
export function revisionsKey(into: ByteWriter, item: Span): ByteWriter {
  writeInteger(into.recycle(), REVISION);
  return into.span(item);
}
