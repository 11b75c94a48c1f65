import { CoppiceError, type ErrorDetails, invalid } from "@coppice/base";
import type { RowFormat } from "../collections/row-format.js";
import type { IndexContext, IndexDefinition } from "../indexing/index-kind.js";
import { type Computed, isComputed } from "../keys/expression.js";
import type { Field } from "../keys/field.js";
import { Keys } from "../keys/keys.js";
import { fieldOf } from "../keys/scope.js";
import { compileFilter } from "../query/filter/filter.js";
import { fieldsOf } from "../query/filter/predicate.js";
import { encodeOptions } from "./options-json.js";
import type { Index } from "./table.js";

/** Deeper than any filter may go. */
const MAX_OPTION_DEPTH = 256;

/** An index that has its code, and still needs an id. */
export type Binding = Omit<Index, "id" | "since">;

/** Runs `define`, and reports what it refuses as `SCHEMA`, naming the collection and index. */
export function defining<T>(details: ErrorDetails, define: () => T): T {
  try {
    return define();
  } catch (error) {
    if (!(error instanceof CoppiceError) || error.collection !== undefined) throw error;
    const subject =
      details.index === undefined ? details.collection : `index ${details.collection}.${details.index}`;
    throw new CoppiceError("SCHEMA", `${subject}: ${error.message}`, { ...details, field: error.field });
  }
}

/** Makes every `computed` in these definitions a field of `format`, for all of its indexes and queries. */
export function addComputedFields(format: RowFormat, definitions: readonly IndexDefinition[]): void {
  const seen = new Map<string, Computed>();
  const visit = (value: unknown, depth: number): void => {
    if (depth > MAX_OPTION_DEPTH) throw invalid("the options of an index are circular, or nested too deeply");
    if (isComputed(value)) {
      const field = value.computed;
      if (typeof field !== "string") throw invalid("computed takes a name and a function");
      if (
        typeof value.compute !== "function" ||
        String((seen.get(field) ?? value).compute) !== String(value.compute)
      ) {
        throw new CoppiceError("SCHEMA", `the computed field ${field} needs exactly one function`, { field });
      }
      seen.set(field, value);
      format.fields.addComputed(value);
    } else if (typeof value === "object" && value !== null) {
      for (const inner of Object.values(value)) visit(inner, depth + 1);
    }
  };
  for (const { options } of definitions) visit(options, 0);
}

export function bindIndex(
  collection: string,
  name: string,
  definition: IndexDefinition,
  format: RowFormat,
): Binding {
  const { kind, options } = definition;
  // The options that name fields, with what they compiled to. Readers compile more later; those are not kept.
  const signatures = new Map<unknown, string>();
  const inputs: Field[] = [];
  let isBound = false;
  const note = <T extends { signature: string }>(
    option: unknown,
    compiled: T,
    reads: (compiled: T) => Iterable<Field>,
  ): T => {
    if (isBound) return compiled;
    signatures.set(option, compiled.signature);
    inputs.push(...reads(compiled));
    return compiled;
  };
  const { fields } = format;
  const context: IndexContext = {
    collection,
    name,
    primaryKey: format.key,
    keys: (expression) => note(expression, new Keys(fields, expression), (keys) => keys.inputs),
    field: (path) => note(path, fieldOf(fields, path), (field) => [field]),
    filter: (where) => note(where, compileFilter(fields, where), (filter) => fieldsOf([filter.predicate])),
  };
  const bound = defining({ collection, index: name }, () => kind.bind(options as never, context));
  isBound = true;
  const lasting = Object.fromEntries(
    Object.entries(options).filter(([option]) => !kind.tuning?.includes(option)),
  );
  const signature = kind.name + encodeOptions(lasting, (value) => signatures.get(value) ?? value);
  return { name, signature, definition, bound, format, inputs: kind.readsOnlyCompiled ? inputs : undefined };
}
