import { EMPTY, type ErrorCode } from "@coppice/base";
import type { Core } from "../core.js";
import { stalledKey } from "../indexing/stall.js";
import type { StoredSchema } from "../schema/stored-schema.js";
import { directoryOf } from "../tenants/directory.js";
import type { TenantId, TenantName } from "../tenants/tenant-id.js";
import { type Stall, unreadyTenants } from "../tenants/unready.js";
import { readWalk } from "./upgrade-walk.js";

/** An index that is not yet readable everywhere. */
export interface IndexStatus {
  readonly collection: string;
  readonly index: string;
  /** `queued` counts tenants, for the index as a whole. The other states count one tenant's records. */
  readonly state: "queued" | "building" | "failed";
  readonly tenant?: TenantName;
  readonly done: number;
  readonly total: number;
  /** For `failed`: why, and the key of the record to fix. */
  readonly error?: { readonly code: ErrorCode; readonly message: string; readonly key: unknown };
}

/** Empty when every index is readable for every tenant. */
export function indexStatus(core: Core): IndexStatus[] {
  core.engine.checkReadable();
  const statuses = queued(core);
  for (const [id, stalls] of unreadyTenants(core.engine.published))
    statuses.push(...started(core, id, stalls));
  return statuses;
}

function queued(core: Core): IndexStatus[] {
  const tree = core.engine.published;
  const walk = readWalk(tree);
  if (walk === undefined) return [];
  const progress = { done: directoryOf(tree).count(EMPTY, walk.next), total: directoryOf(tree).count() };
  return queuedIndexes(core.catalogAt(tree).stored, walk.since, progress);
}

/** The indexes added in schema version `since` or later, which `done` of `total` tenants have started on. */
export function queuedIndexes(
  { tables }: StoredSchema,
  since: number,
  progress: { done: number; total: number },
): IndexStatus[] {
  return tables.flatMap((table) =>
    table.indexes
      .filter((index) => index.since >= since)
      .map((index) => ({ collection: table.name, index: index.name, state: "queued" as const, ...progress })),
  );
}

function started(core: Core, id: TenantId, stalls: readonly Stall[]): IndexStatus[] {
  const view = core.published(id).view();
  return [...(view.header.builds ?? [])]
    .filter(([indexId]) => view.catalog.has(indexId))
    .map(([indexId, next]) => {
      const { table, index } = view.catalog.indexOf(indexId);
      const records = view.space(table.id);
      const progress = { done: records.count(EMPTY, next), total: records.count() };
      const status = { collection: table.name, index: index.name, tenant: id.name, ...progress };
      const stall = stalls.find((candidate) => candidate.indexId === indexId);
      if (stall === undefined) return { ...status, state: "building" };
      const key = stalledKey(table, next);
      return { ...status, state: "failed", error: { code: stall.code, message: stall.message, key } };
    });
}
