import { ByteWriter } from "@coppice/base";
import type { Table } from "../schema/table.js";
import { sideSpaceOf } from "../space/layout.js";
import { readNumber } from "../space/numbers.js";
import { past } from "../space/past.js";
import type { TenantWriter } from "../tenants/tenant-writer.js";
import { checkNameFits, headKey, itemKey, listKey, positionIn } from "./layout.js";
import { SideWriter } from "./side.js";

// A push takes the position after the list's last item, or the list's head if that is higher. So only the
// removal of a last item writes a head. All of this runs inside `atomically`.

const list = new ByteWriter();
const key = new ByteWriter();

/** The position for an item that is about to be pushed. */
export function takePosition(tenant: TenantWriter, table: Table, name: string): number {
  const { header } = tenant;
  const last = header.lastPush;
  if (last?.tableId === table.id && last.name === name) return ++last.position;
  const position = nextPosition(tenant, table, name);
  if (position === 0) checkNameFits(name);
  header.lastPush = { tableId: table.id, name, position };
  return position;
}

/** Keeps the position of an item that has been removed from being given out again. */
export function retirePosition(tenant: TenantWriter, table: Table, name: string, position: number): void {
  const later = tenant.space(table.id).scan(itemKey(key, name, position), past(listKey(list, name)));
  if (!later.next() && headOf(tenant, table, name) <= position)
    new SideWriter(tenant, table).setHead(name, position + 1);
}

function nextPosition(tenant: TenantWriter, table: Table, name: string): number {
  const backwards = tenant.space(table.id).scan(listKey(list, name), past(list), true);
  const afterLast = backwards.next() ? positionIn(backwards.key, list.length) + 1 : 0;
  return Math.max(afterLast, headOf(tenant, table, name));
}

function headOf(tenant: TenantWriter, table: Table, name: string): number {
  return readNumber(tenant.space(sideSpaceOf(table.id)).find(headKey(key.recycle(), name)));
}
