import { CoppiceError, corrupt, decodeText, encodeText } from "@coppice/base";
import { BUILT_IN_KINDS } from "@coppice/indexes";
import {
  Catalog,
  declareSchema,
  NO_SCHEMA,
  reconcile,
  type Schema,
  type StoredSchema,
} from "@coppice/records";
import { NO_BYTES } from "./engines/log-engine.js";
import { isTransient, type Link } from "./log/link.js";
import { SCHEMA_LOG } from "./log/names.js";

/** A node in use looks for another's schema change this often. */
const REFRESH_MS = 1000;
/** How long that may hold up a call. Tenants on healthy shards go on while the schema's shard is down. */
const REFRESH_WAIT_MS = 100;

/** The schema's own head, whose state is the stored schema as JSON, and this node's knowledge of it. */
export class Schemas {
  /** The newest schema that this node has seen. */
  catalog = Catalog.restore(NO_SCHEMA, { kinds: BUILT_IN_KINDS, definitions: new Map() });
  /** The newest that this node's own code has defined. */
  ownVersion = 0;
  private refreshedAt = Number.NEGATIVE_INFINITY;
  private refreshing: Promise<void> | undefined = undefined;

  constructor(private readonly link: Link) {}

  /** Makes `schema` the cluster's own, and says whether that changed it. */
  async define(schema: Schema, drop: unknown): Promise<{ catalog: Catalog; changed: boolean }> {
    const declaration = declareSchema(schema, drop);
    let catalog!: Catalog;
    const changed = await this.change((stored) => {
      catalog = reconcile(stored, declaration, this.catalog.code);
      return catalog.stored;
    });
    const isOvertaken = this.catalog.version > catalog.version;
    this.catalog = isOvertaken ? Catalog.restore(this.catalog.stored, catalog.code) : catalog;
    this.ownVersion = catalog.version;
    this.refreshedAt = this.link.runtime.now();
    return { catalog, changed };
  }

  /**
   * Repeats `edit` on the stored schema until it has nothing left to change, so a lost reply needs no receipt.
   * Says whether it ever had.
   */
  async change(edit: (stored: StoredSchema) => StoredSchema): Promise<boolean> {
    const { link } = this;
    const deadline = link.deadline();
    let inDoubt = false;
    for (let failures = 0; ; failures++) {
      const { n, stored } = await this.read(deadline).catch((error) => {
        throw inDoubt ? link.outcomeUnknown() : error;
      });
      const json = JSON.stringify(edit(stored));
      if (json === JSON.stringify(stored)) return failures > 0;
      const append = { log: SCHEMA_LOG, n, entry: NO_BYTES, keep: 0, state: encodeText(json), listed: false };
      try {
        if (await link.once((engine, timeoutMs) => engine.append([append], timeoutMs), deadline)) return true;
      } catch (error) {
        if (!isTransient(error)) throw error;
        inDoubt ||= !(error instanceof CoppiceError);
      }
      await link.backOff(failures, deadline);
    }
  }

  /** Learns the schema that a tenant has been brought up to, without which it can be neither read nor written. */
  async require(version: number): Promise<void> {
    if (version > this.catalog.version) await this.refresh();
    if (version > this.catalog.version) throw corrupt("a tenant is newer than the cluster's schema");
  }

  /** Something to wait for, if it is time to look at the schema again. It never rejects. */
  freshen(): Promise<void> | undefined {
    const now = this.link.runtime.now();
    if (Math.abs(now - this.refreshedAt) < REFRESH_MS) return this.refreshing;
    this.refreshedAt = now;
    this.refreshing = this.link
      .within(this.refresh(now + REFRESH_MS), now + Math.min(REFRESH_WAIT_MS, this.link.timeoutMs / 10))
      .catch(() => {})
      .then(() => {
        this.refreshing = undefined;
      });
    return this.refreshing;
  }

  private async refresh(deadline = this.link.deadline()): Promise<void> {
    const { stored } = await this.read(deadline);
    if (stored.version > this.catalog.version) this.catalog = Catalog.restore(stored, this.catalog.code);
  }

  private async read(deadline: number): Promise<{ n: number; stored: StoredSchema }> {
    const head = await this.link.retry(
      (engine, timeoutMs) => engine.readHead(SCHEMA_LOG, 0, timeoutMs),
      deadline,
    );
    return head ? { n: head.n, stored: JSON.parse(decodeText(head.state)) } : { n: 0, stored: NO_SCHEMA };
  }
}
