import { ByteWriter, compareSpans } from "@coppice/base";
import type { Store } from "../collections/store.js";
import { sideSpaceOf } from "../space/layout.js";
import type { Balance } from "./balance.js";
import { Pace, type Steps } from "./steps.js";

const ownKey = new ByteWriter();

/**
 * Every record must decode, sit under its own key, have a version that was issued, and be counted. Each is
 * added to `balances` while it is at hand.
 */
export function* checkRecords({ view, table, records }: Store, balances: readonly Balance[]): Steps {
  const { format } = table;
  const found = { records: 0, bytes: 0 };
  const pace = new Pace();
  for (const scan = records.scan(); scan.next(); ) {
    const value = scan.value();
    const valueBytes = value.length;
    found.bytes += scan.key.length + valueBytes;
    const row = format.decode(scan.key, value);
    if (row !== undefined) {
      found.records++;
      format.key.write(ownKey.recycle(), format.key.valuesOf(row)[0]!);
      if (compareSpans(ownKey, scan.key) !== 0) yield "a record is stored under another's key";
      if (!view.issued(row)) yield "a record has a version that its tenant has not issued";
      for (const balance of balances) balance.addRecord(scan.key, row);
    }
    if (pace.isDue(valueBytes)) yield undefined;
  }
  for (const scan = view.space(sideSpaceOf(table.id)).scan(); scan.next(); yield undefined) {
    found.bytes += scan.key.length + scan.value().length;
  }
  const counted = view.header.usage.find((usage) => usage.collectionId === table.id);
  if (found.records !== (counted?.records ?? 0) || found.bytes !== (counted?.bytes ?? 0)) {
    yield `it holds ${found.records} records in ${found.bytes} bytes, and its usage says otherwise`;
  }
}
