import { checkOptions, invalid } from "@coppice/base";
import {
  type ColumnsOf,
  type Each,
  type Field,
  type IndexContext,
  type IndexKind,
  isEach,
  type ReaderType,
  type Row,
  type Where,
} from "@coppice/records";
import { define, unsuitable } from "../shared/options.js";
import { isSame } from "../shared/same.js";
import type { Definition, FieldName } from "../shared/types.js";
import { checkText } from "./check.js";
import { type TextReader, textReader } from "./reader.js";
import { TextWriter } from "./store/writer.js";
import { DEFAULT_TOKENIZER, type Tokenizer, tokenizerFor } from "./tokens/tokenizer.js";

interface TextOptions {
  readonly fields: unknown;
  readonly tokenizer: unknown;
}

export interface TextType<E> extends ReaderType {
  readonly reader: TextReader<this["record"], Where<this["fields"]>>;
  readonly misfit: [ColumnsOf<this["fields"], E>[number]] extends [string | readonly string[]]
    ? unknown
    : "index.text needs fields that hold strings";
}

/** Adds the texts of some fields of `row` to `texts`. */
type Source = (row: Row, texts: string[]) => void;

export const TEXT: IndexKind<TextOptions, TextReader> = {
  name: "text",
  idempotent: false,
  readsOnlyCompiled: true,
  bind(options, context) {
    checkOptions(options, "index.text", ["fields", "tokenizer"]);
    const sources = [options.fields].flat().map((part) => sourceOf(context, part));
    if (sources.length === 0) throw invalid("an index needs at least one field");
    const tokenize = tokenizerFor(options.tokenizer);
    const writer = new TextWriter(tokenize);

    function textsOf(row: Row | undefined): string[] {
      const texts: string[] = [];
      if (row !== undefined) for (const source of sources) source(row, texts);
      return texts;
    }

    return {
      update(space, { key, before, after }) {
        const texts = textsOf(after);
        if (before !== undefined && after !== undefined && isSame(textsOf(before), texts)) return;
        writer.replace(space, key, texts, before === undefined);
      },
      reader: (open) => textReader(open, context, tokenize),
      check: (index, rebuilt) => checkText(index.space, rebuilt),
    };
  },
};

function sourceOf(context: IndexContext, part: unknown): Source {
  if (!isEach(part)) {
    const field = checkTextual(context.field(part));
    return (row, texts) => collect(field, field.read(row), texts);
  }
  const keys = context.keys(part);
  const fields = keys.columns.map(({ field }) => checkTextual(field));
  return (row, texts) => {
    for (const values of keys.valuesOf(row))
      for (const [i, field] of fields.entries()) collect(field, values[i], texts);
  };
}

function checkTextual(field: Field): Field {
  if (field.order?.name === "string" || field.order?.name === "computed") return field;
  throw unsuitable(field, "holds no strings, so it cannot be searched as text");
}

function collect(field: Field, value: unknown, texts: string[]): void {
  if (typeof value === "string") texts.push(value);
  else if (Array.isArray(value)) for (const element of value) collect(field, element, texts);
  else if (value !== undefined) throw unsuitable(field, "must give strings to be searched as text");
}

type TextField = FieldName | Each;

/** Full-text search over string fields, ranked by BM25. Each element of a repeated field is a field of its own. */
export function text<const E extends TextField | readonly TextField[]>(
  fields: E,
  options?: { tokenizer?: Tokenizer },
): Definition<TextType<E>, E> {
  return define(TEXT, options, { fields, tokenizer: options?.tokenizer ?? DEFAULT_TOKENIZER });
}
