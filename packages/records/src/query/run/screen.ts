import type { Store } from "../../collections/store.js";
import type { Fields } from "../../keys/fields.js";
import type { Row } from "../../keys/row.js";
import type { Scan } from "../../space/scan.js";
import { allOf, type Predicate } from "../filter/predicate.js";
import type { Access } from "../plan/access.js";
import type { Request } from "../request.js";
import { type EntryReader, readerFor } from "./readers.js";
import { type Sieve, sieveFor } from "./sieve.js";

/** How the entries of one access are read and tested. All walks over its ranges share one. */
export class Screen {
  readonly reader: EntryReader;
  /** Whether every entry is one record that matches, so that nothing need be read to count it. */
  readonly isExact: boolean;
  /** Set if the entries are a collection's own, which sieves can read. */
  private readonly storedFields: Fields | undefined;
  private readonly residual: Predicate | undefined;
  private readonly sieve: Sieve | undefined;

  constructor(
    store: Store,
    readonly access: Access,
    request: Request,
  ) {
    const { route, residual } = access.match;
    const { kind, format } = store.table;
    const isPrimary = route.index === undefined;
    this.reader = readerFor(store, access, request);
    this.isExact = residual.length === 0 && !access.repeats && !(isPrimary && format.hasTombstones);
    this.storedFields = isPrimary && kind === "collection" ? format.fields : undefined;
    this.residual = residual.length === 0 ? undefined : allOf(residual);
    this.sieve = this.residual && this.sieveFor(this.residual);
  }

  sieveFor(predicate: Predicate): Sieve | undefined {
    return this.storedFields && sieveFor(this.storedFields, predicate);
  }

  /** What `reader.probe` gives for the entry, if its record matches. */
  pass(scan: Scan): Row | undefined {
    if (this.sieve?.passes(scan.value()) === false) return undefined;
    const row = this.reader.probe(scan);
    return row !== undefined && this.matches(row) ? row : undefined;
  }

  matches(row: Row): boolean {
    return this.residual === undefined || this.residual.test(row);
  }
}
