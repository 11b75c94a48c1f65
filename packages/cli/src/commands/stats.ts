import { withDatabase } from "../database.js";
import { measure, type Share } from "../footprint.js";
import { bar, counted, formatBytes, formatCount, table } from "../format.js";
import { withProgress } from "../progress.js";
import { checkTenant, showTenant } from "../tenant-names.js";
import { print, type Terminal } from "../terminal.js";

const MAX_SHOWN_TENANTS = 10;

export default function stats(
  terminal: Terminal,
  directory: string,
  options: { tenant?: string[]; json?: true },
): Promise<void> {
  return withDatabase(directory, async (db) => {
    if (options.tenant) checkTenant(db, options.tenant);
    const { fileBytes, logBytes, freeBytes, entries } = db.stats();
    const progress = { done: 0, total: options.tenant ? 0 : entries };
    const footprint = await withProgress(terminal, "Measuring", progress, () =>
      measure(db, options.tenant ? [options.tenant] : db.tenants.list(), progress, terminal.signal),
    );
    if (options.json)
      return print(terminal, [JSON.stringify({ fileBytes, logBytes, freeBytes, ...footprint })]);

    const { tenants, collections, indexes } = footprint;
    const total = sum(tenants);
    const section = (head: string, shares: [string, Share][]) => {
      const rows = shares.map(([name, share]) => [
        name,
        formatCount(share.entries),
        formatBytes(share.bytes),
        bar(share.bytes / (total.bytes || 1)),
      ]);
      return rows.length === 0
        ? []
        : ["", ...table([head, "entries", "size", "share"], rows, [false, true, true])];
    };
    const largest = tenants
      .slice(0, MAX_SHOWN_TENANTS)
      .map((share): [string, Share] => [showTenant(share.tenant), share]);
    const others = tenants.slice(MAX_SHOWN_TENANTS);
    if (others.length > 0) largest.push([`(${counted(others.length, "other")})`, sum(others)]);
    await print(terminal, [
      `Files: ${formatBytes(fileBytes)}, of which ${formatBytes(logBytes)} log and ${formatBytes(freeBytes)} free`,
      `Keys and values: ${formatBytes(total.bytes)} in ${counted(tenants.length, "tenant")}`,
      ...section("tenant", largest),
      ...section(
        "collection",
        collections.map((share) => [share.collection, share]),
      ),
      ...section(
        "index",
        indexes.map((share) => [`${share.collection}.${share.index}`, share]),
      ),
    ]);
  });
}

function sum(shares: readonly Share[]): Share {
  return shares.reduce((a, b) => ({ entries: a.entries + b.entries, bytes: a.bytes + b.bytes }), {
    entries: 0,
    bytes: 0,
  });
}
