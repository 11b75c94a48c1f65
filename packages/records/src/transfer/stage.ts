import type { Core } from "../core.js";
import { type StoredSchema, writeSchema } from "../schema/stored-schema.js";
import { SCHEMA_SPACE } from "../space/layout.js";
import { writableSystemSpace } from "../space/system.js";
import type { TenantId } from "../tenants/tenant-id.js";
import { withImportedFields } from "./fit.js";
import type { Chunks } from "./frames.js";
import { importTenant } from "./import.js";

/**
 * Imports into an empty tree whose schema is kept elsewhere, and leaves only the tenant in it. Returns the
 * change that the schema must have before the tenant is used.
 */
export async function stageTenant(
  core: Core,
  id: TenantId,
  chunks: Chunks,
): Promise<(schema: StoredSchema) => StoredSchema> {
  await core.upkeep(({ writer }) => writeSchema(writer, core.catalog.stored));
  const manifest = await importTenant(core, id, chunks);
  // A build that is stuck stays in the tenant's header, for `ready()` and `status()` to report.
  await core.builder.build(id).catch(() => {});
  await core.transact(({ writer }) => writableSystemSpace(writer, SCHEMA_SPACE).clear());
  return (schema) => withImportedFields(schema, manifest);
}
