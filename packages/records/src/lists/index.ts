export { type ListDefinition, list } from "./list.js";
export { revisionBytes } from "./side.js";
export type * from "./types.js";
