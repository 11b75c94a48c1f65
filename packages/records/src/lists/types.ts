import type { WriteOptions } from "../collections/if-version.js";
import type { Queryable } from "../query/types.js";
import type { FieldsOf, IndexReaders } from "../schema/definition.js";

/** One slot of a list. */
export interface ListItem<Out> {
  /** Its permanent id: counted from 0, and never reused. */
  readonly position: number;
  /** Its newest value, or `undefined` for a tombstone. */
  readonly value: Out | undefined;
  /** How many values `history` gives: 1 after `push`, and 0 for a tombstone. */
  readonly revisions: number;
  /** For `ifVersion`. It changes at every write to the item, and never repeats. */
  readonly version: string;
}

/** A live item as queries and indexes give it. Its key is `[list, position]`. */
export interface ListRecord<Out> {
  readonly list: string;
  readonly position: number;
  readonly value: Out;
}

/** The fields of a list's message, with those of its key. */
export type ListFields<Out> = Out & { readonly $list: string; readonly $position: number };

/** One list. An item's position never changes; its offset is where it stands now. */
export interface ListReader<Out> {
  /** How many items there are, tombstones included. An unknown list is empty. */
  readonly length: number;
  get(position: number): ListItem<Out> | undefined;
  /** The item at `offset`. A negative one counts from the end, so `at(-1)` is the last item. */
  at(offset: number): ListItem<Out> | undefined;
  /** Where the item stands now, or `undefined` if there is none at `position`. */
  offsetOf(position: number): number | undefined;
  /** Up to `limit` items from `offset` on. It costs the same at any offset. */
  slice(offset: number, limit: number): ListItem<Out>[];
  /** All values of the item, oldest first. A tombstone or an unknown position has none. */
  history(position: number): Out[];
}

/** One list in a transaction. A write that throws has no effect. */
export interface ListWriter<Out, In> extends ListReader<Out> {
  /** Appends an item, and returns its position. */
  push(value: In): number;
  /** Overwrites the newest value, and returns the new version. Without a live item it is `NOT_FOUND`. */
  replace(position: number, value: In, options?: WriteOptions): string;
  /** Like `replace`, but the value until now stays in the item's history. */
  revise(position: number, value: In, options?: WriteOptions): string;
  /** Erases the item's value and history but keeps its slot, and returns the new version. */
  tombstone(position: number, options?: WriteOptions): string;
  /** Takes the item out, so that later ones move up. Says whether there was one. */
  remove(position: number, options?: WriteOptions): boolean;
  /** Removes the first item and returns it. */
  shift(): ListItem<Out> | undefined;
  /** Removes every item. Their positions stay used. */
  clear(): void;
}

/** Narrows `names`. */
export interface NameRange {
  readonly prefix?: string;
  /** Starts past this name. */
  readonly after?: string;
}

/** A tenant's lists of one kind. Queries and indexes span them all, and see each live item's newest value. */
export interface Lists<Out, I, List>
  extends Queryable<ListRecord<Out>, FieldsOf<ListFields<Out>, I>, "$list" | "$position", keyof I & string> {
  of(name: string): List;
  /** The names of the lists that have items, in order. They are read as they are asked for. */
  names(range?: NameRange): IterableIterator<string>;
  readonly indexes: IndexReaders<ListRecord<Out>, FieldsOf<ListFields<Out>, I>, [string, number], I>;
}
