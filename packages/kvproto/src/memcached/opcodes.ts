import { type ByteWriter, EMPTY, Span } from "@coppice/base";
import { notice, type Request } from "../server/request.js";
import { MAX_UINT32, spanOf, spells } from "./ascii.js";
import { EMPTY_STATS, type Keyspace, VERSION } from "./keyspace.js";
import { count, extendsValue, remove, type StoreMode, store, touch, vivify } from "./operations.js";
import { type Packet, REFUSALS } from "./packet.js";

/** One command of the binary protocol: what its packet must hold, and what it does. */
export interface Opcode {
  /** The lengths that its extras may have. */
  readonly extrasBytes: readonly number[];
  readonly key: "required" | "optional" | "none";
  readonly takesValue?: boolean;
  /** Whether it replaces any value, so that an oversized one leaves the old one outdated. */
  readonly overwrites?: boolean;
  /** Whether a client that has not logged in may send it. */
  readonly isOpen?: boolean;
  request(packet: Packet, keys: Keyspace): Request | Promise<Request>;
}

/** Whether the usual reply is left out: success for a write, and a miss for a read. */
type Quiet = "quiet" | undefined;

/** With `touches`, the extras are `| exptime u32 |`. */
function retrieval(returns: "value" | "keyAndValue" | "nothing", touches: boolean, quiet?: Quiet): Opcode {
  return {
    extrasBytes: [touches ? 4 : 0],
    key: "required",
    request: (packet, keys) =>
      keys.onKey(packet.key, touches ? "touch" : "read", packet.fail, (out, slot) => {
        if (touches) touch(slot, packet.uint32(0));
        const { item } = slot;
        const key = returns === "keyAndValue" ? packet.key : undefined;
        if (item) packet.succeed(out, item.cas, key, returns === "nothing" ? EMPTY : item.data, item.flags);
        else if (!quiet) packet.refuse(out, REFUSALS.notFound, key);
      }),
  };
}

/** The extras are `| flags u32 | exptime u32 |`, unless it extends a value. */
function storage(named: StoreMode, quiet?: Quiet): Opcode {
  const extend = extendsValue(named);
  const notStored = extend ? REFUSALS.notStored : named === "add" ? REFUSALS.exists : REFUSALS.notFound;
  return {
    extrasBytes: [extend ? 0 : 8],
    key: "required",
    takesValue: true,
    overwrites: named === "set",
    request(packet, keys) {
      const cas = packet.cas || undefined;
      const storing = {
        mode: cas === undefined || extend ? named : "set",
        data: packet.value,
        flags: extend ? 0 : packet.uint32(0),
        exptime: extend ? 0 : packet.uint32(4),
        cas,
      };
      return keys.onKey(packet.key, extend ? "edit" : "write", packet.fail, (out, slot) => {
        const outcome = store(slot, storing, keys.maxValueBytes);
        if (outcome !== "done") packet.refuse(out, outcome === "notStored" ? notStored : REFUSALS[outcome]);
        else if (!quiet) packet.succeed(out, slot.item!.cas);
      });
    },
  };
}

function deletion(quiet?: Quiet): Opcode {
  return {
    extrasBytes: [0],
    key: "required",
    request: (packet, keys) =>
      keys.onKey(packet.key, "write", packet.fail, (out, slot) => {
        const outcome = remove(slot, packet.cas || undefined);
        if (outcome !== "done") packet.refuse(out, REFUSALS[outcome]);
        else if (!quiet) packet.succeed(out);
      }),
  };
}

const counter = Span.of(new Uint8Array(8));

/** The extras are `| delta u64 | initial u64 | exptime u32 |`. An exptime of all ones creates nothing. */
function arithmetic(sign: bigint, quiet?: Quiet): Opcode {
  return {
    extrasBytes: [20],
    key: "required",
    request: (packet, keys) =>
      keys.onKey(packet.key, "edit", packet.fail, (out, slot) => {
        let result = count(slot, { delta: sign * packet.uint64(0), cas: packet.cas });
        const exptime = packet.uint32(16);
        if (result === "notFound" && exptime !== MAX_UINT32) {
          result = packet.uint64(8);
          vivify(slot, String(result), exptime);
        }
        if (typeof result !== "bigint") return packet.refuse(out, REFUSALS[result]);
        counter.view.setBigUint64(0, result);
        if (!quiet) packet.succeed(out, slot.item!.cas, EMPTY, counter);
      }),
  };
}

/** The extras are `| exptime u32 |`, or none. */
function flush(quiet?: Quiet): Opcode {
  return {
    extrasBytes: [0, 4],
    key: "none",
    request: (packet, keys) =>
      keys.flush(packet.extrasBytes && packet.uint32(0), packet.fail, (out) => quiet || packet.succeed(out)),
  };
}

/** A command of a header alone. */
export function bare(reply: (out: ByteWriter, packet: Packet) => void, isOpen = false): Opcode {
  return { extrasBytes: [0], key: "none", isOpen, request: (packet) => notice((out) => reply(out, packet)) };
}

function quit(quiet?: Quiet): Opcode {
  const goodbye = bare((out, packet) => quiet || packet.succeed(out), true);
  return {
    ...goodbye,
    request(packet, keys) {
      keys.session.finish();
      return goodbye.request(packet, keys);
    },
  };
}

const stats: Opcode = {
  extrasBytes: [0],
  key: "optional",
  request(packet, keys) {
    if (packet.keyBytes > 0) {
      const isKnown = ["reset", ...EMPTY_STATS].some((name) => spells(packet.key, name));
      return notice((out) => (isKnown ? packet.succeed(out) : packet.refuse(out, REFUSALS.notFound)));
    }
    return keys.stats(packet.fail, (out, figures) => {
      for (const [name, value] of figures) packet.succeed(out, 0n, spanOf(name), spanOf(value));
      packet.succeed(out);
    });
  },
};

export const OPCODES: Readonly<Record<number, Opcode>> = {
  0: retrieval("value", false),
  1: storage("set"),
  2: storage("add"),
  3: storage("replace"),
  4: deletion(),
  5: arithmetic(1n),
  6: arithmetic(-1n),
  7: quit(),
  8: flush(),
  9: retrieval("value", false, "quiet"),
  10: bare((out, packet) => packet.succeed(out)),
  11: bare((out, packet) => packet.succeed(out, 0n, EMPTY, spanOf(VERSION)), true),
  12: retrieval("keyAndValue", false),
  13: retrieval("keyAndValue", false, "quiet"),
  14: storage("append"),
  15: storage("prepend"),
  16: stats,
  17: storage("set", "quiet"),
  18: storage("add", "quiet"),
  19: storage("replace", "quiet"),
  20: deletion("quiet"),
  21: arithmetic(1n, "quiet"),
  22: arithmetic(-1n, "quiet"),
  23: quit("quiet"),
  24: flush("quiet"),
  25: storage("append", "quiet"),
  26: storage("prepend", "quiet"),
  28: retrieval("nothing", true),
  29: retrieval("value", true),
  30: retrieval("value", true, "quiet"),
  35: retrieval("keyAndValue", true),
  36: retrieval("keyAndValue", true, "quiet"),
};
