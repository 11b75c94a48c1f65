import type { AddressInfo, Server as NetServer, Socket } from "node:net";
import type { Span } from "@coppice/base";
import { Connection, type Transport } from "../server/connection.js";
import type { Service } from "../server/session.js";
import { bufferOf, bytesOf } from "./bytes.js";

/** A running server. */
export interface Server extends AsyncDisposable {
  readonly host: string;
  readonly port: number;
  /** How many clients are connected. */
  readonly connections: number;
  /** Stops listening, answers the requests that were read, and closes each connection. The database stays open. */
  close(): Promise<void>;
}

const MAX_TICK_MS = 1000;
const TICKS_PER_TIMEOUT = 4;
/** How long a client has to close its side, once all its replies have left. */
const LINGER_MS = 500;
/** How long `close` waits for clients that do not read their replies. */
const CLOSE_GRACE_MS = 5000;

/** Joins sockets to connections, and keeps the server's one timer. */
export class Listener implements Server {
  readonly host: string;
  readonly port: number;
  /** With TLS, these are the sockets underneath, which exist before the handshake is done. */
  readonly #sockets = new Set<Socket>();
  readonly #connections = new Set<Connection>();
  readonly #service: Service;
  readonly #server: NetServer;
  readonly #ticker: NodeJS.Timeout;
  #closing: Promise<void> | undefined;

  constructor(service: Service, server: NetServer, hasTls: boolean, { address, port }: AddressInfo) {
    this.host = address;
    this.port = port;
    this.#service = service;
    this.#server = server;
    const { maxConnections, loginTimeoutMs, requestTimeoutMs } = service.limits;
    server.maxConnections = maxConnections;
    server.on("error", service.backend.report);
    server.on("connection", (socket: Socket) => {
      this.#sockets.add(socket);
      socket.on("close", () => this.#sockets.delete(socket));
    });
    server.on(hasTls ? "secureConnection" : "connection", (socket: Socket) => this.#accept(socket));
    const tickMs = Math.min(MAX_TICK_MS, Math.min(loginTimeoutMs, requestTimeoutMs) / TICKS_PER_TIMEOUT);
    this.#ticker = setInterval(() => this.#tick(), tickMs).unref();
  }

  get connections(): number {
    return this.#sockets.size;
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #accept(socket: Socket): void {
    // A client that has said all it has to say still gets its replies.
    socket.allowHalfOpen = true;
    const connection = new Connection(this.#service, new SocketTransport(socket), performance.now());
    this.#connections.add(connection);
    socket.on("data", (chunk: Buffer) => connection.receive(bytesOf(chunk)));
    socket.on("drain", () => connection.advance());
    socket.on("end", () => connection.endInput());
    // A reset is the client's own affair, and `close` follows it.
    socket.on("error", () => {});
    socket.on("close", () => {
      this.#connections.delete(connection);
      connection.abandon();
    });
    if (this.#closing !== undefined) connection.finish();
  }

  #tick(): void {
    const nowMs = performance.now();
    for (const connection of this.#connections) connection.enforceTimeouts(nowMs);
    this.#service.reclaimer.sweep(nowMs);
  }

  async #close(): Promise<void> {
    clearInterval(this.#ticker);
    const closed = new Promise((resolve) => this.#server.close(resolve));
    for (const connection of this.#connections) connection.finish();
    const grace = setTimeout(() => {
      for (const socket of this.#sockets) socket.destroy();
    }, CLOSE_GRACE_MS);
    await Promise.all([closed, this.#service.reclaimer.stop()]);
    clearTimeout(grace);
  }
}

class SocketTransport implements Transport {
  private isReading = true;

  constructor(private readonly socket: Socket) {}

  get unsentBytes(): number {
    return this.socket.writableLength;
  }

  write(bytes: Span): void {
    this.socket.write(bufferOf(bytes));
  }

  setReading(isReading: boolean): void {
    if (isReading === this.isReading) return;
    this.isReading = isReading;
    if (isReading) this.socket.resume();
    else this.socket.pause();
  }

  end(): void {
    this.socket.end(() => {
      const linger = setTimeout(() => this.destroy(), LINGER_MS).unref();
      this.socket.once("close", () => clearTimeout(linger));
    });
  }

  destroy(): void {
    this.socket.destroy();
  }
}
