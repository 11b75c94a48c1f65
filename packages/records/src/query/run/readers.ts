import { ByteReader, corrupt, type Span, skipElement } from "@coppice/base";
import type { RowDecoder } from "../../collections/row-format.js";
import type { Store } from "../../collections/store.js";
import { primaryKeyOf } from "../../indexing/entry.js";
import { readValue } from "../../keys/field.js";
import type { Order } from "../../keys/order.js";
import type { Row } from "../../keys/row.js";
import type { Scan } from "../../space/scan.js";
import { fieldsOf } from "../filter/predicate.js";
import type { Access } from "../plan/access.js";
import { coveredFields, resultFields } from "../plan/covering.js";
import type { Route } from "../plan/route.js";
import type { Projection } from "../projection.js";
import type { Request } from "../request.js";

const MAX_CACHED_PAGE = 1000;

/** Turns the entry that a scan stands on into a row. */
export interface EntryReader {
  key(scan: Scan): Span;
  /** At least the fields that the access has left to test, or `undefined` for a tombstone. */
  probe(scan: Scan): Row | undefined;
  /** At least the fields of the result. `probed` is what `probe` gave, if it was asked. */
  result(scan: Scan, probed: Row | undefined): Row;
}

export function readerFor(store: Store, access: Access, request: Request): EntryReader {
  const { route, residual } = access.match;
  const { prepared } = request;
  if (route.index === undefined) {
    // A page is worth caching, and likely to be read again. A scan is neither.
    const isCached =
      request.fields === undefined && request.limit <= MAX_CACHED_PAGE && store.view.cache !== undefined;
    const result: RowDecoder = isCached ? (key) => store.row(key) : prepared.decoder(resultFields(request));
    return new RecordReader(
      residual.length === 0 ? result : prepared.decoder([...fieldsOf(residual)]),
      result,
    );
  }
  const covered = coveredFields(access, request);
  return covered
    ? new CoveringReader(store, route, prepared.projection(covered))
    : new FetchingReader(store, route);
}

/** Reads the collection itself. A record that fails the filter is decoded no further than the filter looks. */
class RecordReader implements EntryReader {
  constructor(
    private readonly decodeProbe: RowDecoder,
    private readonly decodeResult: RowDecoder,
  ) {}

  key(scan: Scan): Span {
    return scan.key;
  }

  probe(scan: Scan): Row | undefined {
    return this.decodeProbe(scan.key, scan.value());
  }

  result(scan: Scan, probed: Row | undefined): Row {
    if (probed !== undefined && this.decodeProbe === this.decodeResult) return probed;
    return this.decodeResult(scan.key, scan.value())!;
  }
}

/** Follows an index entry to its record. */
class FetchingReader implements EntryReader {
  constructor(
    private readonly store: Store,
    protected readonly route: Route,
  ) {}

  key(scan: Scan): Span {
    return primaryKeyOf(scan.key, this.route.keys);
  }

  probe(scan: Scan): Row {
    const row = this.store.row(this.key(scan));
    if (row !== undefined) return row;
    const details = { collection: this.store.table.name, index: this.route.name };
    throw corrupt(`index ${details.collection}.${details.index} has an entry without a record`, details);
  }

  result(scan: Scan, probed: Row | undefined): Row {
    return probed ?? this.probe(scan);
  }
}

/** An element of an entry that is wanted, and its place among the projection's fields. */
type Slot = { readonly order: Order; readonly place: number } | undefined;

const elements = new ByteReader();

/** Builds the row from the index entry alone. */
class CoveringReader extends FetchingReader {
  /** Each ends at its last wanted element: the rest need not even be stepped over. */
  private readonly keySlots: Slot[] = [];
  private readonly valueSlots: Slot[] = [];
  private readonly values: unknown[] = [];

  constructor(
    store: Store,
    route: Route,
    private readonly projection: Projection,
  ) {
    super(store, route);
    for (const { signature, order } of projection.fields) {
      const element = route.held.get(signature)!;
      const slot = { order: order!, place: this.values.push(undefined) - 1 };
      if (element < route.columns.length) this.keySlots[element] = slot;
      else this.valueSlots[element - route.columns.length] = slot;
    }
  }

  override probe(scan: Scan): Row {
    const isWhole =
      this.read(scan.key, this.keySlots) &&
      (this.valueSlots.length === 0 || this.read(scan.value(), this.valueSlots));
    return isWhole ? this.projection.rowFrom(this.values) : super.probe(scan);
  }

  /** Returns false on a floating zero: an entry does not keep its sign, so only the record knows it. */
  private read(tuple: Span, slots: readonly Slot[]): boolean {
    elements.open(tuple);
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      if (slot === undefined) {
        skipElement(elements);
        continue;
      }
      const value = readValue(elements, slot.order);
      if (value === 0 && (slot.order.name === "double" || slot.order.name === "float")) return false;
      this.values[slot.place] = value;
    }
    return true;
  }
}
