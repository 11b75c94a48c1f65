import { ByteWriter, invalid, type Span } from "@coppice/base";
import type { Store } from "../collections/store.js";
import type { AnyRecord } from "../proto/index.js";
import { positionOf, resumeRequest, sealPosition } from "./continuation.js";
import { explainPlan } from "./explain.js";
import { parseWhere } from "./filter/parse.js";
import { ALWAYS, type Predicate } from "./filter/predicate.js";
import type { Plan } from "./plan/plan.js";
import { planRequest } from "./plan/planner.js";
import { Prepared } from "./prepared.js";
import { type CheckedQuery, checkQuery, requestAll } from "./request.js";
import { openPlan } from "./run/open.js";
import type { Explanation, Page } from "./types.js";

/** One page of `query`. */
export function runQuery(store: Store, query: unknown): Page<AnyRecord> {
  const checked = checkQuery(Prepared.of(store.table), query, true);
  const { request, projection } = checked;
  const plan = planQuery(store, checked);
  const rows = openPlan(store, plan);
  const items: AnyRecord[] = [];
  while (items.length < request.limit) {
    if (!rows.next()) return { items, next: undefined };
    items.push(projection === undefined ? rows.row().record : projection.of(rows.row()));
  }
  const position = positionOf(plan, rows);
  return { items, next: rows.next() ? sealPosition(store, request, position) : undefined };
}

export function explainQuery(store: Store, query: unknown): Explanation {
  // An iterator takes no limit, and has no need of an order that a continuation can name.
  const paged = (query as { limit?: unknown } | null)?.limit !== undefined;
  return explainPlan(store, planQuery(store, checkQuery(Prepared.of(store.table), query, paged)));
}

/** `given` tells `count()` from `count(undefined)`, which may be a filter that went missing. */
export function countWhere(store: Store, where: unknown, given: boolean): number {
  const predicate = given ? parseWhere(store.table.format.fields, where) : ALWAYS;
  return openPlan(store, planAll(store, predicate)).skip(Number.POSITIVE_INFINITY);
}

/** The encoded primary keys of the records that pass `where`. Each may be deleted as it is given. */
export function* keysToDelete(store: Store, where: unknown): Iterable<Span> {
  const predicate = parseWhere(store.table.format.fields, where);
  if (Object.keys(where as object).length === 0) {
    throw invalid("deleteWhere({}) would delete every record; give a filter that says so");
  }
  // A delete runs index code, which has the same scratch buffers as the scan.
  const key = new ByteWriter();
  for (const rows = openPlan(store, planAll(store, predicate)); rows.next(); )
    yield key.reset().span(rows.key());
}

export function planQuery(store: Store, { request, token }: CheckedQuery): Plan {
  return planRequest(store, token === undefined ? request : resumeRequest(store, request, token));
}

function planAll(store: Store, predicate: Predicate): Plan {
  return planRequest(store, requestAll(Prepared.of(store.table), predicate, []));
}
