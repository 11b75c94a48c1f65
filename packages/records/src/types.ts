import type { CollectionDefinition } from "./collections/collection.js";
import type { WriteOptions } from "./collections/if-version.js";
import type { ColumnsOf, KeyInput, PathsOf } from "./keys/paths.js";
import type { ListDefinition, ListReader, Lists, ListWriter } from "./lists/index.js";
import type { AnyRecord } from "./proto/index.js";
import type { Where } from "./query/index.js";
import type { Queryable } from "./query/types.js";
import type { FieldsOf, IndexReaders, Schema } from "./schema/definition.js";
import type { Usage } from "./tenants/header.js";
import type { TenantName } from "./tenants/tenant-id.js";

/** The primary key `Key` of `Out` records, as callers pass it. */
export type PrimaryKey<Out, Key> = KeyInput<ColumnsOf<Out, Key>>;

/** A collection on a tenant, a snapshot or a transaction. Records are read-only, and may be frozen. */
export interface CollectionReader<Out, Key, I>
  extends Queryable<Out, FieldsOf<Out, I>, PathsOf<Key>, keyof I & string> {
  get(key: PrimaryKey<Out, Key>): Out | undefined;
  getMany(keys: readonly PrimaryKey<Out, Key>[]): (Out | undefined)[];
  has(key: PrimaryKey<Out, Key>): boolean;
  /** Fit for an ETag: it changes at every save, never repeats, and sorts in the tenant's commit order. */
  version(key: PrimaryKey<Out, Key>): string | undefined;
  readonly indexes: IndexReaders<Out, FieldsOf<Out, I>, ColumnsOf<Out, Key>, I>;
}

/** Fields to replace: `undefined` leaves one alone, and `null` clears it. */
export type Patch<In> = { readonly [K in keyof In]?: In[K] | null | undefined };

/** A collection in a transaction. A write that throws has no effect. */
export interface CollectionWriter<Out, In, Key, I> extends CollectionReader<Out, Key, I> {
  /** Inserts or replaces, and returns the new version. */
  put(record: In, options?: WriteOptions): string;
  /** Like `put`, but a key in use is `EXISTS`. */
  insert(record: In): string;
  /** Replaces the named fields whole, and returns the new version. An unknown key is `NOT_FOUND`. */
  update(key: PrimaryKey<Out, Key>, patch: Patch<In>, options?: WriteOptions): string;
  /** Says whether there was a record. */
  delete(key: PrimaryKey<Out, Key>, options?: WriteOptions): boolean;
  /** Returns how many records it deleted. An empty filter is `INVALID`. */
  deleteWhere(where: Where<FieldsOf<Out, I>>): number;
}

type ReaderOf<D> =
  D extends CollectionDefinition<infer Out, never, infer Key, infer I>
    ? CollectionReader<Out, Key, I>
    : D extends ListDefinition<infer Out, never, infer I>
      ? Lists<Out, I, ListReader<Out>>
      : never;

type WriterOf<D> =
  D extends CollectionDefinition<infer Out, infer In, infer Key, infer I>
    ? CollectionWriter<Out, In, Key, I>
    : D extends ListDefinition<infer Out, infer In, infer I>
      ? Lists<Out, I, ListWriter<Out, In>>
      : never;

interface Measured {
  /** How many records the tenant holds, and the bytes of their keys and values, without indexes. */
  usage(): Usage;
}

/** One tenant's collections, for reading. */
export type TenantReader<S extends Schema> = { readonly [Name in keyof S]: ReaderOf<S[Name]> } & Measured;

/** One tenant's collections, inside a transaction callback. */
export type Tx<S extends Schema> = { readonly [Name in keyof S]: WriterOf<S[Name]> } & Measured;

/** Turns a callback that returns a promise into a compile error. */
export type Synchronous<T> = T extends PromiseLike<unknown> ? "a transaction callback cannot be async" : T;

/** A transaction callback. It is synchronous, and should have no effects outside the database. */
export type TxFn<S extends Schema, T = unknown> = (tx: Tx<S>) => T & Synchronous<T>;

/** A view that stays fixed until it is closed. */
export interface Closable extends Disposable {
  close(): void;
}

/** One tenant. Reads are synchronous, and see durable commits only. */
export type Tenant<S extends Schema> = TenantReader<S> & {
  /** Runs `callback` atomically, and resolves with its result once all that it wrote or saw is durable. */
  transact<T>(callback: TxFn<S, T>): Promise<T>;
  /** Runs `callback` on one state. A program that reads this way also runs on a cluster. */
  read<T>(callback: (tenant: TenantReader<S>) => T): Promise<Awaited<T>>;
  /** A read-only view that stays fixed across awaits. */
  snapshot(): TenantReader<S> & Closable;
  /** Yields once at the start, then at least once after any later commit. Abort or `close` ends it. */
  watch(options?: { signal?: AbortSignal }): AsyncIterableIterator<void>;
  /** Builds this tenant's indexes ahead of the others', and rejects if a record cannot be indexed. */
  ready(): Promise<void>;
};

/** A transaction that spans tenants. */
export interface DatabaseTx<S extends Schema> {
  tenant(id: TenantName): Tx<S>;
}

/** All tenants in one fixed state. */
export interface DatabaseSnapshot<S extends Schema> extends Closable {
  tenant(id: TenantName): TenantReader<S>;
}

/** A schema that is known only at run time. */
export type UnknownSchema = Record<
  string,
  CollectionDefinition<AnyRecord, AnyRecord, string, Record<never, never>>
>;
