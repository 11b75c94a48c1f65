// Every key is a tuple that starts with two integers, an owner and a space:
//
//   (SYSTEM, SCHEMA, "version"?)       the stored schema, as JSON; its version
//   (SYSTEM, COUNTERS, name)           the last tenant number issued; how far tenants are upgraded
//   (SYSTEM, DIRECTORY, ...tenant id)  the tenant's number
//   (SYSTEM, UNREADY, ...tenant id)    a tenant with indexes to build, and what stops it
//   (SYSTEM, SWEEP, owner, space?)     a range that nothing links to any more
//
//   (tenant, HEADER)                   see header.ts
//   (tenant, ERAS, era)                the last counter of an era that has ended
//   (tenant, PLAIN, ...)               the server's plain memcached keys
//   (tenant, collection, ...key)       a stamp and a record
//   (tenant, collection + 1, ...)      what a list keeps beside its items
//   (tenant, index, ...)               whatever the index's kind keeps
//
// Tenant numbers and space ids are never reused, and nothing in a tenant's range mentions its number.

export const SYSTEM = -1;
/** Stands for a tenant that does not exist. Its range stays empty. */
export const NO_TENANT = 0;

export const SCHEMA_SPACE = 0;
export const COUNTERS_SPACE = 1;
export const DIRECTORY_SPACE = 2;
export const UNREADY_SPACE = 3;
export const SWEEP_SPACE = 4;

export const HEADER_SPACE = 0;
export const ERAS_SPACE = 1;
export const PLAIN_SPACE = 2;
/** The id of the first collection. Those below it are reserved. */
export const FIRST_SCHEMA_SPACE = 8;

export function sideSpaceOf(collectionId: number): number {
  return collectionId + 1;
}
