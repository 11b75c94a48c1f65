import type { ByteWriter, Span } from "@coppice/base";
import type { Request } from "../server/request.js";
import { exptimeOf, integerOf, MAX_UINT32, spells, uint64Of } from "./ascii.js";
import {
  BAD_BLOCK,
  BAD_EXPTIME,
  BAD_FORMAT,
  blockBytesOf,
  type Command,
  NOT_NUMERIC,
  say,
  TOO_LARGE,
  UNKNOWN_COMMAND,
  writeError,
  writeLine,
} from "./command.js";
import type { Slot } from "./item.js";
import { EMPTY_STATS, type Intent, type Keyspace, MAX_KEY_BYTES, VERSION } from "./keyspace.js";
import { count, extendsValue, type Outcome, remove, type StoreMode, store, touch } from "./operations.js";
import { get, getAndTouch } from "./retrieval.js";

const STORE_REPLIES: Record<Outcome, string> = {
  done: "STORED",
  notStored: "NOT_STORED",
  exists: "EXISTS",
  notFound: "NOT_FOUND",
};

/** One command line that may end in `noreply`. */
class Line {
  readonly noreply: boolean;

  constructor(
    readonly words: readonly Span[],
    readonly keys: Keyspace,
  ) {
    // In `delete noreply`, that is the key.
    this.noreply = spells(words.at(-1), "noreply") && !(words.length === 2 && spells(words[0], "delete"));
  }

  get hasLongKey(): boolean {
    return this.words[1]!.length > MAX_KEY_BYTES;
  }

  say(reply: string): Request {
    return say(reply, this.noreply);
  }

  readonly fail: Request["fail"] = (out, error) => void (this.noreply || writeError(out, error));

  write(out: ByteWriter, reply: string): void {
    if (!this.noreply) writeLine(out, reply);
  }

  /** A request on the line's key, whose reply is the line that `act` returns. */
  onKey(intent: Intent, act: (slot: Slot) => string): Request {
    return this.keys.onKey(this.words[1]!, intent, this.fail, (out, slot) => this.write(out, act(slot)));
  }
}

/** A command of `minWords` to `maxWords`, counting its name. */
function command(minWords: number, maxWords: number, parse: (line: Line) => ReturnType<Command>): Command {
  return (words, keys) =>
    words.length < minWords || words.length > maxWords ? UNKNOWN_COMMAND : parse(new Line(words, keys));
}

/** `<key> <flags> <exptime> <bytes> [<cas>] [noreply]` */
function storage(mode: StoreMode, withCas = false): Command {
  const wordCount = withCas ? 6 : 5;
  return command(wordCount, wordCount + 1, (line) => {
    const { words, keys } = line;
    const flags = integerOf(words[2]!, 0, MAX_UINT32);
    const exptime = exptimeOf(words[3]!);
    const blockBytes = blockBytesOf(words[4]!);
    const cas = withCas ? uint64Of(words[5]!) : undefined;
    if (blockBytes === undefined) return line.say(BAD_FORMAT);
    if (line.hasLongKey || flags === undefined || exptime === undefined || (withCas && cas === undefined)) {
      return { blockBytes, refusal: line.say(BAD_FORMAT) };
    }
    if (blockBytes > keys.maxValueBytes) {
      if (mode !== "set" || withCas) return { blockBytes, refusal: line.say(TOO_LARGE) };
      return { blockBytes, refusal: keys.onOversizedSet(words[1]!, (out) => line.write(out, TOO_LARGE)) };
    }
    const complete = (data: Span) =>
      line.onKey(
        extendsValue(mode) ? "edit" : "write",
        (slot) => STORE_REPLIES[store(slot, { mode, data, flags, exptime, cas }, keys.maxValueBytes)],
      );
    return { blockBytes, complete, malformed: line.say(BAD_BLOCK) };
  });
}

/** `<key> <delta> [noreply]` */
function arithmetic(sign: bigint): Command {
  return command(3, 4, (line) => {
    if (line.hasLongKey) return line.say(BAD_FORMAT);
    const delta = uint64Of(line.words[2]!);
    if (delta === undefined) return line.say("CLIENT_ERROR invalid numeric delta argument");
    return line.onKey("edit", (slot) => {
      const result = count(slot, { delta: sign * delta, cas: 0n });
      if (typeof result === "bigint") return String(result);
      return result === "notNumeric" ? NOT_NUMERIC : "NOT_FOUND";
    });
  });
}

/** `<key> [0] [noreply]` */
const deleteKey = command(2, 4, (line) => {
  const { words } = line;
  const extraWords = words.length - 2 - Number(line.noreply);
  if (extraWords > 1 || (extraWords === 1 && !spells(words[2], "0"))) {
    return line.say(`${BAD_FORMAT}.  Usage: delete <key> [noreply]`);
  }
  if (line.hasLongKey) return line.say(BAD_FORMAT);
  return line.onKey("write", (slot) => (remove(slot, undefined) === "done" ? "DELETED" : "NOT_FOUND"));
});

/** `<key> <exptime> [noreply]` */
const touchKey = command(3, 4, (line) => {
  if (line.hasLongKey) return line.say(BAD_FORMAT);
  const exptime = exptimeOf(line.words[2]!);
  if (exptime === undefined) return line.say(BAD_EXPTIME);
  return line.onKey("touch", (slot) => {
    touch(slot, exptime);
    return slot.item === undefined ? "NOT_FOUND" : "TOUCHED";
  });
});

/** `[<exptime>] [noreply]` */
const flushAll = command(1, 3, (line) => {
  const exptime = line.words.length > (line.noreply ? 2 : 1) ? exptimeOf(line.words[1]!) : 0;
  if (exptime === undefined) return line.say(BAD_EXPTIME);
  return line.keys.flush(exptime, line.fail, (out) => line.write(out, "OK"));
});

const verbosity = command(2, 3, (line) =>
  line.say(integerOf(line.words[1]!, 0, MAX_UINT32) === undefined ? BAD_FORMAT : "OK"),
);

const stats: Command = ([, group], keys) => {
  if (group === undefined) {
    return keys.stats(writeError, (out, figures) => {
      for (const [name, value] of figures) writeLine(out, `STAT ${name} ${value}`);
      writeLine(out, "END");
    });
  }
  if (spells(group, "reset")) return say("RESET");
  return EMPTY_STATS.some((name) => spells(group, name)) ? say("END") : UNKNOWN_COMMAND;
};

const quit: Command = (_words, keys) => {
  keys.session.finish();
  return say("", true);
};

export const CLASSIC_COMMANDS: Readonly<Record<string, Command>> = {
  get: get(false),
  set: storage("set"),
  gets: get(true),
  cas: storage("set", true),
  delete: deleteKey,
  add: storage("add"),
  replace: storage("replace"),
  append: storage("append"),
  prepend: storage("prepend"),
  incr: arithmetic(1n),
  decr: arithmetic(-1n),
  touch: touchKey,
  gat: getAndTouch(false),
  gats: getAndTouch(true),
  flush_all: flushAll,
  version: () => say(`VERSION ${VERSION}`),
  verbosity,
  stats,
  quit,
};
