import { ByteReader, ByteWriter, readElement, type Span } from "@coppice/base";
import type { Steps } from "../check/steps.js";
import type { Store } from "../collections/store.js";
import { readStamp } from "../keys/row.js";
import type { KeySpace } from "../space/key-space.js";
import { sideSpaceOf } from "../space/layout.js";
import { readNumber } from "../space/numbers.js";
import { past } from "../space/past.js";
import { newestOf, revisionsOf, TOMBSTONE } from "./item.js";
import { HEAD, revisionsKey } from "./layout.js";

const reader = new ByteReader();
const sideKey = new ByteWriter();

/** What a table of lists keeps beyond its live records: heads, histories and tombstones. */
export function* checkLists(store: Store): Steps {
  const { view, table, records } = store;
  const side = view.space(sideSpaceOf(table.id));
  for (const scan = records.scan(); scan.next(); ) yield faultOfItem(store, side, scan.key, scan.value());

  for (const scan = side.scan(); scan.next(); ) {
    if (readElement(reader.open(scan.key)) === HEAD)
      yield readNumber(scan.value()) > 0 ? undefined : "a list would give out its positions again";
    else {
      const stored = scan.value();
      table.format.type.codec.read(stored, stored.start, stored.end);
      const item = [readElement(reader), readElement(reader)];
      const index = readElement(reader) as number;
      const owner = records.find(item);
      yield owner !== undefined && index < revisionsOf(owner) - 1
        ? undefined
        : "a revision belongs to no item";
    }
  }
}

function faultOfItem({ view }: Store, side: KeySpace, key: Span, stored: Span): string | undefined {
  const revisions = revisionsOf(stored);
  if (revisions === TOMBSTONE) {
    if (newestOf(stored).length > 0) return "a tombstone still holds a value";
    if (!view.issued(readStamp(reader.open(stored))))
      return "a tombstone has a version that its tenant has not issued";
  }
  if (revisions > 1 && side.count(revisionsKey(sideKey, key), past(sideKey)) < revisions - 1) {
    return "an item lacks some of its revisions";
  }
  return undefined;
}
