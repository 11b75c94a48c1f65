import type { Reader, Writer } from "@coppice/btree";
import { KeySpace, WritableSpace } from "./key-space.js";
import { SYSTEM } from "./layout.js";

/** One of the spaces that belong to the database and to no tenant. */
export function systemSpace(tree: Reader, id: number): KeySpace {
  return new KeySpace(tree, SYSTEM, id);
}

export function writableSystemSpace(writer: Writer, id: number): WritableSpace {
  return new WritableSpace(writer, SYSTEM, id);
}
