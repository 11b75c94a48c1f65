import { CoppiceError, EMPTY } from "@coppice/base";
import { mergeFieldHistory } from "../proto/history.js";
import { joinFieldHistories } from "../proto/join-histories.js";
import { defining } from "../schema/bind.js";
import { isSameKey, type StoredSchema, type StoredTable } from "../schema/stored-schema.js";
import { sideSpaceOf } from "../space/layout.js";
import { Header } from "../tenants/header.js";
import { FIXED_SPACES, type Manifest } from "./manifest.js";

/** How an export's spaces fit this database's. */
export interface Fit {
  /** Our space for each of the export's. Indexes that we do not have are left behind. */
  readonly spaces: Map<number, number>;
  /** The imported tenant's header, which asks for the indexes that the export lacks. */
  readonly header: Header;
}

/** Remembers the export's field numbers too, so that no later schema reuses one for another type. */
export function withImportedFields(schema: StoredSchema, manifest: Manifest): StoredSchema {
  const tables = schema.tables.map((table) => {
    const theirs = manifest.tables.find(({ name }) => name === table.name);
    if (theirs === undefined) return table;
    return defining({ collection: table.name }, () => {
      const joined = joinFieldHistories(table.history, theirs.history);
      return { ...table, history: mergeFieldHistory(joined, table.shape.descriptor) };
    });
  });
  return { ...schema, tables };
}

/** A collection that the schema lacks, or keys in another way, is `SCHEMA`. */
export function fitTo(schema: StoredSchema, manifest: Manifest): Fit {
  const spaces = new Map(FIXED_SPACES.map((spaceId) => [spaceId, spaceId]));
  const header = new Header(schema.version);
  header.counter = manifest.counter;
  header.era = manifest.era;
  for (const theirs of manifest.tables) {
    const ours = counterpartOf(schema, theirs);
    spaces.set(theirs.id, ours.id).set(sideSpaceOf(theirs.id), sideSpaceOf(ours.id));
    const usage = manifest.usage.find(({ collectionId }) => collectionId === theirs.id);
    if (usage !== undefined) header.addUsage(ours.id, usage.records, usage.bytes);
    for (const { id, name, signature } of ours.indexes) {
      const same = theirs.indexes.find((index) => index.name === name && index.signature === signature);
      if (same === undefined) header.setBuild(id, EMPTY);
      else spaces.set(same.id, id);
    }
  }
  return { spaces, header };
}

function counterpartOf(
  schema: StoredSchema,
  { name: collection, kind, keySignature }: StoredTable,
): StoredTable {
  const ours = schema.tables.find(({ name }) => name === collection);
  if (ours?.kind === kind && isSameKey(ours.keySignature, keySignature)) return ours;
  const message = `the export holds ${collection}, and this database has no ${kind} of that name with the same key`;
  throw new CoppiceError("SCHEMA", message, { collection });
}
