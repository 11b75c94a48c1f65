import { ByteReader, type ByteWriter, Span } from "@coppice/base";
import { readStamp, writeStamp } from "../keys/row.js";

/** What one collection holds: live records, and the bytes of their keys and values. */
export interface Usage {
  records: number;
  bytes: number;
}

export interface CollectionUsage extends Usage {
  collectionId: number;
}

const reader = new ByteReader();

// | stamp | schema version | count | (collection id, records, bytes)… | (index id, length, key)… |
//
// All numbers after the stamp are varints.

/** All that a tenant knows about itself. */
export class Header {
  /** With `era`, the stamp of the tenant's latest write. */
  counter = 0;
  era = 0;
  readonly usage: CollectionUsage[] = [];
  /** For each index being built, the first primary key that its builder has not passed. */
  builds: Map<number, Span> | undefined = undefined;
  /** Not stored. While this header stays in use, it spares a run of pushes the search for the list's end. */
  lastPush: { readonly tableId: number; readonly name: string; position: number } | undefined = undefined;

  /** Indexes added after `schemaVersion` have not been started for this tenant. */
  constructor(public schemaVersion: number) {}

  static decode(stored: Span): Header {
    const { counter, era } = readStamp(reader.open(stored));
    const header = new Header(reader.varint());
    header.counter = counter;
    header.era = era;
    for (let i = reader.varint(); i > 0; i--) {
      header.usage.push({ collectionId: reader.varint(), records: reader.varint(), bytes: reader.varint() });
    }
    while (!reader.done) {
      const indexId = reader.varint();
      const start = reader.skip(reader.varint());
      header.setBuild(indexId, new Span(reader.bytes, reader.view, start, reader.start));
    }
    return header;
  }

  encode(writer: ByteWriter): ByteWriter {
    writeStamp(writer, this).varint(this.schemaVersion).varint(this.usage.length);
    for (const { collectionId, records, bytes } of this.usage)
      writer.varint(collectionId).varint(records).varint(bytes);
    this.builds?.forEach((next, indexId) => void writer.varint(indexId).varint(next.length).span(next));
    return writer;
  }

  addUsage(collectionId: number, records: number, bytes: number): void {
    const usage = this.usage.find((entry) => entry.collectionId === collectionId);
    if (usage === undefined) this.usage.push({ collectionId, records, bytes });
    else {
      usage.records += records;
      usage.bytes += bytes;
    }
  }

  /** Whether the index has been started for this tenant, and finished. */
  hasBuilt({ id, since }: { readonly id: number; readonly since: number }): boolean {
    return since <= this.schemaVersion && !this.builds?.has(id);
  }

  setBuild(indexId: number, next: Span): void {
    this.builds ??= new Map();
    this.builds.set(indexId, Span.of(next.copy()));
  }

  /** Forgets a build that has finished, or a collection or index that was dropped. */
  forget(spaceId: number): void {
    if (this.builds?.delete(spaceId) && this.builds.size === 0) this.builds = undefined;
    const position = this.usage.findIndex((entry) => entry.collectionId === spaceId);
    if (position >= 0) this.usage.splice(position, 1);
  }
}
