export { keySelectOf } from "./key-select.js";
export type { Parameters } from "./parameters.js";
export { RowShape, type SqlRow } from "./row-shape.js";
export { firstRows, sql } from "./sql.js";
export { parse } from "./syntax/parse.js";
