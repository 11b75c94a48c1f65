import { ByteReader, ByteWriter, checkOptions, readElement } from "@coppice/base";
import { Store } from "../collections/store.js";
import type { Table } from "../schema/table.js";
import { past } from "../space/past.js";
import type { Source } from "../tenants/source.js";
import { checkName, listKey } from "./layout.js";
import type { NameRange } from "./types.js";

const bound = new ByteWriter();
const reader = new ByteReader();

/** Checks `range` at once, and reads the names as they are asked for. */
export function listNames(source: Source, table: Table, range: NameRange): IterableIterator<string> {
  checkOptions(range, "names", ["prefix", "after"]);
  const { prefix = "", after } = range;
  checkName(prefix, "prefix");
  if (after !== undefined) checkName(after, "after");
  return walk(source, table, prefix, after);
}

/** One seek for each list, however many items it has. */
function* walk(source: Source, table: Table, prefix: string, after: string | undefined) {
  const lease = source.lease();
  try {
    // Without its terminator, an encoded string begins every string that extends it.
    const start = listKey(bound, prefix).reset(bound.length - 1);
    const scan = new Store(lease.view(), table).records.scan(start, past(start));
    for (let name = after; name === undefined ? scan.next() : scan.seek(past(listKey(bound, name))); ) {
      name = readElement(reader.open(scan.key)) as string;
      yield name;
      // The caller may have closed the snapshot or left the transaction meanwhile.
      lease.view();
    }
  } finally {
    lease.release();
  }
}
