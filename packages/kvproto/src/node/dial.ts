import { connect as connectTcp, isIP, type Socket } from "node:net";
import { type ConnectionOptions, connect as connectTls, createSecureContext } from "node:tls";
import { checkInteger, invalid } from "@coppice/base";
import type { Address } from "../address.js";
import type { ClientTransport, Settings, TransportEvents } from "../client/transport.js";
import { bufferOf } from "./bytes.js";

/** The options that {@link connect} and {@link createPool} share. */
export interface DialOptions {
  /** With `secret`, for a server that has `authenticate`. */
  user?: string | undefined;
  secret?: string | undefined;
  /** `true`, or options as for Node's `tls.connect`, such as `ca`. */
  tls?: boolean | ConnectionOptions;
  /** How long each request may take, with its queueing, connecting and retries. Default 5,000. */
  timeoutMs?: number;
}

export const DIAL_OPTIONS = ["user", "secret", "tls", "timeoutMs"];
/** Node's timers fire at once past this. */
const MAX_TIMER_MS = 2 ** 31 - 1;
const KEEP_ALIVE_MS = 30_000;
/** Shared by all sockets: each read is copied out at once. */
const arrived = new Uint8Array(64 << 10);

export function checkDelay(delayMs: unknown, name: string): number {
  return Math.min(checkInteger(delayMs, name, 1), MAX_TIMER_MS - 1);
}

export function settingsOf({ user, secret, tls = false, timeoutMs = 5000 }: DialOptions): Settings {
  const isAnonymous = user === undefined && secret === undefined;
  if (!isAnonymous && (typeof user !== "string" || typeof secret !== "string")) {
    throw invalid("user and secret are strings, and go together");
  }
  const tlsOptions = tls === false ? undefined : checkTls(tls === true ? {} : tls);
  return {
    credentials: isAnonymous ? undefined : { user: user!, secret: secret! },
    timeoutMs: checkDelay(timeoutMs, "timeoutMs"),
    dial: (address, events) => dial(address, tlsOptions, events),
    later(task, delayMs) {
      const timer = setTimeout(task, delayMs).unref();
      return () => clearTimeout(timer);
    },
  };
}

/** Reads keys and certificates now, so that a faulty one is refused here and not at some reconnection. */
function checkTls(tls: ConnectionOptions): ConnectionOptions {
  try {
    return { ...tls, secureContext: tls.secureContext ?? createSecureContext(tls) };
  } catch (cause) {
    throw invalid(`tls cannot be used: ${(cause as Error).message}`, { cause });
  }
}

function dial(
  { host, port }: Address,
  tls: ConnectionOptions | undefined,
  events: TransportEvents,
): ClientTransport {
  // This passes Node's streams by, which allocate 64 KiB for each read.
  const onread = {
    buffer: arrived,
    callback(length: number, buffer: Uint8Array) {
      events.received(new Uint8Array(buffer.subarray(0, length)));
      return true;
    },
  };
  const target = { host, port, onread };
  const socket: Socket = tls
    ? connectTls({ servername: isIP(host) ? undefined : host, ...tls, ...target })
    : connectTcp(target);
  let cause: unknown;
  socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS);
  socket.on(tls ? "secureConnect" : "connect", () => events.connected());
  socket.on("error", (error) => {
    cause = error;
  });
  socket.on("close", () => events.closed(cause));
  return { write: (bytes) => void socket.write(bufferOf(bytes)), destroy: () => void socket.destroy() };
}
