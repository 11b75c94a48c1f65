import type { CoppiceError } from "@coppice/base";
import type { Address } from "../address.js";
import type { Call } from "../client/call.js";
import { Link, type LinkOwner } from "../client/link.js";
import type { Settings } from "../client/transport.js";

/** Who sends calls through breakers. */
export interface Dispatcher {
  /** A breaker has let calls through again, or has failed again. */
  changed(breaker: Breaker): void;
  /** `call` had no effect at `from`, and may be sent again. */
  reroute(call: Call, error: CoppiceError, from: Breaker): void;
  /** The server at `from` cannot serve this call now. */
  refused(call: Call, error: CoppiceError, from: Breaker): void;
}

const FIRST_PROBE_MS = 20;
const MAX_PROBE_MS = 500;
/** An endpoint that fails again this soon is still in the same outage, and the probes keep slowing down. */
const RECOVERED_MS = 2000;
const MAX_REFUSALS = 3;

/**
 * The way to one address. It connects on first use. When the connection fails it trips, and takes no calls
 * until a probe, of which there is one at a time, has logged in and fetched the schema.
 */
export class Breaker implements LinkOwner {
  /** Why it has tripped, if it has. */
  failure: CoppiceError | undefined;
  /** When it last tripped or recovered. */
  sinceMs = 0;
  private link: Link | undefined;
  private probeMs = FIRST_PROBE_MS;
  private cancelProbe: (() => void) | undefined;

  constructor(
    private readonly address: Address,
    private readonly settings: Settings,
    private readonly dispatcher: Dispatcher,
  ) {}

  send(call: Call): void {
    this.dial().send(call);
  }

  /** Opens the connection, or starts a probe, unless there is one. */
  dial(): Link {
    this.link ??= new Link(this.address, this.settings, this);
    return this.link;
  }

  /** Stops using the address, once the calls that were sent to it have settled. */
  retire(): void {
    const { link } = this;
    this.link = undefined;
    this.cancelProbe?.();
    link?.retire();
  }

  ready(link: Link): void {
    if (link !== this.link) return;
    if (this.failure !== undefined) this.sinceMs = performance.now();
    this.failure = undefined;
    this.dispatcher.changed(this);
  }

  broke(link: Link, error: CoppiceError): void {
    if (link !== this.link) return;
    if (this.failure === undefined) {
      const nowMs = performance.now();
      if (nowMs - this.sinceMs > RECOVERED_MS) this.probeMs = FIRST_PROBE_MS;
      this.sinceMs = nowMs;
    }
    this.failure = error;
    this.retire();
    // With jitter, so that the clients of a server that restarts do not all return at once.
    this.cancelProbe = this.settings.later(() => this.dial(), this.probeMs * (0.5 + Math.random() / 2));
    this.probeMs = Math.min(2 * this.probeMs, MAX_PROBE_MS);
    this.dispatcher.changed(this);
  }

  unanswered(call: Call, error: CoppiceError): void {
    this.dispatcher.reroute(call, error, this);
  }

  refused(link: Link, call: Call, error: CoppiceError): void {
    // A write may be refused only because its own tenant is contended.
    if (!call.message.writes && ++link.refusals >= MAX_REFUSALS) this.broke(link, error);
    this.dispatcher.refused(call, error, this);
  }
}
