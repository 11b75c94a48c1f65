import type { Core } from "../core.js";
import { PublishedTenant } from "./published.js";
import type { TenantId } from "./tenant-id.js";

const FIRST_SLOTS = 16;
const MAX_SLOTS = 32_768;
const FNV_PRIME = 0x01000193;

/**
 * The tenants that are read again and again, kept to spare them the directory. Among a million tenants
 * nearly every call is a miss, so a miss must be cheap: it looks at one hash, where a `Map` would visit
 * several strings, and keeps nothing for the collector to move until the same tenant is asked for twice.
 */
export class RecentTenants {
  private hashes = new Int32Array(FIRST_SLOTS);
  private tenants = new Array<PublishedTenant | undefined>(FIRST_SLOTS);
  private missCount = 0;

  constructor(private readonly core: Core) {}

  of(id: TenantId): PublishedTenant {
    const hash = hashOf(id.text);
    const slot = hash & (this.hashes.length - 1);
    const isRepeat = this.hashes[slot] === hash;
    const known = isRepeat ? this.tenants[slot] : undefined;
    if (known?.id.text === id.text) return known;
    const tenant = new PublishedTenant(this.core, id);
    this.hashes[slot] = hash;
    if (isRepeat) this.tenants[slot] = tenant;
    else if (this.hashes.length < MAX_SLOTS && ++this.missCount > this.hashes.length / 4) this.grow();
    return tenant;
  }

  private grow(): void {
    this.hashes = new Int32Array(2 * this.hashes.length);
    this.tenants = new Array(this.hashes.length);
  }
}

/** Of the text as it is, which spares a hit the encoding of the tenant's key. */
function hashOf(text: string): number {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), FNV_PRIME);
  return hash ^ (hash >>> 15);
}
