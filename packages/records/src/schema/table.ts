import type { RowDecoder, RowFormat } from "../collections/row-format.js";
import type { BoundIndex, IndexDefinition } from "../indexing/index-kind.js";
import type { Field } from "../keys/field.js";

/** A collection or a list, bound to the code that reads and indexes it. It is prepared once a schema. */
export class Table {
  private keyedDecoder: RowDecoder | undefined = undefined;
  private readonly indexDecoders = new Map<Index, RowDecoder>();

  constructor(
    readonly name: string,
    /** Its key space. */
    readonly id: number,
    readonly kind: "collection" | "list",
    readonly format: RowFormat,
    readonly indexes: readonly Index[],
  ) {}

  /** Decodes what a write needs of a record: the fields of its key, and those that its indexes read. */
  get decodeKeyed(): RowDecoder {
    const { format } = this;
    this.keyedDecoder ??= decoderOf(format, [
      format.key.inputs,
      ...this.indexes.filter((index) => index.format === format).map((index) => index.inputs),
    ]);
    return this.keyedDecoder;
  }

  /** Decodes what one index reads. */
  decoderFor(index: Index): RowDecoder {
    if (!this.indexDecoders.has(index))
      this.indexDecoders.set(index, decoderOf(index.format, [index.inputs]));
    return this.indexDecoders.get(index)!;
  }
}

function decoderOf(format: RowFormat, inputs: readonly Index["inputs"][]): RowDecoder {
  const sources = inputs.flat().flatMap((field) => field?.sources);
  return sources.includes(undefined) ? format.decode : format.decoding(sources as string[]);
}

export interface Index {
  readonly name: string;
  /** Its key space. */
  readonly id: number;
  /** The schema version that added it, or 0 if it is as old as its collection. */
  readonly since: number;
  /** Equal signatures mean equal stored bytes. */
  readonly signature: string;
  readonly definition: IndexDefinition;
  readonly bound: BoundIndex;
  /** The table's format, unless the index outlived fields that it reads. */
  readonly format: RowFormat;
  /** All that the index reads of a row, if its kind vouches for that. */
  readonly inputs: readonly Field[] | undefined;
  /** Set when this process can neither write nor read the index. */
  readonly lacksCode?: true;
}
