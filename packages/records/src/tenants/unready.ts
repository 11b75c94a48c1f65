import { ByteWriter, decodeText, type ErrorCode, encodeText } from "@coppice/base";
import type { Reader, Writer } from "@coppice/btree";
import { UNREADY_SPACE } from "../space/layout.js";
import { systemSpace, writableSystemSpace } from "../space/system.js";
import { TenantId } from "./tenant-id.js";

// The tenants that have builds to finish, so that finding them takes no walk over all the others:
//
// | tenant id | → | its stalls, as JSON |

/** Why a build cannot go on. */
export interface Stall {
  readonly indexId: number;
  readonly code: ErrorCode;
  readonly message: string;
}

export function markUnready(writer: Writer, id: TenantId, stalls: readonly Stall[]): void {
  writableSystemSpace(writer, UNREADY_SPACE).put(id.key, encodeText(JSON.stringify(stalls)));
}

export function markReady(writer: Writer, id: TenantId): void {
  writableSystemSpace(writer, UNREADY_SPACE).delete(id.key);
}

/** The first one past `previous`. It holds no scan, so the caller may await between calls. */
export function unreadyAfter(tree: Reader, previous: TenantId | undefined): TenantId | undefined {
  const start = new ByteWriter();
  if (previous !== undefined) start.span(previous.key).byte(0);
  const key = systemSpace(tree, UNREADY_SPACE).firstKey(start);
  return key && TenantId.decode(key);
}

export function* unreadyTenants(tree: Reader): Iterable<[id: TenantId, stalls: Stall[]]> {
  for (const scan = systemSpace(tree, UNREADY_SPACE).scan(); scan.next(); ) {
    yield [TenantId.decode(scan.key), JSON.parse(decodeText(scan.value().subarray()))];
  }
}
