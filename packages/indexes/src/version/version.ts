import { checkInteger, checkOptions } from "@coppice/base";
import type { Bare, Expression, IndexKind, ReaderType } from "@coppice/records";
import { define, groupsOf } from "../shared/options.js";
import type { Definition, ValueInput } from "../shared/types.js";
import { checkFeed } from "./check.js";
import { Feed } from "./feed.js";
import { type VersionReader, versionReader } from "./reader.js";

const DEFAULT_KEEP_DELETES_MS = 30 * 24 * 60 * 60 * 1000;

interface VersionOptions {
  readonly groupBy?: unknown;
  readonly keepDeletesMs?: unknown;
}

export interface VersionType<G> extends ReaderType {
  readonly reader: VersionReader<Bare<this["key"]>, this["record"], ValueInput<this["fields"], G>>;
}

export const VERSION: IndexKind<VersionOptions, VersionReader> = {
  name: "version",
  idempotent: false,
  readsOnlyCompiled: true,
  history: true,
  tuning: ["keepDeletesMs"],
  bind(options, context) {
    checkOptions(options, "index.version", ["groupBy", "keepDeletesMs"]);
    const { keepDeletesMs = DEFAULT_KEEP_DELETES_MS } = options;
    const groups = groupsOf(context, options.groupBy);
    const feed = new Feed(groups, checkInteger(keepDeletesMs, "keepDeletesMs"));
    return {
      update: (space, change) => feed.update(space, change),
      reader: (open) => versionReader(open, groups, context.primaryKey),
      check: (index, rebuilt) => checkFeed(index, rebuilt, groups),
    };
  },
};

/**
 * A feed of changes, deletes included, for keeping a copy in step. A record that leaves a group is a
 * delete there. Writes prune the deletes that are older than `keepDeletesMs`, by default 30 days.
 */
export function version<const G extends Expression = []>(options?: {
  groupBy?: G;
  keepDeletesMs?: number;
}): Definition<VersionType<G>, G> {
  return define(VERSION, options);
}
