import { ByteWriter, checkInteger, invalid, type Span } from "@coppice/base";
import { Store } from "../collections/store.js";
import type { AnyRecord } from "../proto/index.js";
import type { Table } from "../schema/table.js";
import { past } from "../space/past.js";
import type { Scan } from "../space/scan.js";
import type { Source } from "../tenants/source.js";
import { readItem } from "./item.js";
import { itemKey, listKey, positionIn } from "./layout.js";
import { scanRevisions } from "./side.js";
import type { ListItem, ListReader } from "./types.js";

type Item = ListItem<AnyRecord>;

// Reads are synchronous and never nest, so they share these buffers.
const list = new ByteWriter();
const item = new ByteWriter();

/** The reading half of `tenant.threads.of(name)`. `types.ts` documents its calls. */
export class ReadableList implements ListReader<AnyRecord> {
  readonly #source: Source;
  readonly #table: Table;
  readonly #name: string;

  constructor(source: Source, table: Table, name: string) {
    this.#source = source;
    this.#table = table;
    this.#name = name;
  }

  get length(): number {
    return this.#store().records.count(listKey(list, this.#name), past(list));
  }

  get(position: number): Item | undefined {
    const stored = this.#store().records.find(this.#keyOf(position));
    // Adding 0 turns -0 into the position that it found.
    return stored && readItem(this.#table.format.type.codec, position + 0, stored);
  }

  at(offset: number): Item | undefined {
    if (!Number.isSafeInteger(offset)) throw invalid("offset must be an integer");
    const scan = this.#scan(offset < 0);
    return scan.seekOffset(offset < 0 ? -1 - offset : offset) ? this.#itemAt(scan) : undefined;
  }

  offsetOf(position: number): number | undefined {
    const { records } = this.#store();
    const key = this.#keyOf(position);
    return records.has(key) ? records.count(listKey(list, this.#name), key) : undefined;
  }

  slice(offset: number, limit: number): Item[] {
    checkInteger(offset, "offset");
    checkInteger(limit, "limit");
    const scan = this.#scan(false);
    const items: Item[] = [];
    if (limit === 0 || !scan.seekOffset(offset)) return items;
    const { codec } = this.#table.format.type;
    const nameBytes = list.length;
    do items.push(readItem(codec, positionIn(scan.key, nameBytes), scan.value()));
    while (items.length < limit && scan.next());
    return items;
  }

  history(position: number): AnyRecord[] {
    const newest = this.get(position)?.value;
    if (newest === undefined) return [];
    const { codec } = this.#table.format.type;
    const values: AnyRecord[] = [];
    for (const scan = scanRevisions(this.#source.view(), this.#table, this.#keyOf(position)); scan.next(); ) {
      const stored = scan.value();
      values.push(codec.read(stored, stored.start, stored.end));
    }
    values.push(newest);
    return values;
  }

  #keyOf(position: number): Span {
    return itemKey(item, this.#name, checkInteger(position, "position"));
  }

  #scan(reverse: boolean): Scan {
    return this.#store().records.scan(listKey(list, this.#name), past(list), reverse);
  }

  #itemAt(scan: Scan): Item {
    return readItem(this.#table.format.type.codec, positionIn(scan.key, list.length), scan.value());
  }

  #store(): Store {
    return new Store(this.#source.view(), this.#table);
  }
}
