import type { Tuple } from "@coppice/base";
import type { Reader, Writer } from "@coppice/btree";
import type { KeySpace } from "../space/key-space.js";
import { COUNTERS_SPACE, DIRECTORY_SPACE, NO_TENANT } from "../space/layout.js";
import { encodeNumber, readNumber } from "../space/numbers.js";
import { systemSpace, writableSystemSpace } from "../space/system.js";
import type { TenantId } from "./tenant-id.js";
import { markReady } from "./unready.js";

// The directory maps each tenant's id to the number that prefixes its keys.

const LAST_TENANT: Tuple = ["tenant"];

export function directoryOf(tree: Reader): KeySpace {
  return systemSpace(tree, DIRECTORY_SPACE);
}

/** The tenant's number, or `NO_TENANT`. */
export function findTenant(tree: Reader, id: TenantId): number {
  return readNumber(directoryOf(tree).find(id.key));
}

/** A number that no tenant has ever had. */
export function takeTenantNumber(writer: Writer): number {
  const counters = writableSystemSpace(writer, COUNTERS_SPACE);
  const number = readNumber(counters.find(LAST_TENANT)) + 1;
  counters.put(LAST_TENANT, encodeNumber(number));
  return number;
}

export function linkTenant(writer: Writer, id: TenantId, number: number): void {
  writableSystemSpace(writer, DIRECTORY_SPACE).put(id.key, encodeNumber(number));
}

/** Makes the tenant unreachable, and returns the number that it had. */
export function unlinkTenant(writer: Writer, id: TenantId): number {
  const number = findTenant(writer, id);
  if (number === NO_TENANT) return number;
  writableSystemSpace(writer, DIRECTORY_SPACE).delete(id.key);
  markReady(writer, id);
  return number;
}
