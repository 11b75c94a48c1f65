import type { Message } from "../client/call.js";
import { SqlSwitch } from "../client/select.js";
import type { Breaker } from "./breaker.js";

/** One address. SQL text has a connection of its own, so that a slow statement's reply delays no KV read's. */
export type Endpoint = Readonly<Record<Message["path"], Breaker>> & { readonly address: string };

interface Member {
  readonly endpoint: Endpoint;
  readonly readWeight: number;
  /** How far it is behind its share of reads. */
  credit: number;
}

/** The endpoints that serve some slots. It outlives changes of configuration, and so do its counters. */
export class Shard {
  readonly sqlSwitch = new SqlSwitch();
  private members: Member[] = [];

  /** The primary first. */
  get endpoints(): Endpoint[] {
    return this.members.map(({ endpoint }) => endpoint);
  }

  configure(endpoints: readonly Endpoint[], readWeights: readonly number[], kvPercent: number): void {
    this.members = endpoints.map((endpoint, i) => ({ endpoint, readWeight: readWeights[i]!, credit: 0 }));
    this.sqlSwitch.kvPercent = kvPercent;
  }

  /** The first breaker for `path` that has not tripped, other than those in `except`. */
  first(path: Message["path"], except: readonly object[] = []): Breaker | undefined {
    for (const { endpoint } of this.members) {
      const breaker = endpoint[path];
      if (breaker.failure === undefined && !except.includes(breaker)) return breaker;
    }
    return undefined;
  }

  /** Like `first`, but by a smooth weighted round robin. An endpoint of weight 0 is the last resort. */
  forRead(path: Message["path"], except: readonly object[]): Breaker | undefined {
    let chosen: Member | undefined;
    let total = 0;
    for (const member of this.members) {
      const breaker = member.endpoint[path];
      if (member.readWeight === 0 || breaker.failure !== undefined || except.includes(breaker)) continue;
      member.credit += member.readWeight;
      total += member.readWeight;
      if (chosen === undefined || member.credit > chosen.credit) chosen = member;
    }
    if (chosen === undefined) return this.first(path, except);
    chosen.credit -= total;
    return chosen.endpoint[path];
  }
}
