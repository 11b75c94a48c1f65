import { CoppiceError } from "@coppice/base";
import type { Snapshot } from "@coppice/btree";
import type { Core } from "../core.js";
import type { Catalog } from "../schema/catalog.js";
import type { Lease, Source } from "./source.js";
import type { TenantId } from "./tenant-id.js";
import { TenantView } from "./tenant-view.js";

/** A tenant as of the last durable commit. Its view is kept until the next one. */
export class PublishedTenant implements Source {
  private current: TenantView | undefined = undefined;
  private edition = -1;

  constructor(
    readonly core: Core,
    readonly id: TenantId,
  ) {}

  view(): TenantView {
    const { core } = this;
    const { engine } = core;
    engine.checkReadable();
    if (this.edition !== core.edition) {
      this.current = new TenantView(
        core,
        engine.published,
        core.catalogAt(engine.published),
        this.id,
        core.rowCache,
      );
      this.edition = core.edition;
    }
    return this.current!;
  }

  lease(): Lease {
    this.core.engine.checkReadable();
    const state = new FixedState(this.core, this.core.engine.lease());
    const tenant = state.tenant(this.id);
    return { view: tenant.view, release: () => state.close() };
  }
}

/** A durable state that stays fixed until it is closed. */
export class FixedState {
  readonly catalog: Catalog;
  private closed = false;

  constructor(
    private readonly core: Core,
    readonly snapshot: Snapshot,
  ) {
    this.catalog = core.catalogAt(snapshot);
  }

  static take(core: Core): FixedState {
    core.engine.checkReadable();
    return new FixedState(core, core.engine.snapshot());
  }

  tenant(id: TenantId): Source {
    const tenantView = new TenantView(this.core, this.snapshot, this.catalog, id, undefined);
    const view = () => {
      if (this.closed) throw new CoppiceError("CLOSED", "this snapshot is closed; take another");
      return tenantView;
    };
    return { view, lease: () => ({ view, release: () => {} }) };
  }

  close(): void {
    if (!this.closed) this.snapshot.close();
    this.closed = true;
  }
}
