import { ByteReader, ByteWriter, CoppiceError, type Span, writeString } from "@coppice/base";
import type { Store } from "../collections/store.js";
import { badToken, sealToken, unsealToken } from "../collections/token.js";
import { writeSignature } from "./filter/signature.js";
import type { Ordering } from "./ordering.js";
import type { Plan } from "./plan/plan.js";
import type { Request } from "./request.js";
import { RangeRows } from "./run/range-rows.js";
import type { Rows } from "./run/rows.js";

// | 0          | sort key |   under the orderBy, or in primary key order: any plan can go on from it
// | index's id | entry    |   without an orderBy, in that index's own order: only that index can

const SORT_KEY = 0;

const position = new ByteWriter();
const binding = new ByteWriter();

/** Where `rows` stand. It is valid until the next call. */
export function positionOf({ request, accesses }: Plan, rows: Rows): Span {
  const { ordering } = request;
  position.recycle();
  if (ordering !== undefined) {
    return ordering.finishSortKey(ordering.startSortKey(position.varint(SORT_KEY), rows.row()), rows.key());
  }
  const { index } = accesses[0]!.match.route;
  if (index !== undefined && rows instanceof RangeRows) return position.varint(index.id).span(rows.entry());
  return position.varint(SORT_KEY).span(rows.key());
}

/** A continuation of the caller's own `request`, at a position from `positionOf`. */
export function sealPosition(store: Store, request: Request, at: Span): string {
  return sealToken(store.view.id.key, bindingOf(request), at);
}

/** `request`, going on from `token`. The first page has skipped the offset. */
export function resumeRequest(store: Store, request: Request, token: unknown): Request {
  const reader = new ByteReader(unsealToken(store.view.id.key, bindingOf(request), token));
  const { prepared } = request;
  const indexId = readOrRefuse(() => reader.varint());
  if (indexId === SORT_KEY) {
    const ordering = request.ordering ?? prepared.keyOrder;
    if (!readOrRefuse(() => isSortKey(ordering, reader))) throw badToken();
    return { ...request, ordering, offset: 0, after: reader };
  }
  const route = prepared.routes.find(({ index }) => index?.id === indexId);
  const isUsable = route !== undefined && store.entries(route.index!) !== undefined;
  if (!isUsable || request.ordering !== undefined || (request.route ?? route) !== route) {
    const reason = "`after` follows the order of an index that this query can no longer use";
    throw new CoppiceError("BAD_TOKEN", `${reason}; start from the first page, or give an orderBy`);
  }
  return { ...request, route, offset: 0, after: reader };
}

/** What makes two queries the same: the limit, the selection and the plan may change between pages. */
function bindingOf({ prepared, ordering, predicate }: Request): Span {
  writeString(binding.recycle(), prepared.table.name);
  writeString(binding, ordering?.keys.signature ?? "");
  return writeSignature(binding, predicate);
}

/** The check of a token stops accidents, so what a forger wrote must still be harmless. */
function isSortKey(ordering: Ordering, sortKey: Span): boolean {
  return ordering.valuesOf(sortKey).every((value, i) => {
    const { field, order } = ordering.columns[i]!;
    return value === undefined ? field.nullable : order.accept(value) !== undefined;
  });
}

function readOrRefuse<T>(read: () => T): T {
  try {
    return read();
  } catch {
    throw badToken();
  }
}
