// 100k flat notes in 300 tenants with five indexes, and then one thing changed at a time.
import type { Row } from "../../harness/index.js";
import { Notes, type Shape, TEN_MILLION } from "../../stores/notes/notes.js";
import { changes, gets, loads, onNotes, pages } from "../../stores/notes/work.js";
import { MIB } from "../../stores/use.js";

const WORK = {
  get: (notes) => ({
    title: "Get",
    unit: "gets/s",
    contenders: onNotes(notes, (store) => gets(notes, store)),
  }),
  /** Past the cache, SQLite has the same cache as Coppice and no mmap. */
  "get-past-cache": (notes) => ({
    title: "Get with 256 MiB of cache",
    unit: "gets/s",
    contenders: onNotes(notes, (store) => gets(notes, store), { cacheBytes: 256 * MIB }),
  }),
  page: (notes) => ({
    title: "Page of 20",
    unit: "pages/s",
    contenders: onNotes(notes, (store) => pages(notes, store)),
  }),
  load: (notes) => batched("Load", loads(notes)),
  put: (notes) =>
    batched(
      "Overwrite",
      changes(notes, (writer, index) => writer.put(index, 1)),
    ),
  update: (notes) =>
    batched(
      "Update",
      changes(notes, (writer, index) => writer.update(index, notes.starsOf(index, 1))),
    ),
  delete: (notes) =>
    batched(
      "Delete",
      changes(notes, (writer, index) => writer.delete(index)),
    ),
} satisfies Record<string, (notes: Notes) => Row>;

function batched(title: string, contenders: Row["contenders"]): Row {
  return { title, unit: "records/s", contenders };
}

function rows(name: string, title: string, shape: Partial<Shape>, work: (keyof typeof WORK)[]): Row[] {
  const notes = new Notes({ count: 100_000, tenantCount: 300, ...shape });
  return work.map((kind) => {
    const row = WORK[kind](notes);
    return {
      ...row,
      variant: `${name}/${kind}`,
      title: `${row.title}: ${title}`,
      targets: [{ ratio: 1 }],
      rounds: 3,
    };
  });
}

export default [
  rows("usual", "100k records", {}, ["put", "update", "delete"]),
  rows("ten", "ten records", { count: 10, tenantCount: 1 }, ["get", "page"]),
  rows("one-tenant", "one tenant", { tenantCount: 1 }, ["get", "page", "load"]),
  rows("million-tenants", "1M tenants, no index", { count: 1e6, tenantCount: 1e6, indexes: "none" }, [
    "get-past-cache",
    "update",
  ]),
  rows("ten-million", "10M records, no index", TEN_MILLION, ["get-past-cache"]),
  rows("ascending-keys", "ascending keys", { keys: "ascending" }, ["get", "load", "delete"]),
  rows("long-keys", "keys of 220 bytes", { keys: "long", count: 30_000, tenantCount: 100 }, [
    "get",
    "page",
    "load",
  ]),
  rows("compound-keys", "compound keys", { keys: "compound" }, ["get", "page", "load"]),
  rows("nested", "nested records", { content: "nested" }, ["get", "page", "load", "update"]),
  rows("large", "1,000 records of 100 KB", { content: "large", count: 1000, tenantCount: 30 }, [
    "get",
    "load",
    "update",
  ]),
  rows("non-ascii", "text outside ASCII", { content: "non-ascii" }, ["get", "page", "load"]),
  rows("parsed", "a schema from parseProto", { types: "parsed" }, ["get", "page", "load"]),
  rows("no-index", "no index", { indexes: "none" }, ["load", "update", "delete"]),
  rows("derived", "aggregates and a change feed", { indexes: "derived" }, ["load", "update", "delete"]),
].flat();
