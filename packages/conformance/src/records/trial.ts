import {
  type AnyRecord,
  type CollectionDefinition,
  collection,
  type Database,
  type MessageType,
  type TenantReader,
  type Tx,
} from "@coppice/records";
import fc from "fast-check";
import { expectEqual } from "../expect.js";
import { Abort } from "../kv/writes.js";
import { Model } from "./model.js";
import type { IndexSubject } from "./subject.js";

type Items = CollectionDefinition<AnyRecord, AnyRecord, string, Record<string, never>>;
export type TrialSchema = { items: Items };
export type TrialDatabase = Database<TrialSchema>;

/** Two tenants, so that an index which strays from its own is caught. */
export const TENANTS = ["a", "b"] as const;
export type TenantName = (typeof TENANTS)[number];

/** A save, or without a record a delete. */
export interface Write {
  readonly key: number;
  readonly record: object | undefined;
}

export interface Batch {
  readonly tenant: TenantName;
  readonly writes: readonly Write[];
  readonly aborts: boolean;
}

export function batches(subject: IndexSubject, keyCount: number): fc.Arbitrary<Batch> {
  const write = fc.record({
    key: fc.nat(keyCount - 1),
    record: fc.option(subject.records, { nil: undefined, freq: 4 }),
  });
  return fc.record({
    tenant: fc.constantFrom<TenantName>("a", "a", "a", "b"),
    writes: fc.array(write, { minLength: 1, maxLength: 8 }),
    aborts: fc.nat(5).map((n) => n === 5),
  });
}

export function schemaOf({ type, key, index }: IndexSubject, isIndexed = true): TrialSchema {
  const indexes = isIndexed ? { subject: index } : {};
  return { items: collection(type as MessageType, { key, indexes: indexes as Record<string, never> }) };
}

/** Makes the same writes to a database and to a model, and holds the one to the other. */
export class Trial {
  models: Record<TenantName, Model> = { a: new Model(), b: new Model() };
  overlapsBuild = false;
  /** Until the index is readable it cannot be relied on to refuse, so such writes are left out. */
  isEnforced = true;

  constructor(readonly subject: IndexSubject) {}

  /** `models` changes when the callback runs, which is before the commit is durable. */
  async run(db: TrialDatabase, { tenant, writes, aborts }: Batch): Promise<void> {
    try {
      await db.tenant(tenant).transact((tx) => {
        const model = this.models[tenant].fork();
        for (const write of writes) this.apply(tx, model, write);
        if (this.isEnforced && writes.length % 4 === 0) this.verify(tx, model);
        if (aborts) throw new Abort();
        this.models = { ...this.models, [tenant]: model };
      });
    } catch (error) {
      if (!(error instanceof Abort)) throw error;
    }
  }

  /** Checks one tenant's records and index, through a handle, a snapshot or a transaction. */
  verify({ items }: TenantReader<TrialSchema>, model: Model): void {
    const { records, history } = model;
    expectEqual([...items.iterate()], records, "the collection");
    this.subject.verify(items.indexes.subject, {
      records,
      history,
      overlapsBuild: this.overlapsBuild,
      collection: items,
    });
  }

  async verifyAll(db: TrialDatabase, models = this.models): Promise<void> {
    for (const tenant of TENANTS) this.verify(db.tenant(tenant), models[tenant]);
    expectEqual(await db.check(), [], "db.check()");
  }

  private apply({ items }: Tx<TrialSchema>, model: Model, write: Write): void {
    const { type, key: keyField, refuses } = this.subject;
    const key = `k${write.key}`;
    if (write.record === undefined) {
      items.delete(key);
      model.write(key, undefined);
      return;
    }
    const record = type.decode(type.encode({ ...write.record, [keyField]: key } as never));
    if (!refuses?.(record, model.othersThan(key))) {
      items.put(record);
      model.write(key, record);
    } else if (this.isEnforced)
      expectEqual(
        fails(() => items.put(record)),
        true,
        "whether a write was refused",
      );
  }
}

function fails(action: () => unknown): boolean {
  try {
    action();
    return false;
  } catch {
    return true;
  }
}
