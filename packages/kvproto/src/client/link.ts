import { type CoppiceError, systemRuntime } from "@coppice/base";
import type { Address } from "../address.js";
import { readError } from "../rows/errors.js";
import * as Frame from "../rows/frame.js";
import type { ValueReader } from "../rows/value-reader.js";
import { Alarm } from "./alarm.js";
import type { Call } from "./call.js";
import { Channel, type ChannelListener } from "./channel.js";
import { Flight } from "./flight.js";
import { ValueMessage } from "./messages.js";
import { ClientSchema } from "./schema.js";
import type { Settings } from "./transport.js";

/** Who decides what becomes of a call that a link could not get answered. */
export interface LinkOwner {
  /** The link has logged in and has the schema. */
  ready(link: Link): void;
  /** The link is of no more use. Its calls follow. */
  broke(link: Link, error: CoppiceError): void;
  /** `call` had no effect, and may be sent again. */
  unanswered(call: Call, error: CoppiceError): void;
  /** The server answered `UNAVAILABLE` or `CLOSED`, so `call` had no effect. */
  refused(link: Link, call: Call, error: CoppiceError): void;
}

/** Further calls wait unsent, so that they can still go elsewhere if the connection fails. */
const MAX_IN_FLIGHT = 1024;
/** The fewest calls that are sent without waiting for the turn to end. */
const MIN_EARLY_BATCH = 16;
/** So many timeouts with no byte between them mean that the server is gone, though TCP has not noticed. */
const MAX_SILENT_TIMEOUTS = 3;

/** The calls on one connection, from dialling until it fails or is retired. */
export class Link implements ChannelListener {
  /** How many reads in a row the server has refused. */
  refusals = 0;
  private readonly channel: Channel;
  private readonly alarm = new Alarm((nowMs) => this.expire(nowMs));
  private readonly flight = new Flight();
  private queue: Call[] = [];
  /** `undefined` while it is being fetched, and calls wait in the queue. */
  private schema: ClientSchema | undefined;
  private schemaDeadlineMs = 0;
  private isRetired = false;
  private isFlushDue = false;
  private silence = { arrivals: 0, timeouts: 0 };

  constructor(
    address: Address,
    private readonly settings: Settings,
    private readonly owner: LinkOwner,
  ) {
    this.channel = new Channel(address, settings, this);
    this.awaitSchema();
  }

  send(call: Call): void {
    this.alarm.ringBy(call.expiresMs);
    // With several batches under way, both sides work at once. One batch a turn was half as fast.
    if (this.queue.push(call) >= Math.max(MIN_EARLY_BATCH, this.flight.size / 2)) this.flush();
    else this.flushSoon();
  }

  /** Hands back the calls that were not sent, and closes when those that were have settled. */
  retire(): void {
    this.isRetired = true;
    const error = this.channel.error("UNAVAILABLE", "is no longer in use");
    for (const call of this.queue.splice(0)) this.owner.unanswered(call, error);
    this.closeIfDrained();
  }

  opened(): void {
    const { user, secret } = this.settings.credentials ?? {};
    if (user !== undefined) this.channel.write(new ValueMessage(Frame.LOGIN, [user, secret]), 0, 0);
    this.fetchSchema();
  }

  reply(header: Frame.Header, body: ValueReader): void {
    const isGreeting = header.operation === Frame.LOGIN || header.operation === Frame.SCHEMA;
    const call = isGreeting ? undefined : this.flight.take(header.id);
    try {
      if (isGreeting) this.greeted(header, body);
      else if (call !== undefined) this.settle(call, header, body);
    } catch (cause) {
      const error = this.channel.error("UNAVAILABLE", "sent a reply that cannot be read", cause);
      call?.reject(call.message.writes ? this.unknownOutcome(error) : error);
      this.channel.fail(error);
    }
    if (this.queue.length > 0) this.flushSoon();
    this.closeIfDrained();
  }

  lost(error: CoppiceError, saidGoodbye: boolean): void {
    this.alarm.cancel();
    const sent = this.flight.takeAll();
    const unsent = this.queue.splice(0);
    this.owner.broke(this, error);
    for (const call of sent) this.giveUp(call, error, !saidGoodbye);
    for (const call of unsent) this.giveUp(call, error, false);
  }

