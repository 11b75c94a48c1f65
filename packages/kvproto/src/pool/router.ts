import { CoppiceError } from "@coppice/base";
import type { TenantId } from "@coppice/records";
import { type Address, formatAddress } from "../address.js";
import { Alarm } from "../client/alarm.js";
import type { Call } from "../client/call.js";
import type { Settings } from "../client/transport.js";
import { Breaker, type Dispatcher } from "./breaker.js";
import type { ShardPlan } from "./config.js";
import { type Endpoint, Shard } from "./shard.js";
import { slotOfId } from "./slots.js";

/** Where a pool and a client of one server differ. */
export interface Policy {
  /** Whether SQL text goes on connections of its own. If not, it also sees the writes sent before it. */
  readonly separatesSql: boolean;
  /** For how long after a shard's last endpoint fails its calls wait. From then on they fail at once. */
  readonly patienceMs: number;
  /** Hears that an endpoint has connected, or has failed. */
  changed(failure: CoppiceError | undefined): void;
}

/** Takes each call to an endpoint of its tenant's shard, and again to another if that one fails it. */
export class Router implements Dispatcher {
  shards = new Map<string, Shard>();
  private readonly bySlot: Shard[] = [];
  private endpoints = new Map<string, Endpoint>();
  /** The calls whose shard has no endpoint that works. */
  private readonly parked: Call[] = [];
  private readonly alarm = new Alarm(() => this.unpark());

  constructor(
    private readonly settings: Settings,
    private readonly policy: Policy,
  ) {}

  /** Swaps in checked `plans`, all at once. Endpoints that stay keep their connections; the others drain. */
  configure(plans: readonly ShardPlan[]): void {
    const { endpoints: oldEndpoints, shards: oldShards } = this;
    this.endpoints = new Map();
    this.shards = new Map();
    for (const { name, slots, addresses, readWeights, kvPercent } of plans) {
      const shard = oldShards.get(name) ?? new Shard();
      shard.configure(
        addresses.map((address) => this.endpointAt(address, oldEndpoints)),
        readWeights,
        kvPercent,
      );
      this.shards.set(name, shard);
      for (const slot of slots) this.bySlot[slot] = shard;
    }
    this.unpark();
    for (const [address, endpoint] of oldEndpoints) if (!this.endpoints.has(address)) retire(endpoint);
  }

  /** Closes every connection. No call may be outstanding. */
  close(): void {
    this.alarm.cancel();
    for (const endpoint of this.endpoints.values()) retire(endpoint);
  }

  shardOf(tenant: TenantId): Shard {
    return this.bySlot[this.shards.size === 1 ? 0 : slotOfId(tenant)]!;
  }

  /** `failed` has just failed `call`. Like those that refused it, it is used again only if there is no other. */
  route(call: Call, nowMs: number, failed?: Breaker): void {
    const { message, deadlineMs, refusers } = call;
    const avoid = failed === undefined ? refusers : [...refusers, failed];
    const { path, writes } = message;
    const shard = this.shardOf(call.tenant);
    const breaker = (writes ? shard.first(path, avoid) : shard.forRead(path, avoid)) ?? shard.first(path);
    if (breaker !== undefined) {
      // A read leaves half its time for another endpoint, in case this one has hung.
      call.expiresMs = !writes && shard.first(path, [breaker]) ? (nowMs + deadlineMs) / 2 : deadlineMs;
      breaker.send(call);
    } else if (shard.first("sql") && message.fallBack?.()) this.route(call, nowMs);
    else this.park(call, shard, nowMs);
  }

  changed({ failure }: Breaker): void {
    this.unpark();
    this.policy.changed(failure);
  }

  reroute(call: Call, error: CoppiceError, from: Breaker): void {
    const nowMs = performance.now();
    if (nowMs >= call.deadlineMs) call.reject(error);
    else {
      if (from.failure !== undefined && this.policy.separatesSql) call.message.fallBack?.();
      this.route(call, nowMs, from);
    }
  }

  refused(call: Call, error: CoppiceError, from: Breaker): void {
    call.refusers = [...call.refusers, from];
    if (this.shardOf(call.tenant).first(call.message.path, call.refusers)) this.reroute(call, error, from);
    else call.reject(error);
  }

  private endpointAt(at: Address, old: ReadonlyMap<string, Endpoint>): Endpoint {
    const address = formatAddress(at);
    let endpoint = this.endpoints.get(address) ?? old.get(address);
    if (endpoint === undefined) {
      const kv = new Breaker(at, this.settings, this);
      endpoint = { address, kv, sql: this.policy.separatesSql ? new Breaker(at, this.settings, this) : kv };
    }
    this.endpoints.set(address, endpoint);
    return endpoint;
  }

  private park(call: Call, shard: Shard, nowMs: number): void {
    const breakers = shard.endpoints.map((endpoint) => endpoint[call.message.path]);
    const { failure, sinceMs } = breakers.reduce((last, one) => (one.sinceMs > last.sinceMs ? one : last));
    const untilMs = Math.min(call.deadlineMs, sinceMs + this.policy.patienceMs);
    // Waiting mends no wrong secret and no closed database.
    if (failure!.code !== "UNAVAILABLE" && failure!.code !== "TIMEOUT") call.reject(failure);
    else if (nowMs >= untilMs)
      call.reject(new CoppiceError("UNAVAILABLE", failure!.message, { cause: failure }));
    else {
      this.parked.push(call);
      this.alarm.ringBy(untilMs);
    }
  }

  private unpark(): void {
    const nowMs = performance.now();
    this.alarm.cancel();
    for (const call of this.parked.splice(0)) this.route(call, nowMs);
  }
}

function retire({ kv, sql }: Endpoint): void {
  kv.retire();
  sql.retire();
}
