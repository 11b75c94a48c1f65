import { type FoundRow, selects } from "./find.js";

export interface Part {
  title: string;
  /** Its rows, in order. A row belongs to the first part that selects it. */
  filters: string[];
  isCharted?: boolean;
}

export const MAIN: Part = {
  title: "Main rows",
  filters: [
    "kv/get",
    "kv/scan",
    "kv/load",
    "kv/commit",
    "records/get",
    "records/page",
    "records/load",
    "records/commit",
    "indexes",
    "lists/page/1000000",
    "lists/append/1000000",
    "wire/get/64",
    "queries/sql/by-key",
  ],
  isCharted: true,
};

/** The order of a run and of the table, so that a run which is cut short has the rows that matter most. */
export const PARTS: Part[] = [
  MAIN,
  { title: "Reads mixed with writes", filters: ["ycsb"], isCharted: true },
  { title: "Growth and cost", filters: ["growth", "records/file-size", "upkeep", "recovery"] },
  { title: "Queries and lists", filters: ["queries", "lists"] },
  { title: "Other shapes of data", filters: ["shapes"] },
  { title: "Other calls", filters: ["calls"] },
  { title: "Other interfaces", filters: ["level", "wire", "cli", "*"] },
];

export function partOf(id: string): Part {
  return PARTS.find(({ filters }) => selects(filters, id))!;
}

export function inOrder(rows: FoundRow[]): FoundRow[] {
  const filters = PARTS.flatMap((part) => part.filters);
  const placeOf = ({ id }: FoundRow) => filters.findIndex((filter) => selects([filter], id));
  return rows.toSorted((a, b) => placeOf(a) - placeOf(b));
}
