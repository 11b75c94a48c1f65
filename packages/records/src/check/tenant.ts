import type { Problem, Writer } from "@coppice/btree";
import { Store } from "../collections/store.js";
import { checkLists } from "../lists/check.js";
import type { TenantView } from "../tenants/tenant-view.js";
import { IndexCheck } from "./indexes.js";
import { checkRecords } from "./records.js";
import { guarded, type Steps } from "./steps.js";

/** What `db.check()` found wrong. Its message holds no record values. */
export interface RecordProblem extends Problem {
  tenant?: TenantView["id"]["name"];
  collection?: string;
  index?: string;
}

/**
 * Checks one tenant's records, usage and readable indexes. It yields after each small unit of work, with
 * `undefined` if that found nothing. `scratch` gives an empty tree in which to rebuild an index.
 */
export function* checkTenant(view: TenantView, scratch: () => Writer): Iterable<RecordProblem | undefined> {
  const tenant = view.id.name;
  for (const { id } of view.catalog.stored.tables) {
    const table = view.catalog.tableOf(id);
    const store = new Store(view, table);
    const collection = table.name;
    const checks = table.indexes.map((index) => new IndexCheck(store, index));
    const balances = checks.flatMap((check) => check.balance ?? []);
    yield* report(`collection ${collection}`, { tenant, collection }, () => checkRecords(store, balances));
    if (table.kind === "list")
      yield* report(`list ${collection}`, { tenant, collection }, () => checkLists(store));
    for (const check of checks) {
      const index = check.index.name;
      yield* report(`index ${collection}.${index}`, { tenant, collection, index }, () =>
        check.steps(scratch),
      );
    }
  }
}

/** Reports each finding once, however many entries share it. */
function* report(
  name: string,
  subject: Omit<RecordProblem, "message">,
  steps: () => Steps,
): Iterable<RecordProblem | undefined> {
  const seen: string[] = [];
  for (const finding of guarded(steps)) {
    if (finding === undefined || seen.includes(finding)) yield undefined;
    else {
      seen.push(finding);
      yield { message: `${name}: ${finding}`, ...subject };
    }
  }
}
