import { invalid } from "@coppice/base";
import type { RowDecoder } from "../collections/row-format.js";
import type { Field } from "../keys/field.js";
import type { Table } from "../schema/table.js";
import { Ordering, sortTermsOf } from "./ordering.js";
import { type Route, routesOf } from "./plan/route.js";
import { Projection } from "./projection.js";
import { ShapeCache } from "./shape-cache.js";

/** The most fields that one `select` may name. */
const MAX_SELECTED_FIELDS = 1000;

/** No field has this signature: only computed ones go by name, and theirs hold no dot. */
const DESCENDING = ".desc";

const byTable = new WeakMap<Table, Prepared>();

/** The work of querying a table that depends on no operand, done once for each schema. */
export class Prepared {
  readonly routes: readonly Route[];
  readonly keyOrder: Ordering;
  /** The fields that make up a record, in the order in which the codec sets them. A list's has more to it. */
  readonly wholeRecord: readonly Field[] | undefined;
  private readonly orderings = new ShapeCache<Ordering>();
  private readonly projections = new ShapeCache<Projection>();
  private readonly decoders = new ShapeCache<RowDecoder>();

  private constructor(readonly table: Table) {
    this.routes = routesOf(table);
    this.keyOrder = new Ordering(table, []);
    const { fields } = table.format;
    const declared = fields.declared.map(({ name }) => fields.get(name));
    this.wholeRecord =
      table.kind === "list" ? undefined : declared.sort((a, b) => Number(a.nullable) - Number(b.nullable));
  }

  static of(table: Table): Prepared {
    let prepared = byTable.get(table);
    if (prepared === undefined) {
      prepared = new Prepared(table);
      byTable.set(table, prepared);
    }
    return prepared;
  }

  /** `undefined` for an empty `orderBy`, which asks for no order. */
  ordering(orderBy: unknown): Ordering | undefined {
    const terms = sortTermsOf(orderBy);
    if (terms.length === 0) return undefined;
    const { fields } = this.table.format;
    const names: string[] = [];
    for (const term of terms) {
      if (typeof term === "string") names.push(fields.get(term).signature);
      else names.push(DESCENDING, fields.get(term.desc).signature);
    }
    return this.orderings.get(names, () => new Ordering(this.table, terms));
  }

  /** A caller's `select`, after the fields of the key. */
  selection(select: unknown): Projection {
    if (!Array.isArray(select) || select.length > MAX_SELECTED_FIELDS) {
      throw invalid(`select takes an array of at most ${MAX_SELECTED_FIELDS} fields`);
    }
    const { fields, key } = this.table.format;
    const selected = key.columns.map((column) => column.field);
    for (const path of select) selected.push(fields.get(path));
    return this.projection(selected);
  }

  projection(fields: readonly Field[]): Projection {
    const names = fields.map((field) => field.signature);
    return this.projections.get(names, () => new Projection(this.table, fields));
  }

  /** Decodes what `fields` read, and steps over the rest. Without them, it decodes everything. */
  decoder(fields: readonly Field[] | undefined): RowDecoder {
    const { format } = this.table;
    if (fields === undefined) return format.decode;
    const names: string[] = [];
    for (const { sources } of fields) {
      if (sources === undefined) return format.decode;
      for (const name of sources) if (!names.includes(name)) names.push(name);
    }
    return this.decoders.get(names, () => format.decoding(names));
  }
}
