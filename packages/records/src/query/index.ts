// The types of a query, and the planner's own terms for another front end, such as SQL.

export { explainPlan } from "./explain.js";
export { type Comparator, comparatorOf } from "./filter/compare.js";
export type { Filter } from "./filter/filter.js";
export { type Comparison, orderOf, valuesComparing, valuesStartingWith } from "./filter/operand.js";
export { MAX_FILTER_TERMS } from "./filter/parse.js";
export {
  ALWAYS,
  allOf,
  anyOf,
  isSameField,
  isUnset,
  NEVER,
  type Predicate,
  within,
} from "./filter/predicate.js";
export { compareNullable } from "./filter/value-set.js";
export type { Plan } from "./plan/plan.js";
export { planRequest } from "./plan/planner.js";
export { findTotals, type TotalsAccess } from "./plan/totals.js";
export { Prepared } from "./prepared.js";
export { type Request, requestAll } from "./request.js";
export { openPlan } from "./run/open.js";
export type { Explanation, OrderBy, Page, Query, Selected, Where } from "./types.js";
