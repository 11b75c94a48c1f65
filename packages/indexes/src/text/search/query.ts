import { CoppiceError, decodeText, Span } from "@coppice/base";
import { isUnspaced } from "../tokens/fold.js";
import { TokenStream } from "../tokens/stream.js";
import type { Tokenize } from "../tokens/tokenizer.js";

const MAX_QUERY_TOKENS = 1000;
const MAX_QUERY_UNITS = 100_000;

export interface Term {
  readonly text: string;
  readonly bytes: Span;
  readonly position: number;
  isPrefix: boolean;
}

/** What is matched and scored as one: a word, a run of a script without spaces, or a whole phrase. */
export type Clause = readonly Term[];

const scratch = new TokenStream();

/** The distinct clauses of a query, by a name that tells them apart. They are valid until the next call. */
export function parseQuery(
  tokenize: Tokenize,
  text: string,
  isPhrase: boolean,
  isPrefix: boolean,
): Map<string, Clause> {
  const stream = scratch.clear();
  if (text.length <= MAX_QUERY_UNITS) tokenize(stream, text);
  if (text.length > MAX_QUERY_UNITS || stream.tokens > MAX_QUERY_TOKENS) {
    const limits = `${MAX_QUERY_TOKENS} tokens and ${MAX_QUERY_UNITS} characters`;
    throw new CoppiceError("TOO_LARGE", `a search takes at most ${limits}; shorten it`);
  }
  const terms = termsOf(stream.encoded);
  if (terms.length > 0) terms.at(-1)!.isPrefix = isPrefix;
  const clauses: Term[][] = [];
  for (const [i, term] of terms.entries()) {
    // Only the default tokenizer makes gaps, and it makes one after every run.
    if (i > 0 && (isPhrase || (stream.gaps > 0 && continuesRun(terms[i - 1]!, term))))
      clauses.at(-1)!.push(term);
    else clauses.push([term]);
  }
  // The longest are likely to be the rarest, and a search that starts with those has less to keep.
  if (clauses.length > 1)
    clauses.sort((a, b) => b.length - a.length || b[0]!.bytes.length - a[0]!.bytes.length);
  return new Map(clauses.map((clause) => [nameOf(clause), clause]));
}

function termsOf({ bytes, view, end }: Span): Term[] {
  const terms: Term[] = [];
  for (let at = 0, position = 0; at < end; at += 1 + bytes[at]!, position++) {
    const token = new Span(bytes, view, at + 1, at + 1 + bytes[at]!);
    if (token.length > 0)
      terms.push({ text: decodeText(token.subarray()), bytes: token, position, isPrefix: false });
  }
  return terms;
}

function continuesRun(previous: Term, term: Term): boolean {
  return term.position === previous.position + 1 && isUnspaced(previous.text);
}

function nameOf(clause: Clause): string {
  const origin = clause[0]!.position;
  return clause
    .map(({ text, position, isPrefix }) => `${position - origin}${isPrefix ? "*" : "="}${text}\0`)
    .join("");
}