  private awaitSchema(): void {
    this.schema = undefined;
    this.schemaDeadlineMs = performance.now() + this.settings.timeoutMs;
    this.alarm.ringBy(this.schemaDeadlineMs);
  }

  private fetchSchema(): void {
    if (this.schema !== undefined) this.awaitSchema();
    this.channel.write(new ValueMessage(Frame.SCHEMA, []), 0, 0);
    this.channel.flush();
  }

  private greeted({ operation, status, schemaHash }: Frame.Header, body: ValueReader): void {
    if (status !== Frame.OK) this.channel.fail(readError(body));
    else if (operation === Frame.SCHEMA) {
      this.schema = new ClientSchema(schemaHash, body.string("a schema"));
      this.owner.ready(this);
    }
  }

  private settle(call: Call, { status }: Frame.Header, body: ValueReader): void {
    if (status === Frame.OK) {
      this.refusals = 0;
      call.resolve(call.encoded!.decode(body, call.schema!));
    } else if (status === Frame.STALE_SCHEMA) {
      // However many replies say so, the schema is fetched once.
      if (call.schema === this.schema) this.fetchSchema();
      if (this.isRetired)
        this.owner.unanswered(call, this.channel.error("UNAVAILABLE", "is no longer in use"));
      else this.send(call);
    } else {
      const error = readError(body);
      if (error.code === "UNAVAILABLE" || error.code === "CLOSED") this.owner.refused(this, call, error);
      else call.reject(error);
    }
  }

  private flushSoon(): void {
    if (this.isFlushDue) return;
    this.isFlushDue = true;
    // A lone call should not wait. A busy link gathers the calls of every callback in this turn of the loop.
    if (this.flight.size === 0) void Promise.resolve().then(this.flushDue);
    else systemRuntime.defer(this.flushDue);
  }

  private readonly flushDue = (): void => {
    this.isFlushDue = false;
    this.flush();
  };

  private flush(): void {
    const { schema, flight, channel } = this;
    if (schema === undefined) return;
    for (const call of this.queue.splice(0, MAX_IN_FLIGHT - flight.size)) {
      try {
        call.encoded = call.message.encode(schema);
        call.schema = schema;
        channel.write(call.encoded, flight.add(call), schema.hash);
      } catch (error) {
        call.reject(error);
      }
    }
    channel.flush();
  }

  private expire(nowMs: number): void {
    const { channel, alarm } = this;
    if (channel.state === "closed") return;
    const isLate = ({ expiresMs }: { expiresMs: number }) => {
      if (expiresMs > nowMs) alarm.ringBy(expiresMs);
      return expiresMs <= nowMs;
    };
    const sent = this.flight.takeAll(isLate);
    const unsent = this.queue.filter(isLate);
    this.queue = this.queue.filter(({ expiresMs }) => expiresMs > nowMs);
    const isGreetingLate = this.schema === undefined && isLate({ expiresMs: this.schemaDeadlineMs });
    if (channel.arrivals !== this.silence.arrivals)
      this.silence = { arrivals: channel.arrivals, timeouts: 0 };
    this.silence.timeouts += sent.length + unsent.length;

    const isDialling = channel.state === "dialling";
    const error = channel.error(isDialling ? "UNAVAILABLE" : "TIMEOUT", "did not answer in time");
    if (isGreetingLate || this.silence.timeouts >= MAX_SILENT_TIMEOUTS) channel.fail(error);
    for (const call of sent) this.giveUp(call, error, true);
    for (const call of unsent) this.giveUp(call, error, false);
    if (this.queue.length > 0) this.flushSoon();
    this.closeIfDrained();
  }

  /** A write that may have reached the server is never sent again. */
  private giveUp(call: Call, error: CoppiceError, mayHaveRun: boolean): void {
    if (mayHaveRun && call.message.writes) call.reject(this.unknownOutcome(error));
    else this.owner.unanswered(call, error);
  }

  private unknownOutcome(cause: CoppiceError): CoppiceError {
    return this.channel.error(
      "OUTCOME_UNKNOWN",
      "did not confirm a write; read the record to see if it was made",
      cause,
    );
  }

  private closeIfDrained(): void {
    if (!this.isRetired || this.flight.size > 0) return;
    this.alarm.cancel();
    this.channel.close();
  }
}
