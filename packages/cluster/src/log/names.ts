import { encodeHex, Span } from "@coppice/base";
import { TenantId } from "@coppice/records";

/** No tenant's log has this name, which is not hexadecimal. */
export const SCHEMA_LOG = "schema";

/** A tenant's log is named by its key in hexadecimal, so that names sort as tenants do in any engine. */
export function logNamed(key: Span): string {
  return encodeHex(key.subarray());
}

export function tenantOf(log: string): TenantId {
  return TenantId.decode(Span.of(Uint8Array.from(log.match(/../g)!, (pair) => Number.parseInt(pair, 16))));
}
