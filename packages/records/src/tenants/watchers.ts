import { invalid } from "@coppice/base";
import type { Core } from "../core.js";
import { NO_TENANT } from "../space/layout.js";
import { findTenant } from "./directory.js";
import type { TenantId } from "./tenant-id.js";
import { Watch } from "./watch.js";

/** The watches on one tenant. */
interface Watched {
  readonly watches: Set<Watch>;
  number: number;
}

/** Wakes those who watch a tenant when a commit to it is published. */
export class Watchers {
  private readonly byId = new Map<string, Watched>();
  private readonly byNumber = new Map<number, Watched>();
  private closed = false;

  constructor(private readonly core: Core) {}

  get isEmpty(): boolean {
    return this.byId.size === 0;
  }

  watch(id: TenantId, signal: AbortSignal | undefined): AsyncIterableIterator<void> {
    if (signal !== undefined && typeof signal?.addEventListener !== "function") {
      throw invalid("signal must be an AbortSignal, such as the `signal` of an AbortController");
    }
    return new Watch(
      { edition: () => this.core.edition, subscribe: (watch) => this.subscribe(id, watch) },
      signal,
    );
  }

  /** The tenant with this number was written. */
  written(number: number): void {
    for (const watch of this.byNumber.get(number)?.watches ?? []) watch.wake();
  }

  /** The tenant was created, imported or deleted. */
  relinked(id: TenantId, number: number): void {
    const watched = this.byId.get(id.text);
    if (watched === undefined) return;
    this.renumber(watched, number);
    for (const watch of watched.watches) watch.wake();
  }

  close(): void {
    this.closed = true;
    for (const { watches } of this.byId.values()) for (const watch of watches) watch.end();
  }

  private subscribe(id: TenantId, watch: Watch): () => void {
    if (this.closed) {
      watch.end();
      return () => {};
    }
    const watched = this.byId.get(id.text) ?? { watches: new Set(), number: NO_TENANT };
    this.renumber(watched, findTenant(this.core.engine.published, id));
    this.byId.set(id.text, watched);
    watched.watches.add(watch);
    return () => {
      watched.watches.delete(watch);
      if (watched.watches.size > 0) return;
      this.renumber(watched, NO_TENANT);
      this.byId.delete(id.text);
    };
  }

  private renumber(watched: Watched, number: number): void {
    this.byNumber.delete(watched.number);
    watched.number = number;
    if (number !== NO_TENANT) this.byNumber.set(number, watched);
  }
}
