import { type ByteWriter, decodeBase64, decodeText, Span } from "@coppice/base";
import { ascii, exptimeOf, integerOf, MAX_UINT32, SPACE, uint64Of } from "./ascii.js";
import { BAD_FORMAT } from "./command.js";

const BAD_TOKEN = "CLIENT_ERROR bad token in command line format";
const FLAGS_WITHOUT_VALUE = "cfhklqstuvILP";
const MAX_OPAQUE_BYTES = 32;
/** As in memcached, only the standard alphabet, with its padding. */
const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

/** The key and the flags of a meta command. */
export class MetaFlags {
  /** The flags' letters, in the order given, which is the order of the reply's. */
  letters = "";
  key: Span;
  /** `T` */
  exptime: number | undefined;
  /** `N` */
  vivifyExptime: number | undefined;
  /** `R` */
  recacheExptime: number | undefined;
  /** `C` */
  cas: bigint | undefined;
  /** `F` */
  clientFlags = 0;
  /** `M` */
  mode: string | undefined;
  /** `D` */
  delta = 1n;
  /** `J` */
  initial = 0n;
  /** The reply, if the flags are wrong. */
  error: string | undefined;
  private opaque: Span | undefined;

  constructor(
    private readonly keyWord: Span,
    words: readonly Span[],
  ) {
    this.key = keyWord;
    for (const word of words) {
      const letter = String.fromCharCode(word.bytes[word.start]!);
      if (this.has(letter) || letter >= "\x7f") {
        this.error = "CLIENT_ERROR duplicate flag";
        return;
      }
      this.letters += letter;
      if (!this.read(letter, new Span(word.bytes, word.view, word.start + 1, word.end))) {
        this.error = "CLIENT_ERROR invalid flag";
        return;
      }
    }
  }

  has(letter: string): boolean {
    return this.letters.includes(letter);
  }

  get hasLongOpaque(): boolean {
    return this.opaque !== undefined && this.opaque.length >= MAX_OPAQUE_BYTES;
  }

  /** Appends the flags that a reply returns: the key and the opaque, and those that `answer` knows. */
  echo(out: ByteWriter, answer?: (letter: string) => number | bigint | undefined): ByteWriter {
    for (const letter of this.letters) {
      if (letter === "O") ascii(out, " O").span(this.opaque!);
      else if (letter === "k") {
        // As it was sent: decoded, a key could hold a line break.
        ascii(out, " k").span(this.keyWord);
        if (this.has("b")) ascii(out, " b");
      } else {
        const value = answer?.(letter);
        if (value !== undefined) ascii(out.byte(SPACE), letter + value);
      }
    }
    return out;
  }

  /** Returns whether `letter` is a flag. */
  private read(letter: string, token: Span): boolean {
    if (letter === "T") this.exptime = this.check(exptimeOf(token), BAD_TOKEN);
    else if (letter === "N") this.vivifyExptime = this.check(exptimeOf(token), BAD_TOKEN);
    else if (letter === "R") this.recacheExptime = this.check(exptimeOf(token), BAD_TOKEN);
    else if (letter === "C") this.cas = this.check(uint64Of(token), BAD_TOKEN);
    else if (letter === "F") this.clientFlags = this.check(integerOf(token, 0, MAX_UINT32), BAD_FORMAT);
    else if (letter === "D")
      this.delta = this.check(uint64Of(token), "CLIENT_ERROR invalid numeric delta value");
    else if (letter === "J") {
      this.initial = this.check(uint64Of(token), "CLIENT_ERROR invalid numeric initial value");
    } else if (letter === "M") {
      const mode = token.length === 1 ? String.fromCharCode(token.bytes[token.start]!) : undefined;
      this.mode = this.check(mode, "CLIENT_ERROR incorrect length for M token");
    } else if (letter === "O") this.opaque = token;
    else if (letter === "b")
      this.key = this.check(fromBase64(this.keyWord), "CLIENT_ERROR error decoding key");
    else return FLAGS_WITHOUT_VALUE.includes(letter);
    return true;
  }

  /** Notes `error` if there is no `value`. The command is then refused, and nothing reads the result. */
  private check<T>(value: T | undefined, error: string): T {
    if (value === undefined) this.error = error;
    return value!;
  }
}

function fromBase64({ bytes, start, end }: Span): Span | undefined {
  const text = decodeText(bytes, start, end);
  return BASE64.test(text) ? Span.of(decodeBase64(text)!) : undefined;
}
