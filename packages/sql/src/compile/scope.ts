import { quoted } from "@coppice/base";
import type { Field, Fields, Table } from "@coppice/records";
import type { Aggregate, Column, Statement, Term } from "../syntax/ast.js";
import { faultAt } from "../syntax/errors.js";
import { upperCase } from "../syntax/lexer.js";

/** A column of the result, once `*` is spelled out. */
export interface Output {
  readonly name: string;
  readonly term: Column | Aggregate;
}

/** What the names in a statement mean for one collection. */
export class Scope {
  readonly text: string;
  readonly outputs: readonly Output[];

  constructor(
    readonly statement: Statement,
    readonly table: Table,
  ) {
    this.text = statement.text;
    const { fields, key } = table.format;
    const virtualKeys = key.columns.flatMap(({ field }) => (field.path.startsWith("$") ? field.path : []));
    const everything = [...virtualKeys, ...fields.declared.map((field) => field.name)];
    this.outputs = statement.columns.flatMap((column): Output | Output[] =>
      column.kind === "result"
        ? column
        : everything.map((name) => ({ name, term: { kind: "column", at: column.at, names: [name] } })),
    );
    this.refuseClashes();
  }

  /** An unknown column is `INVALID`. */
  field(column: Column): Field {
    const field = this.findField(column);
    if (field !== undefined) return field;
    const path = column.names.join(".");
    const details = { collection: this.table.name, field: path };
    throw faultAt(
      this.text,
      column.at,
      `${this.table.name} has no column ${quoted(path)}`,
      "INVALID",
      details,
    );
  }

  /** Outside `ORDER BY`, a name is an alias only if no field has it. */
  unalias(term: Term): Term {
    return term.kind === "column" && this.findField(term) === undefined ? (this.aliased(term) ?? term) : term;
  }

  /** A term of `GROUP BY` or `ORDER BY`, where a number stands for that column of the result. */
  clauseTerm(given: Term, clause: "GROUP BY" | "ORDER BY"): Column | Aggregate {
    const term =
      clause === "ORDER BY" && given.kind === "column" ? (this.aliased(given) ?? given) : this.unalias(given);
    if (term.kind === "column" || term.kind === "aggregate") return term;
    const output =
      term.kind === "literal" && typeof term.value === "number" ? this.outputs[term.value - 1] : undefined;
    if (output !== undefined) return output.term;
    throw faultAt(
      this.text,
      term.at,
      `${clause} takes a column, or its number from 1 to ${this.outputs.length}`,
    );
  }

  /** Equal for terms that mean the same. */
  identity(term: Column | Aggregate): string {
    if (term.kind === "column") return this.field(term).path;
    return `${term.name}(${term.argument === undefined ? "*" : this.field(term.argument).path})`;
  }

  private aliased({ names }: Column): Term | undefined {
    const name = names.length === 1 ? upperCase(names[0]!) : undefined;
    for (const column of this.statement.columns) {
      if (column.kind === "result" && column.isAliased && upperCase(column.name) === name) return column.term;
    }
    return undefined;
  }

  private findField({ names }: Column): Field | undefined {
    const { fields } = this.table.format;
    const { name, alias = name } = this.statement.collection;
    const isQualified = names.length > 1 && upperCase(names[0]!) === upperCase(alias);
    return findField(fields, names) ?? (isQualified ? findField(fields, names.slice(1)) : undefined);
  }

  /** A row is an object, so a second column of one name would silently replace the first. */
  private refuseClashes(): void {
    const meanings = new Map<string, string>();
    for (const { name, term } of this.outputs) {
      const meaning = this.identity(term);
      if ((meanings.get(name) ?? meaning) !== meaning) {
        throw faultAt(this.text, term.at, `two columns are named ${quoted(name)}; give one an alias`);
      }
      meanings.set(name, meaning);
    }
  }
}

/** The exact spelling wins. Failing that, case does not matter, and the `.proto`'s own names work too. */
function findField(fields: Fields, names: readonly string[]): Field | undefined {
  const exact = fields.find(names.join("."));
  if (exact !== undefined) return exact;
  const path: string[] = [];
  let level: Fields | undefined = fields;
  for (const written of names.map(upperCase)) {
    const [only, second] = (level?.declared ?? []).filter(
      ({ name, protoName }) => upperCase(name) === written || upperCase(protoName) === written,
    );
    if (only === undefined || second !== undefined) return undefined;
    path.push(only.name);
    level = fields.find(path.join("."))?.elements();
  }
  return fields.find(path.join("."));
}
