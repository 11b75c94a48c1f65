import { BoundedCache, invalid, quoted } from "@coppice/base";
import {
  DELIMITED,
  enumeration,
  type FieldDescriptor,
  type MessageType,
  SCALARS,
  siblingsOf,
  tagOf,
  wireTypeOf,
} from "@coppice/records";

// A row has no names and no types: both sides know its columns from the schema.
//
//   | tag | one length for each column | the cells |
//
// The tag is 0 for no record, or else the width of each length: 1, 2 or 4 bytes. A length of all ones
// means unset. A length of 0 means empty: "", 0, false, or no elements.
export const ABSENT = 0;

/** The length that means unset, by the tag. */
export function unsetLength(width: number): number {
  return width === 1 ? 0xff : width === 2 ? 0xffff : 0xffff_ffff;
}

/** What a cell holds. `protobuf` is the field as a protobuf message would hold it, with its tags. */
export type CellKind = (typeof SCALARS)[keyof typeof SCALARS]["domain"] | "protobuf";

/** The length of each number's cell. The others have none that is fixed. */
const CELL_BYTES: Partial<Record<CellKind, number>> = {
  bool: 1,
  int32: 4,
  uint32: 4,
  float: 4,
  int64: 8,
  uint64: 8,
  double: 8,
};

/** One top-level field of a message. */
export interface Cell {
  readonly name: string;
  /** Its place among all the message's fields. */
  readonly index: number;
  readonly type: FieldDescriptor["type"];
  readonly kind: CellKind;
  /** 0 unless it is a number or a boolean. */
  readonly fixedBytes: number;
  readonly hasPresence: boolean;
  readonly enumeration: ReturnType<typeof enumeration> | undefined;
  /** The indexes of the other members of its `oneof`. */
  readonly siblings: readonly number[];
}

const REMEMBERED_SELECTIONS = 256;
const MAX_REMEMBERED_LENGTH = 4096;
const SEPARATOR = ",";

/** How the records of one collection travel as rows. */
export class Layout {
  readonly cells: readonly Cell[];
  /** Sparse: a cell under each protobuf tag that its field may be stored with. */
  readonly byTag: (Cell | undefined)[] = [];
  private readonly selections = new BoundedCache<string, readonly Cell[]>(REMEMBERED_SELECTIONS);

  constructor(
    readonly type: MessageType,
    readonly keyPaths: readonly string[],
  ) {
    const { messages, enums, root } = type.descriptor;
    const fields = messages[root]!;
    this.cells = fields.map((field, index) => {
      const kind = kindOf(field);
      const cell: Cell = {
        name: field.name,
        index,
        type: field.type,
        kind,
        fixedBytes: CELL_BYTES[kind] ?? 0,
        hasPresence: field.label === "optional",
        enumeration: field.type === "enum" ? enumeration(enums[field.typeName!]!) : undefined,
        siblings: siblingsOf(field, fields).map((sibling) => fields.indexOf(sibling)),
      };
      this.byTag[tagOf(field.number, wireTypeOf(field.type))] = cell;
      if (kind === "protobuf") this.byTag[tagOf(field.number, DELIMITED)] = cell;
      return cell;
    });
  }

  /** The columns of a row: the fields in a `selection` and those of the key, in the order declared. */
  columns(selection: string | undefined): readonly Cell[] {
    if (selection === undefined) return this.cells;
    const known = this.selections.get(selection);
    if (known !== undefined) return known;
    const names = new Set(selection === "" ? [] : selection.split(SEPARATOR));
    for (const field of names) {
      if (this.cells.some(({ name }) => name === field)) continue;
      throw invalid(`${this.type.name} has no top-level field ${quoted(field)}`, {
        field,
      });
    }
    for (const path of this.keyPaths) names.add(path.split(".")[0]!);
    const columns = this.cells.filter(({ name }) => names.has(name));
    if (selection.length <= MAX_REMEMBERED_LENGTH) this.selections.set(selection, columns);
    return columns;
  }
}

/** A caller's `select` as it travels: one string, by which both sides find its columns again. */
export function selectionOf(select: unknown): string | undefined {
  if (select === undefined) return undefined;
  const isName = (name: unknown) => typeof name === "string" && name !== "" && !name.includes(SEPARATOR);
  if (Array.isArray(select) && select.every(isName)) return select.join(SEPARATOR);
  throw invalid("select is an array of fields");
}

function kindOf({ type, label }: FieldDescriptor): CellKind {
  if (type === "message" || label === "repeated" || label === "map") return "protobuf";
  return type === "enum" ? "int32" : SCALARS[type].domain;
}
