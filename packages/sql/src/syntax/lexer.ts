import { decodeHex, quoted } from "@coppice/base";
import type { Literal } from "./ast.js";
import { faultAt } from "./errors.js";

/** A `word` is a keyword or a bare name; a `name` was quoted, and is never a keyword. */
export type TokenKind = "word" | "name" | "literal" | "symbol" | "end";

export interface Token {
  readonly kind: TokenKind;
  readonly at: number;
  readonly end: number;
  /** A word or a symbol as written, or a name without its quotes. */
  readonly text: string;
  /** A symbol, or a word in upper case. It is empty for all else, so that no data can pass for syntax. */
  readonly syntax: string;
  readonly value?: Literal["value"];
}

const SPACE = /\s+|--[^\n\r]*/y;
const WORD = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/uy;
const NUMBER = /0x[\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy;
const SYMBOL = /<=|>=|<>|!=|==|\|\||<<|>>|[-+*/%&|~=<>(),.;?:@]/y;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { "'": "'", '"': '"', "`": "`", "[": "]" };
/** No 64-bit integer is longer, even in hexadecimal. */
const MAX_INTEGER_DIGITS = 20;

/** Reads the token at or after the offset `from`. */
export function readToken(text: string, from: number): Token {
  const at = skipSpace(text, from);
  if (at === text.length) return { kind: "end", at, end: at, text: "", syntax: "" };
  const first = text[at]!;
  if (Object.hasOwn(CLOSING_QUOTES, first)) {
    const { content, end } = readQuoted(text, at);
    return first === "'" ? literal(at, end, content) : { kind: "name", at, end, text: content, syntax: "" };
  }
  if ((first === "x" || first === "X") && text[at + 1] === "'") return readBlob(text, at);

  const number = matchAt(NUMBER, text, at);
  if (number !== undefined) {
    const end = at + number.length;
    if (matchAt(WORD, text, end) !== undefined) throw faultAt(text, at, "a number runs into a name");
    return literal(at, end, numberOf(number));
  }
  const word = matchAt(WORD, text, at);
  if (word !== undefined)
    return { kind: "word", at, end: at + word.length, text: word, syntax: upperCase(word) };
  const symbol = matchAt(SYMBOL, text, at);
  if (symbol !== undefined)
    return { kind: "symbol", at, end: at + symbol.length, text: symbol, syntax: symbol };
  throw faultAt(text, at, `unexpected character ${quoted(String.fromCodePoint(text.codePointAt(at)!))}`);
}

/** SQL folds the case of ASCII letters only. */
export function upperCase(name: string): string {
  return name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
}

function skipSpace(text: string, from: number): number {
  for (let at = from; ; ) {
    if (text.startsWith("/*", at)) {
      const end = text.indexOf("*/", at + 2);
      if (end < 0) throw faultAt(text, at, "a comment is never closed");
      at = end + 2;
      continue;
    }
    const space = matchAt(SPACE, text, at);
    if (space === undefined) return at;
    at += space.length;
  }
}

/** Inside quotes, the closing quote stands for itself when it is doubled. */
function readQuoted(text: string, at: number): { content: string; end: number } {
  const quote = CLOSING_QUOTES[text[at]!]!;
  let close = text.indexOf(quote, at + 1);
  while (close >= 0 && text[close + 1] === quote) close = text.indexOf(quote, close + 2);
  if (close < 0) throw faultAt(text, at, `the quote ${text[at]} is never closed`);
  return { content: text.slice(at + 1, close).replaceAll(quote + quote, quote), end: close + 1 };
}

function readBlob(text: string, at: number): Token {
  const { content, end } = readQuoted(text, at + 1);
  if (content.length % 2 === 1 || /[^\da-f]/i.test(content)) {
    throw faultAt(text, at, "a blob takes pairs of hexadecimal digits");
  }
  return literal(at, end, decodeHex(content));
}

/** An integer stays exact: past 2^53 it is a bigint. */
function numberOf(written: string): number | bigint {
  const number = Number(written);
  const digits = written.replace(/^0+(?=\d)/, "");
  const isInteger = digits.length <= MAX_INTEGER_DIGITS && /^(?:\d+|0x.*)$/i.test(digits);
  return isInteger && !Number.isSafeInteger(number) ? BigInt(digits) : number;
}

function literal(at: number, end: number, value: Literal["value"]): Token {
  return { kind: "literal", at, end, text: "", syntax: "", value };
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}
