import type { Span } from "@coppice/base";
import type { TenantId } from "@coppice/records";
import type { ValueReader } from "../rows/value-reader.js";
import type { ClientSchema } from "./schema.js";

/** A request as it goes on the wire, with the way to read its reply. */
export interface Encoded {
  readonly operation: number;
  readonly body: Span;
  /** `schema` is the one that the request was sent under. */
  decode(reply: ValueReader, schema: ClientSchema): unknown;
}

/** What a caller asked for. It holds its own copy of the arguments, so it can be sent late or twice. */
export interface Message {
  readonly writes: boolean;
  /** Which of an endpoint's two connections should carry it. */
  readonly path: "kv" | "sql";
  encode(schema: ClientSchema): Encoded;
  /** Switches to the SQL path, if it is a select that was to go as a KV read. Says whether it did. */
  fallBack?(): boolean;
}

/** One request, from the caller's call until it settles. It is in one place at a time, and so settles once. */
export class Call {
  /** Its request id, on the connection that last sent it. */
  id = 0;
  /** When the present attempt is given up: the deadline, or sooner if there is another endpoint to try. */
  expiresMs: number;
  /** Where a server has answered that it cannot serve this call now, as the router knows those places. */
  refusers: readonly object[] = [];
  encoded: Encoded | undefined = undefined;
  schema: ClientSchema | undefined = undefined;

  constructor(
    readonly tenant: TenantId,
    readonly message: Message,
    /** On the clock of `performance.now`. It covers queueing, connecting and every retry. */
    readonly deadlineMs: number,
    private readonly onResult: (result: unknown) => void,
    private readonly onError: (error: unknown) => void,
    private readonly onSettled: () => void,
  ) {
    this.expiresMs = deadlineMs;
  }

  resolve(result: unknown): void {
    this.onResult(result);
    this.onSettled();
  }

  reject(error: unknown): void {
    this.onError(error);
    this.onSettled();
  }
}
