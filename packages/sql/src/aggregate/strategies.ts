import {
  allOf,
  explainPlan,
  type Field,
  findTotals,
  isSameField,
  isUnset,
  openPlan,
  type Plan,
  type Predicate,
  Prepared,
  planRequest,
  requestAll,
  type Store,
  type TotalsAccess,
} from "@coppice/records";
import type { Measure } from "./accumulators.js";
import type { Groups } from "./groups.js";

/** What a statement with aggregates asks of one tenant. */
export interface Question {
  readonly store: Store;
  readonly predicate: Predicate;
  readonly grouping: readonly Field[];
  readonly measures: readonly Measure[];
}

/** A part of the work, which feeds some measures of the groups. */
export interface Step {
  run(groups: Groups): void;
  explain(): string;
}

/** A step for each measure, if none of them needs a scan. Otherwise one scan serves them all. */
export function stepsFor(question: Question): Step[] {
  const { store, predicate, grouping, measures } = question;
  const indexes = findTotals(store, predicate, grouping);
  if (measures.length === 0)
    return [indexes[0] === undefined ? scanStep(question) : totalsStep(indexes[0], [])];
  const fitting = measures.map((measure) => indexes.find((access) => fits(access, measure)));
  const steps = [...new Set(fitting)].flatMap((access) =>
    access === undefined
      ? []
      : totalsStep(
          access,
          fitting.flatMap((other, place) => (other === access ? place : [])),
        ),
  );
  for (const [place, measure] of measures.entries()) {
    if (fitting[place] !== undefined) continue;
    const step = grouping.length === 0 ? shortcut(question, measure, place) : undefined;
    if (step === undefined) return [scanStep(question)];
    steps.push(step);
  }
  return steps;
}

function fits({ aggregate, splitsGroups }: TotalsAccess, { name, field }: Measure): boolean {
  if (name === "COUNT" && !field?.nullable) return true;
  if (name === "MIN" || name === "MAX" || aggregate.field === undefined) return false;
  if (!isSameField(aggregate.field, field!)) return false;
  if (name === "COUNT") return true;
  // An index rounds each floating total, and a sum of rounded sums is not exact.
  const type = field!.order!.name;
  return aggregate.sums && type !== "computed" && (type === "integer" || !splitsGroups);
}

function totalsStep(access: TotalsAccess, places: readonly number[]): Step {
  return {
    run(groups) {
      for (const totals of access.read()) {
        if (groups.isFull) return;
        const { accumulators } = groups.find(totals.group);
        for (const place of places) accumulators[place]!.merge!(totals);
      }
    },
    explain: () => `totals from index ${access.index.name}`,
  };
}

/** Without groups, the tree's counts may give a count, and the end of an index an extreme. */
function shortcut(
  { store, predicate, measures }: Question,
  { name, field }: Measure,
  place: number,
): Step | undefined {
  if (name === "SUM" || name === "AVG" || field?.order?.name === "computed") return undefined;
  const prepared = Prepared.of(store.table);
  const present = field === undefined ? predicate : allOf([predicate, isUnset(field, true)]);
  const request =
    name === "COUNT"
      ? requestAll(prepared, present, [])
      : {
          ...requestAll(prepared, present, [field!]),
          ordering: prepared.ordering(name === "MIN" ? field!.path : { desc: field!.path }),
          limit: 1,
        };
  const plan = planRequest(store, request);
  // Several measures that each read every record had better share the reading.
  if (plan.sorts || (plan.residualCount > 0 && measures.length > 1)) return undefined;
  return {
    run(groups) {
      const accumulator = groups.find([]).accumulators[place]!;
      const rows = openPlan(store, plan);
      if (name === "COUNT") {
        const count = rows.skip(Number.POSITIVE_INFINITY);
        accumulator.merge!({ group: [], records: count, present: count, sum: 0 });
      } else if (rows.next()) accumulator.add(field!.read(rows.row()));
    },
    explain: () =>
      describe(store, plan, name === "COUNT" ? "count" : `take the first for ${name}(${field!.path})`),
  };
}

function scanStep({ store, predicate, grouping, measures }: Question): Step {
  const fields = measures.map((measure) => measure.field);
  const needed = [...grouping, ...fields.filter((field) => field !== undefined)];
  const plan = planRequest(store, requestAll(Prepared.of(store.table), predicate, needed));
  return {
    run(groups) {
      const values: unknown[] = grouping.map(() => undefined);
      for (const rows = openPlan(store, plan); !groups.isFull && rows.next(); ) {
        const row = rows.row();
        for (let i = 0; i < grouping.length; i++) values[i] = grouping[i]!.read(row);
        const { accumulators } = groups.find(values);
        for (let i = 0; i < fields.length; i++) {
          const value = fields[i] === undefined ? row : fields[i]!.read(row);
          if (value !== undefined) accumulators[i]!.add(value);
        }
      }
    },
    explain: () =>
      describe(
        store,
        plan,
        grouping.length === 0 ? "aggregate" : `group by ${grouping.map(({ path }) => path).join(", ")}`,
      ),
  };
}

function describe(store: Store, plan: Plan, last: string): string {
  return `${explainPlan(store, plan).text}\n${last}`;
}
