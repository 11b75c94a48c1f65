import { ByteWriter, type CoppiceError } from "@coppice/base";
import { encodeKey, recordStart, storedVersion, type TenantId } from "@coppice/records";
import { type Handle, storeOf } from "../server/backend.js";
import type { Request } from "../server/request.js";
import { writeError } from "./errors.js";
import { beginFrame, endFrame, FAILED, GET_WITH_VERSIONS, type Header, OK, STALE_SCHEMA } from "./frame.js";
import { ABSENT } from "./layout.js";
import type { ServedSchema } from "./served-schema.js";
import { replyTooLarge, ValueWriter } from "./value-writer.js";

/** What the requests of one connection share. */
export interface Context {
  /** As it is now. */
  readonly schema: ServedSchema;
  readonly maxReplyBytes: number;
}

/** A request whose reply is one frame. */
abstract class Framed implements Request {
  constructor(
    protected readonly context: Context,
    protected readonly header: Header,
    readonly tenant: TenantId | undefined,
    public writes: boolean,
  ) {}

  abstract run(out: ByteWriter, handle: Handle): void;

  fail(out: ByteWriter, error: CoppiceError): void {
    // Without a hash, so that a client which has not logged in learns nothing of the schema.
    const start = beginFrame(out, this.header.operation, FAILED, this.header.id, 0);
    writeError(out, error);
    endFrame(out, start);
  }

  protected begin(out: ByteWriter, status: number, schema = this.context.schema): number {
    return beginFrame(out, this.header.operation, status, this.header.id, schema.hash);
  }
}

/** A request whose reply is the value that `compute` returns. */
export class ValueRequest extends Framed {
  constructor(
    context: Context,
    header: Header,
    tenant: TenantId | undefined,
    writes: boolean,
    private readonly compute: (handle: Handle) => unknown,
  ) {
    super(context, header, tenant, writes);
  }

  run(out: ByteWriter, handle: Handle): void {
    const result = this.compute(handle);
    const start = this.begin(out, OK);
    // A write has happened by now, and must not be reported as refused. It returns one item at most.
    new ValueWriter(out, this.writes ? undefined : this.context.maxReplyBytes).writeResult(result);
    endFrame(out, start);
  }
}

const encodedKey = new ByteWriter();

/** Records by key, as rows. */
export class GetRequest extends Framed {
  constructor(
    context: Context,
    header: Header,
    tenant: TenantId,
    private readonly collection: string,
    private readonly selection: string | undefined,
    private readonly keys: readonly unknown[],
  ) {
    super(context, header, tenant, false);
  }

  run(out: ByteWriter, handle: Handle): void {
    const { schema, maxReplyBytes } = this.context;
    if (this.header.schemaHash !== schema.hash) {
      endFrame(out, this.begin(out, STALE_SCHEMA, schema));
      return;
    }
    const { records, table } = storeOf(handle, this.collection);
    const rows = schema.writers.get(this.collection)!;
    const columns = rows.layout.columns(this.selection);
    const start = this.begin(out, OK, schema);
    for (const key of this.keys) {
      const stored = records.find(encodeKey(table, key, encodedKey));
      if (stored === undefined) out.byte(ABSENT);
      else {
        rows.write(out, columns, stored, recordStart(stored));
        if (this.header.operation === GET_WITH_VERSIONS) new ValueWriter(out).write(storedVersion(stored));
      }
      if (out.end - start > maxReplyBytes) throw replyTooLarge(maxReplyBytes);
    }
    endFrame(out, start);
  }
}
