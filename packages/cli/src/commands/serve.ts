import { once } from "node:events";
import { serve } from "@coppice/kvproto";
import { withDatabase } from "../database.js";
import { checkTenant, showTenant } from "../tenant-names.js";
import { print, type Terminal } from "../terminal.js";

export default function serveTenant(
  terminal: Terminal,
  directory: string,
  options: { tenant: string[]; port: number; writable?: true },
): Promise<void> {
  const { tenant, port, writable = false } = options;
  return withDatabase(directory, async (db) => {
    checkTenant(db, tenant);
    const server = await serve(db, { tenant, port, writable });
    try {
      const access = writable ? "writable" : "read-only";
      await print(terminal, [
        `Serving ${showTenant(tenant)} on ${server.host}:${server.port}; records are ${access}. Ctrl-C stops.`,
      ]);
      if (!terminal.signal.aborted) await once(terminal.signal, "abort");
    } finally {
      await server.close();
    }
  });
}
