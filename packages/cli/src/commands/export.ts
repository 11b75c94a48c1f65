import type { AnyRecord, CollectionInfo } from "@coppice/records";
import { findCollection, withDatabase } from "../database.js";
import { counted } from "../format.js";
import { withProgress } from "../progress.js";
import { checkTenant } from "../tenant-names.js";
import { print, type Terminal } from "../terminal.js";

export default function exportRecords(
  terminal: Terminal,
  directory: string,
  name: string,
  options: { tenant?: string[] },
): Promise<void> {
  return withDatabase(directory, async (db) => {
    const collection = findCollection(db, name);
    if (options.tenant) checkTenant(db, options.tenant);
    const tenants = () => (options.tenant ? [options.tenant] : db.tenants.list());
    const progress = { done: 0, total: 0, note: (): string => counted(progress.done, "record") };

    function* lines(): Generator<string> {
      for (const tenant of tenants()) {
        for (const record of db.tenant(tenant)[name]!.iterate({})) {
          yield JSON.stringify(toJson(collection, record));
          progress.done++;
        }
      }
    }

    // On a terminal the records are their own progress.
    if (terminal.stdout.isTTY || !terminal.stderr.isTTY) return print(terminal, lines());
    for (const tenant of tenants()) progress.total += db.tenant(tenant)[name]!.count();
    await withProgress(terminal, "Exporting", progress, () => print(terminal, lines()));
  });
}

function toJson({ kind, type }: CollectionInfo, record: AnyRecord): object {
  return kind === "list"
    ? { list: record.list, position: record.position, value: type.toJson(record.value) }
    : type.toJson(record);
}
