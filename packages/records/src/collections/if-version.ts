import { ByteReader, CoppiceError, checkOptions, invalid, type Span } from "@coppice/base";
import { readStamp, versionOf } from "../keys/row.js";
import type { Table } from "../schema/table.js";

const reader = new ByteReader();

/** The version of a stored entry. */
export function storedVersion(stored: Span | undefined): string | undefined {
  return stored && versionOf(readStamp(reader.open(stored)));
}

/** The last argument of a write. */
export interface WriteOptions {
  /** The version that the record must have, or `null` if it must not exist. Otherwise the write is `CONFLICT`. */
  readonly ifVersion?: string | null;
}

/** Throws `CONFLICT` unless the entry is at the version that `options` asks for. */
export function checkVersion(
  options: WriteOptions | undefined,
  table: Table,
  key: unknown,
  stored: Span | undefined,
): void {
  if (options === undefined) return;
  checkOptions(options, "a write", ["ifVersion"]);
  if (!("ifVersion" in options)) return;
  const { ifVersion } = options;
  if (ifVersion !== null && typeof ifVersion !== "string") {
    throw invalid("ifVersion takes a version, or null for a record that must not exist");
  }
  const currentVersion = storedVersion(stored);
  if (currentVersion === (ifVersion ?? undefined)) return;
  const message = `the record in ${table.name} is not at the version in ifVersion; read it again and retry`;
  throw new CoppiceError("CONFLICT", message, { collection: table.name, key, currentVersion });
}
