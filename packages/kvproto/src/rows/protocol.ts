import { type ByteWriter, invalid, type Span, tooLarge } from "@coppice/base";
import { TenantId } from "@coppice/records";
import { firstRows, type Parameters, parse } from "@coppice/sql";
import type { Inbox } from "../inbox.js";
import { type Access, denied } from "../server/access.js";
import type { Handle } from "../server/backend.js";
import { MAX_LOGIN_BYTES } from "../server/limits.js";
import type { Protocol, Request } from "../server/request.js";
import type { Session } from "../server/session.js";
import * as Frame from "./frame.js";
import { gather } from "./gather.js";
import { callIndex, callList, callTable, noSuchMethod } from "./invoke.js";
import { LIST_METHODS, TABLE_METHODS } from "./methods.js";
import { type Context, GetRequest, ValueRequest } from "./requests.js";
import { ServedSchema } from "./served-schema.js";
import { malformed, ValueReader } from "./value-reader.js";

const MAX_REQUEST_VALUES = 1 << 20;

/** The server's side of the row protocol. */
export class RowProtocol implements Protocol, Context {
  readonly ordered = false;
  readonly maxReplyBytes: number;
  private served: ServedSchema | undefined;

  constructor(private readonly session: Session) {
    this.maxReplyBytes = session.service.limits.maxReplyBytes;
  }

  get schema(): ServedSchema {
    const info = this.session.service.backend.schema;
    if (this.served?.info !== info) this.served = ServedSchema.of(info);
    return this.served;
  }

  next(inbox: Inbox): Request | Promise<Request> | undefined {
    const { session } = this;
    if (inbox.length > 0 && inbox.bytes[inbox.start] !== Frame.FRAME_MAGIC) session.finish();
    if (inbox.length < Frame.HEADER_BYTES || session.isFinishing) return undefined;
    const header = Frame.readHeader(inbox);
    const frameBytes = Frame.HEADER_BYTES + header.bodyBytes;
    const maxBytes = session.access ? session.service.limits.maxRequestBytes : MAX_LOGIN_BYTES;
    if (header.bodyBytes > maxBytes) {
      inbox.discard(frameBytes);
      return this.refuse(header, tooLarge("the request", header.bodyBytes, maxBytes));
    }
    if (inbox.length < frameBytes) return undefined;
    inbox.discard(Frame.HEADER_BYTES);
    try {
      return this.parse(header, inbox.take(header.bodyBytes));
    } catch (error) {
      return this.refuse(header, error);
    }
  }

  farewell(out: ByteWriter): void {
    Frame.endFrame(out, Frame.beginFrame(out, Frame.GOODBYE, Frame.OK, 0, 0));
  }

  private parse(header: Frame.Header, bytes: Span): Request | Promise<Request> {
    const body = new ValueReader(bytes, MAX_REQUEST_VALUES);
    const { operation } = header;
    if (operation === Frame.LOGIN) return this.logIn(header, body.value(), body.value());
    const { access } = this.session;
    if (access === undefined) throw denied("this server needs a login; connect with user and secret");
    if (operation === Frame.SCHEMA) {
      const describe = () =>
        JSON.stringify(this.schema.collections.filter(({ name }) => access.reaches(name)));
      return new ValueRequest(this, header, undefined, false, describe);
    }
    if (operation < Frame.GET || operation > Frame.SQL) throw malformed("its operation is unknown");
    const tenant = TenantId.parse(body.name());
    access.checkTenant(tenant);
    if (operation === Frame.SQL) return this.parseSql(header, body, access, tenant);
    if (operation >= Frame.CALL) return this.parseCall(header, body, access, tenant);

    const collection = body.string("a collection");
    access.checkCollection(collection, false);
    const selection = body.name();
    if (selection !== undefined && typeof selection !== "string")
      throw malformed("its columns are not a string");
    const keys: unknown[] = [];
    while (!body.done) keys.push(body.value());
    return new GetRequest(this, header, tenant, collection, selection, keys);
  }

  private parseCall(header: Frame.Header, body: ValueReader, access: Access, tenant: TenantId): Request {
    const { operation } = header;
    const collection = body.string("a collection");
    const index = operation === Frame.CALL_INDEX ? body.string("an index") : undefined;
    const list = operation === Frame.CALL_LIST ? body.value() : undefined;
    const method = body.string("a method");
    const args = lastValue(body);
    if (!Array.isArray(args)) throw invalid("a call's arguments are an array");
    const methods = operation === Frame.CALL_LIST ? LIST_METHODS : TABLE_METHODS;
    const effect = index === undefined ? methods.get(method) : "read";
    access.checkCollection(collection, effect === "write");
    if (effect === undefined) throw noSuchMethod(collection, method);
    const call = (handle: Handle) => {
      const { maxReplyBytes } = this;
      if (index !== undefined) return callIndex(handle, collection, index, method, args, maxReplyBytes);
      if (operation === Frame.CALL_LIST)
        return callList(handle, collection, list, method, args, maxReplyBytes);
      return callTable(handle, collection, method, args, maxReplyBytes);
    };
    return new ValueRequest(this, header, tenant, effect === "write", call);
  }

  private parseSql(header: Frame.Header, body: ValueReader, access: Access, tenant: TenantId): Request {
    const text = body.string("a statement");
    const parameters = lastValue(body) as Parameters;
    if (!access.reachesEveryCollection) access.checkCollection(parse(text).collection.name, false);
    return new ValueRequest(this, header, tenant, false, (handle) =>
      gather(this.maxReplyBytes, (enough) => firstRows(handle, text, parameters, enough)),
    );
  }

  private async logIn(header: Frame.Header, user: unknown, secret: unknown): Promise<Request> {
    const areStrings = typeof user === "string" && typeof secret === "string";
    const refusal = await this.session.logIn(areStrings ? { user, secret } : undefined);
    return refusal
      ? this.refuse(header, refusal)
      : new ValueRequest(this, header, undefined, false, () => {});
  }

  private refuse(header: Frame.Header, error: unknown): Request {
    return new ValueRequest(this, header, undefined, false, () => {
      throw error;
    });
  }
}

function lastValue(body: ValueReader): unknown {
  const value = body.value();
  if (!body.done) throw malformed("bytes follow its last value");
  return value;
}
