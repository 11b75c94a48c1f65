import { checkInteger, checkOptions, invalid, quoted, type Span } from "@coppice/base";
import type { Field } from "../keys/field.js";
import { parseWhere } from "./filter/parse.js";
import { ALWAYS, type Predicate } from "./filter/predicate.js";
import type { Ordering } from "./ordering.js";
import type { Route } from "./plan/route.js";
import type { Prepared } from "./prepared.js";
import type { Projection } from "./projection.js";

/** A checked query: what the planner plans, for `query` and for SQL alike. */
export interface Request {
  readonly prepared: Prepared;
  readonly predicate: Predicate;
  /** Missing when any order will do. */
  readonly ordering: Ordering | undefined;
  /** The fields that the caller will read, or `undefined` for whole records. */
  readonly fields: readonly Field[] | undefined;
  readonly offset: number;
  /** `Infinity` for all. */
  readonly limit: number;
  /** The only route that may be taken. */
  readonly route: Route | undefined;
  /** Whether the caller will ask for a continuation. Without `ordering`, only some orders can have one. */
  readonly paged: boolean;
  /** The position to go on from: a sort key or, without `ordering`, an entry of `route`. */
  readonly after: Span | undefined;
}

/** A caller's query, whose `after` is still sealed. */
export interface CheckedQuery {
  readonly request: Request;
  readonly projection: Projection | undefined;
  readonly token: unknown;
}

const OPTIONS = ["where", "orderBy", "limit", "offset", "after", "select", "index"];

/** With `paged`, `limit` is required. Anything wrong is `INVALID`. */
export function checkQuery(prepared: Prepared, query: unknown, paged: boolean): CheckedQuery {
  checkOptions(query, "a query", OPTIONS);
  const { where, orderBy, limit, offset, after, select, index } = query as Record<string, unknown>;
  if (paged && limit === undefined) throw invalid("a query needs a limit; use iterate for all matches");
  const projection = select === undefined ? undefined : prepared.selection(select);
  const request: Request = {
    prepared,
    predicate: where === undefined ? ALWAYS : parseWhere(prepared.table.format.fields, where),
    ordering: orderBy === undefined ? undefined : prepared.ordering(orderBy),
    fields: projection?.fields,
    offset: offset === undefined ? 0 : checkInteger(offset, "offset"),
    limit: limit === undefined ? Number.POSITIVE_INFINITY : checkInteger(limit, "limit", 1),
    route: index === undefined ? undefined : routeNamed(prepared, index),
    paged,
    after: undefined,
  };
  return { request, projection, token: after };
}

/** Asks for every record that passes `predicate`, in any order. */
export function requestAll(prepared: Prepared, predicate: Predicate, fields: Request["fields"]): Request {
  return {
    prepared,
    predicate,
    ordering: undefined,
    fields,
    offset: 0,
    limit: Number.POSITIVE_INFINITY,
    route: undefined,
    paged: false,
    after: undefined,
  };
}

function routeNamed({ routes, table }: Prepared, name: unknown): Route {
  // From the end, so that an index that is itself called "primary" can be named.
  const route = routes.findLast((candidate) => candidate.name === name);
  if (route !== undefined) return route;
  if (typeof name !== "string") throw invalid("index takes the name of an index");
  const exists = table.indexes.some((index) => index.name === name);
  const problem = exists ? "is of a kind that queries cannot scan" : "does not exist";
  throw invalid(`index ${quoted(name)} of ${table.name} ${problem}`, {
    collection: table.name,
    index: name,
  });
}
