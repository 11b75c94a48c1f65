import { ByteWriter, CoppiceError, EMPTY } from "@coppice/base";
import type { Writer } from "@coppice/btree";
import { upgradeTenant } from "../indexing/build.js";
import type { Stamp } from "../keys/row.js";
import { WritableSpace } from "../space/key-space.js";
import { ERAS_SPACE, HEADER_SPACE, NO_TENANT } from "../space/layout.js";
import { encodeNumber } from "../space/numbers.js";
import { findTenant, linkTenant, takeTenantNumber } from "./directory.js";
import { Header } from "./header.js";
import type { Lease, Source } from "./source.js";
import type { TenantId } from "./tenant-id.js";
import { TenantView } from "./tenant-view.js";
import type { Transaction } from "./transaction.js";

const encodedHeader = new ByteWriter();

/** The tenant of the latest write. Until the tree changes, its next callback need not look it up. */
export interface SavedTenant {
  readonly writer: Writer;
  readonly edition: number;
  readonly id: TenantId;
  readonly number: number;
  readonly header: Header;
}

/** One tenant inside one transaction callback. */
export class TenantWriter extends TenantView implements Source {
  readonly writer: Writer;
  /** Once an iterator has asked for it: for the counter of each later save, that of the save it replaced. */
  predecessors: Map<number, number | undefined> | undefined = undefined;

  constructor(
    readonly transaction: Transaction,
    id: TenantId,
  ) {
    const { core, writer, catalog } = transaction;
    const last = core.lastSaved;
    const known =
      last?.writer === writer && last.edition === writer.edition && last.id.text === id.text
        ? last
        : undefined;
    super(core, writer, catalog, id, undefined, known?.number);
    this.writer = writer;
    this.loadedHeader = known?.header;
  }

  /** The writer behind `source`. Writing through anything but a transaction is `MISUSE`. */
  static of(source: Source): TenantWriter {
    if (source instanceof TenantWriter) return source.view();
    throw new CoppiceError("MISUSE", "only a transaction writes: use tenant.transact((tx) => …)");
  }

  view(): this {
    this.transaction.checkActive();
    return this;
  }

  lease(): Lease {
    return { view: () => this.view(), release: () => {} };
  }

  /**
   * Runs one write, whole or not at all. Before it, the tenant is created or brought up to the schema;
   * after it, the header is saved. Every change to a tenant goes through here.
   */
  atomically<T>(write: () => T): T {
    const { core, writer, id } = this;
    const mark = writer.mark();
    core.lastSaved = undefined;
    try {
      if (this.number === NO_TENANT) this.link(takeTenantNumber(writer), new Header(this.catalog.version));
      if (this.header.schemaVersion < this.catalog.version) writer.unmetered(() => upgradeTenant(this));
      const result = write();
      this.writable(HEADER_SPACE).put(EMPTY, this.header.encode(encodedHeader.reset()));
      core.lastSaved = { writer, edition: writer.edition, id, number: this.number, header: this.header };
      return result;
    } catch (error) {
      writer.rollback(mark);
      this.number = findTenant(writer, id);
      this.loadedHeader = undefined;
      throw error;
    }
  }

  /** Gives this id the key range `number`. The next `atomically` saves `header`. */
  link(number: number, header: Header): void {
    linkTenant(this.writer, this.id, number);
    this.number = number;
    this.loadedHeader = header;
  }

  /** Only inside `atomically`. */
  writable(spaceId: number): WritableSpace {
    return new WritableSpace(this.writer, this.number, spaceId);
  }

  /** Takes the tenant's next version. Only inside `atomically`. */
  nextStamp(): Stamp {
    const { header } = this;
    const era = this.core.eraOf(this);
    if (era !== header.era && header.counter > 0)
      this.writable(ERAS_SPACE).put([header.era], encodeNumber(header.counter));
    header.era = era;
    return { counter: ++header.counter, era };
  }
}
