import { decodeText, EMPTY, type Span } from "@coppice/base";
import type { Credentials } from "../server/access.js";
import { notice } from "../server/request.js";
import { spanOf, spells } from "./ascii.js";
import { bare, type Opcode } from "./opcodes.js";
import { REFUSALS } from "./packet.js";

const MECHANISM = "PLAIN";

/** The key is the mechanism. */
const authenticate: Opcode = {
  extrasBytes: [0],
  key: "required",
  takesValue: true,
  isOpen: true,
  async request(packet, { session }) {
    const refusal = await session.logIn(
      spells(packet.key, MECHANISM) ? credentialsOf(packet.value) : undefined,
    );
    return notice((out) =>
      refusal ? packet.refuse(out, REFUSALS.auth) : packet.succeed(out, 0n, EMPTY, spanOf("Authenticated")),
    );
  },
};

// | identity to act as | 0 | user | 0 | secret |
// The first part is ignored: the grant alone says what a user may do.
function credentialsOf({ bytes, start, end }: Span): Credentials | undefined {
  const [, user, secret, ...rest] = decodeText(bytes, start, end).split("\0");
  return secret === undefined || rest.length > 0 ? undefined : { user: user!, secret };
}

/** Only a server with logins knows these. */
export const SASL_OPCODES: Readonly<Record<number, Opcode>> = {
  32: bare((out, packet) => packet.succeed(out, 0n, EMPTY, spanOf(MECHANISM)), true),
  33: authenticate,
};
