import { corrupt, EMPTY } from "@coppice/base";
import type { Reader } from "@coppice/btree";
import type { RowCache } from "../collections/row-cache.js";
import type { Core } from "../core.js";
import type { Stamp } from "../keys/row.js";
import type { Catalog } from "../schema/catalog.js";
import type { Index, Table } from "../schema/table.js";
import { KeySpace } from "../space/key-space.js";
import { ERAS_SPACE, HEADER_SPACE, NO_TENANT } from "../space/layout.js";
import { readNumber } from "../space/numbers.js";
import { findTenant } from "./directory.js";
import { Header, type Usage } from "./header.js";
import type { TenantId } from "./tenant-id.js";

/** One tenant in one state of the tree. A tenant that does not exist reads as empty. */
export class TenantView {
  protected loadedHeader: Header | undefined = undefined;

  constructor(
    readonly core: Core,
    readonly reader: Reader,
    /** The schema that this state was written under, which may be newer than a handle's. */
    readonly catalog: Catalog,
    readonly id: TenantId,
    /** Only the published state has one. */
    readonly cache: RowCache | undefined,
    /** What prefixes the tenant's keys, or `NO_TENANT`. */
    public number = findTenant(reader, id),
  ) {}

  get header(): Header {
    this.loadedHeader ??= this.readHeader();
    return this.loadedHeader;
  }

  space(id: number): KeySpace {
    return new KeySpace(this.reader, this.number, id);
  }

  /** Whether `index` holds all of this tenant's records. */
  isReadable(table: Table, index: Index): boolean {
    if (!this.catalog.has(index.id)) return false;
    return this.header.hasBuilt(index) || this.isEmpty(table.id);
  }

  isEmpty(spaceId: number): boolean {
    return this.space(spaceId).firstKey() === undefined;
  }

  /** Whether this tenant's own history issued `stamp`, and not one that a restore has replaced. */
  issued({ counter, era }: Stamp): boolean {
    const { header } = this;
    return counter <= (era === header.era ? header.counter : readNumber(this.space(ERAS_SPACE).find([era])));
  }

  usage(): Usage {
    const total = { records: 0, bytes: 0 };
    for (const { collectionId, records, bytes } of this.header.usage) {
      if (!this.catalog.has(collectionId)) continue;
      total.records += records;
      total.bytes += bytes;
    }
    return total;
  }

  private readHeader(): Header {
    if (this.number === NO_TENANT) return new Header(this.catalog.version);
    const stored = this.space(HEADER_SPACE).find(EMPTY);
    if (stored === undefined) throw corrupt("a tenant has no header");
    return Header.decode(stored);
  }
}
