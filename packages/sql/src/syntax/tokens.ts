import { type CoppiceError, quoted } from "@coppice/base";
import { faultAt } from "./errors.js";
import { RESERVED, UNSUPPORTED } from "./keywords.js";
import { readToken, type Token } from "./lexer.js";

/** The parser's place in a statement. Tokens are read one at a time, so a fault stops the reading. */
export class Tokens {
  /** The next token, which has not been taken yet. */
  current: Token;
  /** Where the last token that was taken ends. */
  takenEnd = 0;
  /** The offset of each `?` taken so far. */
  readonly parameters: number[] = [];

  constructor(readonly text: string) {
    this.current = readToken(text, 0);
  }

  take(): Token {
    const taken = this.current;
    this.takenEnd = taken.end;
    this.current = readToken(this.text, taken.end);
    return taken;
  }

  /** The token after `current`. */
  peek(): Token {
    return readToken(this.text, this.current.end);
  }

  /** Takes the keyword or symbol `syntax`, if it comes next. */
  accept(syntax: string): boolean {
    if (this.current.syntax !== syntax) return false;
    this.take();
    return true;
  }

  expect(syntax: string): void {
    if (!this.accept(syntax)) throw this.unexpected(syntax);
  }

  get isAtName(): boolean {
    const { kind, syntax } = this.current;
    return kind === "name" || (kind === "word" && !RESERVED.has(syntax));
  }

  name(expected: string): string {
    if (this.isAtName) return this.take().text;
    throw this.unexpected(expected);
  }

  /** Reads items with commas between them. More than `most` is `TOO_LARGE`. */
  list<T>(what: string, most: number, read: () => T): T[] {
    const items = [read()];
    while (this.accept(",")) {
      if (items.length === most)
        throw faultAt(this.text, this.current.at, `at most ${most} ${what} are allowed`, "TOO_LARGE");
      items.push(read());
    }
    return items;
  }

  /** Names the construct that comes next if it is SQL that we lack, and otherwise what would have done. */
  unexpected(expected: string): CoppiceError {
    const { kind, text, syntax } = this.current;
    const construct = UNSUPPORTED.get(syntax);
    if (construct !== undefined)
      return this.fault(`${construct}${kind === "symbol" ? ` (${text})` : ""} is not supported`);
    // A literal may be someone's data, which stays out of messages.
    const found = kind === "end" ? "the end" : kind === "literal" ? "a value" : quoted(text);
    return this.fault(`expected ${expected}, but found ${found}`);
  }

  fault(cause: string, at = this.current.at): CoppiceError {
    return faultAt(this.text, at, cause);
  }
}
