import { quoted } from "@coppice/base";
import type { Aggregate, AggregateName, Column, Constant, Literal, Term } from "./ast.js";
import { UNSUPPORTED } from "./keywords.js";
import type { Tokens } from "./tokens.js";

const AGGREGATES: readonly string[] = ["COUNT", "SUM", "MIN", "MAX", "AVG"];
const KEYWORD_VALUES = new Map<string, Literal["value"]>([
  ["NULL", null],
  ["TRUE", true],
  ["FALSE", false],
]);

/** A column, an aggregate, a literal or a parameter. */
export function parseTerm(tokens: Tokens, expected = "a column or a value"): Term {
  const constant = parseConstant(tokens);
  if (constant !== undefined) return constant;
  if (tokens.current.syntax === "(" && tokens.peek().syntax === "SELECT") tokens.take();
  if (tokens.isAtName && tokens.peek().syntax === "(") return parseAggregate(tokens);
  return parseColumn(tokens, expected);
}

export function parseConstant(tokens: Tokens): Constant | undefined {
  const { kind, at, end, syntax } = tokens.current;
  if (kind === "literal") return { kind, at, value: tokens.take().value! };
  if (KEYWORD_VALUES.has(syntax))
    return { kind: "literal", at, value: KEYWORD_VALUES.get(tokens.take().syntax)! };
  if (tokens.accept("?")) {
    if (tokens.current.kind === "literal" && tokens.current.at === end) {
      throw tokens.fault("a numbered parameter is not supported; use a plain ?", at);
    }
    return { kind: "parameter", at, index: tokens.parameters.push(at) - 1 };
  }
  if (syntax !== "-" && syntax !== "+") return undefined;
  const { value } = tokens.peek();
  if (typeof value !== "number" && typeof value !== "bigint") return undefined;
  tokens.take();
  tokens.take();
  return { kind: "literal", at, value: syntax === "-" ? -value : value };
}

function parseColumn(tokens: Tokens, expected: string): Column {
  const { at } = tokens.current;
  const names = [tokens.name(expected)];
  // After a dot no keyword could stand, so any word is a name.
  while (tokens.accept(".")) {
    if (tokens.current.syntax === "*") throw tokens.fault("a qualified * is not supported; write * alone");
    names.push(tokens.current.kind === "word" ? tokens.take().text : tokens.name("a field"));
  }
  return { kind: "column", at, names };
}

function parseAggregate(tokens: Tokens): Aggregate {
  const { at, syntax, text } = tokens.current;
  if (!AGGREGATES.includes(syntax)) {
    if (UNSUPPORTED.has(syntax)) throw tokens.unexpected("a column");
    throw tokens.fault(`the function ${quoted(text)} is not supported; use ${AGGREGATES.join(", ")}`);
  }
  tokens.take();
  tokens.expect("(");
  // `COUNT(1)` is a common way to write `COUNT(*)`.
  const countsRows =
    syntax === "COUNT" && (tokens.current.syntax === "*" || tokens.current.kind === "literal");
  if (countsRows) tokens.take();
  else if (tokens.current.syntax === "*") throw tokens.fault(`expected a column for ${syntax}, but found *`);
  else if (tokens.isAtName && tokens.peek().syntax === "(") {
    throw tokens.fault(`the function ${quoted(tokens.current.text)} is not supported inside ${syntax}`);
  }
  const argument = countsRows ? undefined : parseColumn(tokens, `a column for ${syntax}`);
  tokens.expect(")");
  return { kind: "aggregate", at, name: syntax as AggregateName, argument };
}
