import { CoppiceError } from "@coppice/base";
import type { Database, TenantName } from "@coppice/records";
import { isSlipFor, nearest } from "./suggest.js";

/** Bounds the search for a near name among a great many tenants. */
const MAX_COMPARED_TENANTS = 100_000;

function segmentsOf(tenant: TenantName): readonly string[] {
  return typeof tenant === "string" ? [tenant] : tenant;
}

/** A tenant as people read it. A path is a JSON array, since its segments may hold any separator. */
export function showTenant(tenant: TenantName): string {
  const segments = segmentsOf(tenant);
  return segments.length === 1 && !segments[0]!.startsWith("[") ? segments[0]! : JSON.stringify(segments);
}

function hasTenant(db: Database, path: readonly string[]): boolean {
  // A tenant comes before those whose paths go on from it.
  for (const first of db.tenants.list({ prefix: path })) return segmentsOf(first).length === path.length;
  return false;
}

/** The first `MAX_COMPARED_TENANTS` tenants, by their paths as people might type them. */
function tenantsByText(db: Database): Map<string, readonly string[]> {
  const tenants = new Map<string, readonly string[]>();
  for (const tenant of db.tenants.list()) {
    tenants.set(segmentsOf(tenant).join("/"), segmentsOf(tenant));
    if (tenants.size === MAX_COMPARED_TENANTS) break;
  }
  return tenants;
}

function noTenant(
  path: readonly string[],
  near: readonly string[] | undefined,
  otherwise = "",
): CoppiceError {
  const options = near?.map((segment) => `--tenant ${JSON.stringify(segment)}`).join(" ");
  const wayOut = options ? `did you mean ${options}?${otherwise}` : "`coppice tenants` lists them";
  return new CoppiceError("NOT_FOUND", `there is no tenant ${JSON.stringify(showTenant(path))}; ${wayOut}`);
}

/** Refuses an unknown tenant, which the library would read as empty. */
export function checkTenant(db: Database, path: readonly string[]): void {
  if (hasTenant(db, path)) return;
  const tenants = tenantsByText(db);
  throw noTenant(path, tenants.get(nearest(path.join("/"), tenants.keys()) ?? ""));
}

/** Lets a write make a tenant, unless its name looks like a slip of the finger. */
export function checkNewTenant(db: Database, path: readonly string[]): void {
  if (hasTenant(db, path)) return;
  for (const [text, known] of tenantsByText(db)) {
    if (isSlipFor(path.join("/"), text)) throw noTenant(path, known, " If not, add --new-tenant");
  }
}
