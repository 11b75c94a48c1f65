import type { ByteWriter, CoppiceError, Span } from "@coppice/base";
import type { Request } from "../server/request.js";
import { ascii, endLine, exptimeOf } from "./ascii.js";
import {
  BAD_EXPTIME,
  BAD_FORMAT,
  type Command,
  say,
  UNKNOWN_COMMAND,
  writeError,
  writeLine,
} from "./command.js";
import { type Keyspace, MAX_KEY_BYTES } from "./keyspace.js";
import { touch } from "./operations.js";

/** `get` and `gets`: `<key>+` */
export function get(withCas: boolean): Command {
  return (words, keys) =>
    words.length < 2 ? UNKNOWN_COMMAND : retrieve(keys, words.slice(1), withCas, undefined);
}

/** `gat` and `gats`: `<exptime> <key>*` */
export function getAndTouch(withCas: boolean): Command {
  return (words, keys) => {
    if (words.length < 2) return UNKNOWN_COMMAND;
    const exptime = exptimeOf(words[1]!);
    if (exptime === undefined) return say(BAD_EXPTIME);
    return words.length < 3 ? say("END") : retrieve(keys, words.slice(2), withCas, exptime);
  };
}

function retrieve(keyspace: Keyspace, keys: Span[], withCas: boolean, exptime: number | undefined) {
  if (keys.some((key) => key.length > MAX_KEY_BYTES)) return say(BAD_FORMAT);
  const retrieval = new Retrieval(keyspace, keys, withCas, exptime);
  return keys.length === 1 ? retrieval.part(0) : retrieval.parts();
}

/**
 * One command's keys. Each is a request of its own, so that a long reply is made only as fast as it is
 * read. An error ends the reply in the place of `END`, and the parts after it say nothing.
 */
class Retrieval {
  private failedIndex = Number.POSITIVE_INFINITY;

  constructor(
    private readonly keyspace: Keyspace,
    private readonly keys: readonly Span[],
    private readonly withCas: boolean,
    private readonly exptime: number | undefined,
  ) {}

  *parts(): Iterator<Request> {
    for (let index = 0; index < this.keys.length; index++) yield this.part(index);
  }

  part(index: number): Request {
    const { keys, exptime } = this;
    const key = keys[index]!;
    const fail = (out: ByteWriter, error: CoppiceError) => {
      if (!this.reach(index)) return;
      this.failedIndex = index;
      writeError(out, error);
    };
    return this.keyspace.onKey(key, exptime === undefined ? "read" : "touch", fail, (out, slot) => {
      if (!this.reach(index)) return;
      if (exptime !== undefined) touch(slot, exptime);
      const { item } = slot;
      if (item !== undefined) {
        const { data } = item;
        ascii(ascii(out, "VALUE ").span(key), ` ${item.flags} ${data.length}`);
        if (this.withCas) ascii(out, ` ${item.cas}`);
        endLine(endLine(out).span(data));
      }
      if (index === keys.length - 1) writeLine(out, "END");
    });
  }

  /** Whether the reply gets as far as `index`. A part that runs again takes back what its first run found. */
  private reach(index: number): boolean {
    if (this.failedIndex < index) return false;
    this.failedIndex = Number.POSITIVE_INFINITY;
    return true;
  }
}
