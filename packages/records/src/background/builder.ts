import type { CoppiceError } from "@coppice/base";
import type { Core } from "../core.js";
import { advanceBuilds, type BuildSlice } from "../indexing/build.js";
import { NO_TENANT } from "../space/layout.js";
import type { TenantId } from "../tenants/tenant-id.js";
import type { TenantWriter } from "../tenants/tenant-writer.js";
import { unreadyAfter } from "../tenants/unready.js";
import { Job } from "./job.js";
import { continueWalk, readWalk } from "./upgrade-walk.js";

/**
 * Drives index builds to their end. All progress is in the tree and each slice is a transaction, so any
 * number of these loops may run at once, and a crash loses none of their work.
 */
export class Builder {
  private readonly requested = new Map<string, TenantId>();
  private readonly job = new Job(async () => {
    for (const [text, id] of this.requested) {
      this.requested.delete(text);
      await this.drive(id);
    }
  });

  constructor(private readonly core: Core) {}

  /** Has the tenant's builds advanced in the background. */
  request(id: TenantId): void {
    this.requested.set(id.text, id);
    this.job.wake();
  }

  /** Finishes one tenant's builds, or rejects with what stops them. */
  async build(id: TenantId): Promise<void> {
    const error = await this.drive(id);
    if (error !== undefined) throw error;
  }

  /** Finishes every build that can be finished, then rejects with what stops the first of the others. */
  async buildAll(): Promise<void> {
    await this.upgradeAll();
    let firstError: CoppiceError | undefined;
    const next = (previous?: TenantId) => unreadyAfter(this.core.engine.published, previous);
    for (let id = next(); id !== undefined; id = next(id)) {
      const error = await this.drive(id);
      firstError ??= error;
    }
    if (firstError !== undefined) throw firstError;
  }

  /** Brings every tenant up to the schema. */
  async upgradeAll(): Promise<void> {
    const { engine } = this.core;
    engine.checkReadable();
    let more = readWalk(engine.published) !== undefined;
    while (more) more = await this.core.slice(continueWalk);
  }

  private async drive(id: TenantId): Promise<CoppiceError | undefined> {
    for (;;) {
      const slice = await this.core.slice((transaction) => buildSlice(transaction.tenant(id)));
      if (!slice?.more) return slice?.error;
    }
  }
}

function buildSlice(tenant: TenantWriter): BuildSlice | undefined {
  const { number, header, catalog } = tenant;
  if (number === NO_TENANT || (header.schemaVersion === catalog.version && header.builds === undefined))
    return undefined;
  return tenant.atomically(() => advanceBuilds(tenant));
}
