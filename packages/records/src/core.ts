import { ByteReader, randomInteger, readElement, type Span } from "@coppice/base";
import type { Engine, OperationVisitor, Reader, Writer } from "@coppice/btree";
import { Builder } from "./background/builder.js";
import { Sweeper } from "./background/sweeper.js";
import { RowCache } from "./collections/row-cache.js";
import type { IndexKind } from "./indexing/index-kind.js";
import { ERA_RANGE } from "./keys/row.js";
import type { Catalog } from "./schema/catalog.js";
import { readSchemaVersion } from "./schema/stored-schema.js";
import { DIRECTORY_SPACE, HEADER_SPACE, SYSTEM } from "./space/layout.js";
import { readNumber } from "./space/numbers.js";
import type { PublishedTenant } from "./tenants/published.js";
import { RecentTenants } from "./tenants/recent-tenants.js";
import { TenantId } from "./tenants/tenant-id.js";
import type { TenantView } from "./tenants/tenant-view.js";
import type { SavedTenant } from "./tenants/tenant-writer.js";
import { Transaction } from "./tenants/transaction.js";
import { Watchers } from "./tenants/watchers.js";

/** As much of an engine as records need. A whole database also needs its files and their upkeep. */
export type CoreEngine = Pick<
  Engine,
  | "published"
  | "spareCacheBytes"
  | "runtime"
  | "scheduler"
  | "checkReadable"
  | "transact"
  | "snapshot"
  | "lease"
  | "onPublish"
>;

/** What the record layer stands on. */
export interface Parts<E extends CoreEngine = Engine> {
  readonly engine: E;
  /** The index kinds that a stored schema may name without the application's code. */
  readonly kinds: readonly IndexKind[];
  /** Makes an empty tree in memory, for `check` to rebuild an index in. */
  readonly scratch: () => Writer;
}

/** The state of one open database, which all of its handles share. */
export class Core<E extends CoreEngine = CoreEngine> {
  readonly engine: E;
  readonly rowCache: RowCache;
  readonly watchers: Watchers = new Watchers(this);
  readonly builder: Builder = new Builder(this);
  readonly sweeper: Sweeper = new Sweeper(this);
  readonly now = () => this.engine.runtime.now();
  /** Rises when a commit is published or a schema change ends, which makes kept views stale. */
  edition = 0;
  lastSaved: SavedTenant | undefined = undefined;
  /** A schema whose commit is not yet known to be durable. */
  pendingCatalog: Catalog | undefined = undefined;
  private readonly tenants: RecentTenants = new RecentTenants(this);
  private readonly eraSeed: number;

  constructor(
    readonly parts: Parts<E>,
    public catalog: Catalog,
  ) {
    this.engine = parts.engine;
    this.rowCache = new RowCache(this.engine);
    this.eraSeed = randomInteger(this.engine.runtime);
    const visitor = this.publishVisitor();
    this.engine.onPublish((operations) => {
      this.edition++;
      this.rowCache.shrink();
      if (!this.rowCache.isEmpty || !this.watchers.isEmpty) operations(visitor);
    });
  }

  /** The schema in force in one state of the tree. */
  catalogAt(reader: Reader): Catalog {
    const pending = this.pendingCatalog;
    return pending !== undefined && readSchemaVersion(reader) === pending.version ? pending : this.catalog;
  }

  /** The era for a tenant's writes. Numbers are never reused, so it is new after each open, import or delete. */
  eraOf(tenant: TenantView): number {
    return (this.eraSeed + tenant.number) % ERA_RANGE;
  }

  published(id: TenantId): PublishedTenant {
    return this.tenants.of(id);
  }

  transact<T>(callback: (transaction: Transaction) => T): Promise<T> {
    return this.engine.transact((writer) => this.run(writer, callback));
  }

  /** Runs `callback` inside the engine's transaction that `writer` belongs to. */
  run<T>(writer: Writer, callback: (transaction: Transaction) => T): T {
    const transaction = new Transaction(this, writer);
    try {
      return callback(transaction);
    } finally {
      transaction.active = false;
    }
  }

  /** A transaction of the database's own, which a low `maxTransactionBytes` must not stop. */
  upkeep<T>(callback: (transaction: Transaction) => T): Promise<T> {
    return this.transact((transaction) => transaction.writer.unmetered(() => callback(transaction)));
  }

  /** One slice of background work: a transaction, on the scheduler's turn. */
  async slice<T>(callback: (transaction: Transaction) => T): Promise<T> {
    await this.engine.scheduler.turn();
    return this.upkeep(callback);
  }

  async close(this: Core<Engine>): Promise<void> {
    // First, since the commits that are still to land would wake loops that can no longer read.
    this.watchers.close();
    try {
      await this.engine.close();
    } finally {
      this.rowCache.clear();
    }
  }

  private publishVisitor(): OperationVisitor {
    const key = new ByteReader();
    const visit = (absoluteKey: Span, value?: Span) => {
      const owner = readElement(key.open(absoluteKey)) as number;
      const space = readElement(key) as number;
      if (owner === SYSTEM) {
        if (space === DIRECTORY_SPACE) this.watchers.relinked(TenantId.decode(key), readNumber(value));
      } else if (space === HEADER_SPACE) this.watchers.written(owner);
      else this.rowCache.evict(owner, space, key);
    };
    return { put: visit, delete: visit, clear: () => {} };
  }
}
