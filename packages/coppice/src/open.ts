import { invalid } from "@coppice/base";
import {
  type Engine,
  type EngineOptions,
  type Location,
  openEngine,
  openExistingEngine,
  scratchTree,
} from "@coppice/btree";
import { BUILT_IN_KINDS } from "@coppice/indexes";
import {
  type Database,
  declareSchema,
  type EvolveOptions,
  openRecords,
  type Parts,
  type Schema,
} from "@coppice/records";

export interface OpenOptions extends EngineOptions, EvolveOptions {}

/**
 * Opens the database at `location` (a directory, `":memory:"` or a `Volume`), creating it if it is missing,
 * and makes `schema` its schema.
 */
export async function open<const S extends Schema>(
  location: Location,
  schema: S,
  options: OpenOptions = {},
): Promise<Database<S>> {
  if (typeof options !== "object" || options === null) throw invalid("the options of open must be an object");
  const { drop = [], ...engineOptions } = options;
  // First, so that a schema that cannot work creates nothing.
  const declaration = declareSchema(schema, drop);
  return openRecords(partsOf(await openEngine(location, engineOptions)), declaration);
}

/** Opens an existing database with the schema that it has stored, for tools that lack the application's code. */
export async function openStored(location: Location, options: EngineOptions = {}): Promise<Database> {
  return openRecords(partsOf(await openExistingEngine(location, options)));
}

function partsOf(engine: Engine): Parts {
  return { engine, kinds: BUILT_IN_KINDS, scratch: scratchTree };
}
