// Defining a schema
export { type CollectionDefinition, collection } from "./collections/collection.js";
export * from "./keys/expression.js";
export type * from "./keys/paths.js";
export * from "./lists/index.js";
export * from "./proto/index.js";
export { declareSchema } from "./schema/declare.js";
export type { FieldsOf, Schema } from "./schema/definition.js";

// Using a database
export type { IndexStatus } from "./background/status.js";
export type { WriteOptions } from "./collections/if-version.js";
export { Database, type DatabaseStats, type EvolveOptions, openRecords } from "./database.js";
export * from "./query/index.js";
export type { CollectionInfo, SchemaInfo } from "./schema/info.js";
export type { Usage } from "./tenants/header.js";
export type { TenantName } from "./tenants/tenant-id.js";
export type { TenantRange } from "./tenants/tenants.js";
export type * from "./types.js";

// Writing an index kind
export * from "./indexing/entry.js";
export * from "./indexing/index-kind.js";
export { ExactSum } from "./indexing/exact-sum.js";
export { type Field, readValue, writeValue } from "./keys/field.js";
export { type Column, Keys, type Values } from "./keys/keys.js";
export { COMPUTED, DOUBLE, type Order } from "./keys/order.js";
export { type Row, readStamp, type Stamp, unstamped, versionOf, writeStamp } from "./keys/row.js";
export type { KeySpace, WritableSpace } from "./space/key-space.js";
export { past } from "./space/past.js";
export type { Scan } from "./space/scan.js";

// For the packages above: SQL, the wire, cluster mode and the command line
export { encodeKey } from "./collections/primary-key.js";
export { recordStart } from "./collections/row-format.js";
export { Store } from "./collections/store.js";
export { storedVersion } from "./collections/if-version.js";
export { Core, type CoreEngine, type Parts } from "./core.js";
export { ERA_RANGE } from "./keys/row.js";
export { coreOf } from "./database.js";
export { internalsOf } from "./handles.js";
export { Fields } from "./keys/fields.js";
export { Catalog } from "./schema/catalog.js";
export type { Table } from "./schema/table.js";
export { NO_TENANT, PLAIN_SPACE, sideSpaceOf } from "./space/layout.js";
export { TenantId } from "./tenants/tenant-id.js";
export type { TenantView } from "./tenants/tenant-view.js";
export { TenantWriter } from "./tenants/tenant-writer.js";

// For cluster mode, which keeps each tenant in a tree of its own and the schema outside them all
export { checkContents, MAX_PROBLEMS } from "./check/database.js";
export { type Standing, standingOf } from "./background/standing.js";
export { indexStatus, queuedIndexes } from "./background/status.js";
export { lastDemandingVersion } from "./background/upgrade-walk.js";
export { checkCallback, type HandleClasses, handleClasses } from "./handles.js";
export { describeSchema } from "./schema/info.js";
export { reconcile } from "./schema/reconcile.js";
export { NO_SCHEMA, type StoredSchema } from "./schema/stored-schema.js";
export { tenantBounds } from "./tenants/tenants.js";
export type { Transaction } from "./tenants/transaction.js";
export { exportTenant } from "./transfer/export.js";
export type { Chunks } from "./transfer/frames.js";
export { tenantExists } from "./transfer/import.js";
export { stageTenant } from "./transfer/stage.js";
