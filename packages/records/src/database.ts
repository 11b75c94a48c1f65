import { checkOptions } from "@coppice/base";
import type { Engine, EngineStats, Problem } from "@coppice/btree";
import { type IndexStatus, indexStatus } from "./background/status.js";
import { checkDatabase } from "./check/database.js";
import { Core, type Parts } from "./core.js";
import { checkCallback, type HandleClasses, handleClasses } from "./handles.js";
import { Catalog } from "./schema/catalog.js";
import { type Declaration, declareSchema } from "./schema/declare.js";
import type { Schema } from "./schema/definition.js";
import { changeSchema, resumeWork } from "./schema/evolve.js";
import { describeSchema, type SchemaInfo } from "./schema/info.js";
import { NO_SCHEMA, readSchema } from "./schema/stored-schema.js";
import { FixedState } from "./tenants/published.js";
import { TenantId, type TenantName } from "./tenants/tenant-id.js";
import { Tenants } from "./tenants/tenants.js";
import type { DatabaseSnapshot, DatabaseTx, Synchronous, Tenant, UnknownSchema } from "./types.js";

export interface EvolveOptions {
  /** Collections (`"notes"`) and indexes (`"notes.sync"`) to delete with all that they hold. */
  readonly drop?: readonly string[];
}

export interface DatabaseStats extends EngineStats {
  tenants: number;
}

/** What the generations of one database's handle share. */
interface Lineage {
  readonly core: Core<Engine>;
  newest: Database | undefined;
  /** Settles when the schema changes asked for so far have. */
  changes: Promise<unknown>;
}

let readCore: (db: Database) => Core<Engine>;

/** An open database, typed by one schema. */
export class Database<S extends Schema = UnknownSchema> {
  /** The collections that this handle offers. */
  readonly schema: SchemaInfo;
  readonly tenants: Tenants;
  /** Index builds, across tenants. */
  readonly indexes: {
    /** The indexes that are not yet readable for every tenant. */
    status(): IndexStatus[];
    /** Resolves when all are, and rejects if a record cannot be indexed. */
    ready(): Promise<void>;
  };
  readonly #lineage: Lineage;
  readonly #core: Core<Engine>;
  readonly #classes: HandleClasses;

  /** @internal Use `open`. */
  constructor(lineage: Lineage, catalog: Catalog) {
    const { core } = lineage;
    this.#lineage = lineage;
    this.#core = core;
    this.#classes = handleClasses(catalog);
    this.schema = describeSchema(catalog);
    this.tenants = new Tenants(core);
    this.indexes = { status: () => indexStatus(core), ready: () => core.builder.buildAll() };
    lineage.newest = this as never;
  }

  static {
    readCore = (db) => db.#core;
  }

  /** A handle on one tenant. It is cheap, and the tenant exists from its first write. */
  tenant(id: TenantName): Tenant<S> {
    return new this.#classes.Tenant(this.#core.published(TenantId.parse(id))) as never;
  }

  /** Like a tenant's `transact`, over any number of tenants. */
  transact<T>(callback: (tx: DatabaseTx<S>) => T & Synchronous<T>): Promise<T> {
    const { View } = this.#classes;
    return this.#core.transact((transaction) => {
      checkCallback(callback);
      return callback({ tenant: (id) => new View(transaction.tenant(TenantId.parse(id))) as never });
    });
  }

  /** A read-only view of all tenants that stays fixed across awaits. */
  snapshot(): DatabaseSnapshot<S> {
    const { View } = this.#classes;
    const state = FixedState.take(this.#core);
    const close = () => state.close();
    return {
      tenant: (id) => new View(state.tenant(TenantId.parse(id))) as never,
      close,
      [Symbol.dispose]: close,
    };
  }

  /** Changes the schema while serving, and returns the database with its new type. This handle keeps working. */
  async evolve<const Next extends Schema>(
    schema: Next,
    options: EvolveOptions = {},
  ): Promise<Database<Next>> {
    checkOptions(options, "evolve", ["drop"]);
    this.#core.engine.checkReadable();
    const lineage = this.#lineage;
    const declaration = declareSchema(schema, options.drop ?? []);
    const change = lineage.changes.then(
      async () => new Database<Next>(lineage, await changeSchema(lineage.core, declaration)),
    );
    lineage.changes = change.catch(() => {});
    return change;
  }

  /** The database as the latest `evolve` returned it, for code that serves whatever the schema is. */
  latest(): Database {
    return this.#lineage.newest!;
  }

  /** The problems in pages, records and indexes. It is empty when the database is sound. */
  check(): Promise<Problem[]> {
    return checkDatabase(this.#core);
  }

  /** Writes a consistent copy into `directory`, which appears atomically and never replaces another. */
  backup(directory: string): Promise<void> {
    return this.#core.engine.backup(directory);
  }

  /** Shrinks the files to what they hold, and leaves nothing in them of what was deleted. */
  async compact(): Promise<void> {
    await this.#core.builder.upgradeAll();
    await this.#core.sweeper.sweepAll();
    await this.#core.engine.compact();
  }

  stats(): DatabaseStats {
    return { ...this.#core.engine.stats(), tenants: this.tenants.count() };
  }

  /** Finishes the commits that were accepted, and lets go of the files. */
  close(): Promise<void> {
    return this.#core.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

/** For the packages above the record layer. */
export function coreOf(db: Database<never> | Database): Core<Engine> {
  return readCore(db as Database);
}

/**
 * Puts the record layer on an engine, which it then owns. Without a declaration it offers the stored schema,
 * and changes nothing in it.
 */
export async function openRecords<S extends Schema>(
  parts: Parts,
  declaration?: Declaration,
): Promise<Database<S>> {
  const code = { kinds: parts.kinds, definitions: new Map() };
  try {
    const core = new Core(
      parts,
      Catalog.restore(declaration ? NO_SCHEMA : readSchema(parts.engine.published), code),
    );
    if (declaration === undefined) await resumeWork(core);
    else await changeSchema(core, declaration);
    return new Database({ core, newest: undefined, changes: Promise.resolve() }, core.catalog);
  } catch (error) {
    await parts.engine.close().catch(() => {});
    throw error;
  }
}
