import { NO_TENANT } from "../space/layout.js";
import type { TenantView } from "../tenants/tenant-view.js";
import { owesSweep } from "./sweeper.js";

/** What background work needs to know of a tenant that is alone in its tree. */
export interface Standing {
  readonly exists: boolean;
  /** The schema that it has been brought up to, or 0 if it does not exist. */
  readonly schemaVersion: number;
  /** Whether it has an index to build or a range to sweep. */
  readonly owesWork: boolean;
}

export function standingOf({ number, header, reader }: TenantView): Standing {
  if (number === NO_TENANT) return { exists: false, schemaVersion: 0, owesWork: false };
  const owesWork = header.builds !== undefined || owesSweep(reader);
  return { exists: true, schemaVersion: header.schemaVersion, owesWork };
}
