import {
  type Comparator,
  comparatorOf,
  compareNullable,
  DOUBLE,
  type Field,
  orderOf,
  type Store,
} from "@coppice/records";
import type { Program } from "../compile/program.js";
import type { Scope } from "../compile/scope.js";
import { type Binder, compileWhere } from "../compile/where.js";
import { type Parameters, windowOf } from "../parameters.js";
import { RowShape, type SqlRow } from "../row-shape.js";
import type { Aggregate, Column } from "../syntax/ast.js";
import { faultAt, locating } from "../syntax/errors.js";
import { type Measure, measureOf } from "./accumulators.js";
import { Groups } from "./groups.js";
import { type Step, stepsFor } from "./strategies.js";

/** A finished group: the values of the grouping, then those of the measures. */
type Cells = readonly unknown[];

interface SortCell {
  readonly cell: number;
  readonly compare: Comparator;
  readonly sign: 1 | -1;
}

/** A statement with aggregates or `GROUP BY`: one row for each group. */
export class Summary implements Program {
  private readonly grouping: readonly Field[];
  private readonly measures: Measure[] = [];
  /** What each cell holds, as `Scope.identity` names it. */
  private readonly identities: string[];
  private readonly shape: RowShape<Cells>;
  private readonly order: readonly SortCell[];
  private readonly bind: Binder;

  constructor(private readonly scope: Scope) {
    const { statement, text, outputs } = scope;
    this.grouping = statement.groupBy.map((given) => {
      const term = scope.clauseTerm(given, "GROUP BY");
      if (term.kind === "aggregate")
        throw faultAt(text, given.at, `${term.name} is not supported in GROUP BY`);
      const field = scope.field(term);
      locating(text, given.at, () => orderOf(field));
      return field;
    });
    this.identities = this.grouping.map((field) => field.path);
    this.shape = new RowShape(
      outputs.map(({ name, term }) => {
        const cell = this.cellOf(term);
        return { name, read: (cells: Cells) => cells[cell] };
      }),
    );
    // Groups that the ORDER BY leaves tied come in the order of their own values, whatever the plan.
    this.order = [
      ...statement.orderBy.map(({ term, descending }) =>
        this.sortCell(this.cellOf(scope.clauseTerm(term, "ORDER BY")), descending),
      ),
      ...this.grouping.map((_, cell) => this.sortCell(cell, false)),
    ];
    this.bind = compileWhere(scope);
  }

  /** If it stops at `enoughRows`, the rows are unfinished, and only show how large the result is. */
  run(store: Store, parameters: Parameters, enoughRows: number): SqlRow[] {
    const { offset, limit } = windowOf(this.scope.statement, parameters);
    const groups = new Groups(
      this.grouping,
      this.measures,
      limit > enoughRows ? offset + enoughRows : Infinity,
    );
    for (const step of this.steps(store, parameters)) step.run(groups);
    return groups.all
      .map(({ values, accumulators }) => values.concat(accumulators.map((each) => each.result())))
      .sort((a, b) => this.compare(a, b))
      .slice(offset, offset + limit)
      .map((cells) => this.shape.of(cells));
  }

  explain(store: Store, parameters: Parameters): string {
    const lines = this.steps(store, parameters).map((step) => step.explain());
    if (this.scope.statement.orderBy.length > 0) lines.push("sort the groups");
    return lines.join("\n");
  }

  private steps(store: Store, parameters: Parameters): Step[] {
    return stepsFor({
      store,
      predicate: this.bind(parameters),
      grouping: this.grouping,
      measures: this.measures,
    });
  }

  /** The cell that holds `term`. An aggregate that is met for the first time gets one. */
  private cellOf(term: Column | Aggregate): number {
    const { scope } = this;
    const identity = scope.identity(term);
    const known = this.identities.indexOf(identity);
    if (known >= 0) return known;
    if (term.kind === "column") {
      throw faultAt(
        scope.text,
        term.at,
        `${identity} must be in GROUP BY, or inside an aggregate`,
        "INVALID",
        { field: identity },
      );
    }
    const field = term.argument && scope.field(term.argument);
    this.measures.push(locating(scope.text, term.at, () => measureOf(term.name, field)));
    return this.identities.push(identity) - 1;
  }

  private sortCell(cell: number, descending: boolean): SortCell {
    const measure = this.measures[cell - this.grouping.length];
    const isNumber = measure !== undefined && measure.name !== "MIN" && measure.name !== "MAX";
    const order = isNumber ? DOUBLE : (measure?.field ?? this.grouping[cell]!).order!;
    return { cell, compare: comparatorOf(order), sign: descending ? -1 : 1 };
  }

  private compare(a: Cells, b: Cells): number {
    for (const { cell, compare, sign } of this.order) {
      const side = compareNullable(compare, a[cell], b[cell]);
      if (side !== 0) return side * sign;
    }
    return 0;
  }
}
