import type { TenantName, Usage } from "@coppice/records";
import { withDatabase } from "../database.js";
import { formatBytes, formatCount, table } from "../format.js";
import { showTenant } from "../tenant-names.js";
import { print, type Terminal } from "../terminal.js";

export default function tenants(
  terminal: Terminal,
  directory: string,
  options: { json?: true },
): Promise<void> {
  return withDatabase(directory, (db) => {
    function* describe<T>(show: (row: { tenant: TenantName } & Usage) => T): Generator<T> {
      for (const tenant of db.tenants.list()) yield show({ tenant, ...db.tenant(tenant).usage() });
    }
    if (options.json)
      return print(
        terminal,
        describe((row) => JSON.stringify(row)),
      );
    const rows = describe(({ tenant, records, bytes }) => [
      showTenant(tenant),
      formatCount(records),
      formatBytes(bytes),
    ]);
    return print(terminal, table(["tenant", "records", "size"], [...rows], [false, true, true]));
  });
}
