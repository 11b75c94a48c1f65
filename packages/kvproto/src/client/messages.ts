import { ByteWriter, invalid, keep, type Span } from "@coppice/base";
import type { AnyRecord, TenantId } from "@coppice/records";
import { GET, GET_WITH_VERSIONS } from "../rows/frame.js";
import type { Cell } from "../rows/layout.js";
import { readRow } from "../rows/row-reader.js";
import type { ValueReader } from "../rows/value-reader.js";
import { ValueWriter } from "../rows/value-writer.js";
import type { Encoded, Message } from "./call.js";
import type { ClientSchema } from "./schema.js";

const scratch = new ByteWriter();

function bodyOf(values: readonly unknown[], more: readonly unknown[] = []): Span {
  const writer = new ValueWriter(scratch.recycle());
  for (const value of values) writer.write(value);
  for (const value of more) writer.write(value);
  return keep(scratch);
}

/** A request of `values`, whose reply is one value. */
export class ValueMessage implements Message, Encoded {
  readonly path = "kv";
  readonly body: Span;

  constructor(
    readonly operation: number,
    values: readonly unknown[],
    readonly writes = false,
  ) {
    this.body = bodyOf(values);
  }

  encode(): Encoded {
    return this;
  }

  decode(reply: ValueReader): unknown {
    return reply.value();
  }
}

/** What to make of the rows of a `GET`. An `uncut` record has defaults for the fields that were not selected. */
export type Result = "record" | "uncut" | "records" | "versioned";

/** A request for records by key. */
export class GetMessage implements Message, Encoded {
  readonly path = "kv";
  readonly writes = false;
  readonly operation: number;
  readonly body: Span;

  constructor(
    tenant: TenantId,
    private readonly collection: string,
    keys: readonly unknown[],
    private readonly selection: string | undefined,
    private readonly result: Result,
  ) {
    if (!Array.isArray(keys)) throw invalid("getMany takes an array of keys");
    this.operation = result === "versioned" ? GET_WITH_VERSIONS : GET;
    this.body = bodyOf([tenant.name, collection, selection], keys);
  }

  encode(): Encoded {
    return this;
  }

  decode(reply: ValueReader, schema: ClientSchema): unknown {
    const layout = schema.layoutOf(this.collection)!;
    const columns = layout.columns(this.selection);
    if (this.result === "records") {
      const records: (AnyRecord | undefined)[] = [];
      while (!reply.done) records.push(this.cut(readRow(reply, layout, columns), columns));
      return records;
    }
    const row = readRow(reply, layout, columns);
    if (this.result === "uncut" || row === undefined) return row;
    const record = this.cut(row, columns);
    return this.result === "record" ? record : { record, version: reply.value() };
  }

  private cut(record: AnyRecord | undefined, columns: readonly Cell[]): AnyRecord | undefined {
    if (this.selection === undefined || record === undefined) return record;
    const selected: Record<string, unknown> = {};
    for (const { name } of columns) if (Object.hasOwn(record, name)) selected[name] = record[name];
    return selected;
  }
}
