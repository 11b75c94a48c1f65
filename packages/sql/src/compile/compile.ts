import { quoted } from "@coppice/base";
import type { Catalog, Table } from "@coppice/records";
import { Summary } from "../aggregate/summary.js";
import { keyConstants } from "../key-select.js";
import type { Statement } from "../syntax/ast.js";
import { faultAt } from "../syntax/errors.js";
import { Get } from "./get.js";
import type { Program } from "./program.js";
import { Scope } from "./scope.js";
import { Select } from "./select.js";

export interface Compiled {
  readonly statement: Statement;
  readonly table: Table;
  readonly program: Program;
}

/** Checks the names in `statement` against a schema, and chooses how to run it. */
export function compile(statement: Statement, catalog: Catalog): Compiled {
  const { name, at } = statement.collection;
  const table = catalog.find(name);
  if (table === undefined) {
    throw faultAt(statement.text, at, `there is no collection ${quoted(name)}`, "INVALID", {
      collection: name,
    });
  }
  return { statement, table, program: programFor(new Scope(statement, table)) };
}

function programFor(scope: Scope): Program {
  const { statement, outputs, table } = scope;
  const terms = [...outputs, ...statement.orderBy].map(({ term }) => term);
  if (statement.groupBy.length > 0 || terms.some((term) => term.kind === "aggregate"))
    return new Summary(scope);
  const select = new Select(scope);
  const keyPaths = table.format.key.columns.map((column) => column.field.path);
  const constants = keyConstants(statement, keyPaths, (column) =>
    scope.identity(scope.unalias(column) as typeof column),
  );
  return constants === undefined ? select : new Get(constants, select);
}
