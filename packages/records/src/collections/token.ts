import { ByteWriter, CoppiceError, decodeBase64, encodeBase64Url, hashSpan, Span } from "@coppice/base";

// | position | two 32-bit hashes of the position, the tenant's id and the query |, in base64url
//
// The hashes catch mistakes. They need not stop a forger, who could only name another position in a
// query that they are allowed to run.

const CHECK_BYTES = 8;
const hashed = new ByteWriter();

/** A URL-safe continuation that holds `position`, and that only the same tenant and query can open. */
export function sealToken(tenant: Span, query: Span | string, position: Span): string {
  hashed.recycle().span(position).varint(tenant.length).span(tenant);
  const first = hashSpan(typeof query === "string" ? hashed.text(query) : hashed.span(query));
  const second = hashSpan(hashed.varint(first >>> 0));
  hashed.reset(position.length).reserve(CHECK_BYTES);
  hashed.view.setInt32(hashed.end, first);
  hashed.view.setInt32(hashed.end + 4, second);
  hashed.end += CHECK_BYTES;
  return encodeBase64Url(hashed.subarray());
}

/** The position in a token from `sealToken`, in a buffer of its own. Any other token is `BAD_TOKEN`. */
export function unsealToken(tenant: Span, query: Span | string, token: unknown): Span {
  if (token === null) {
    throw new CoppiceError(
      "BAD_TOKEN",
      "`after` is null; for the first page pass undefined, or leave it out",
    );
  }
  const bytes = typeof token === "string" ? decodeBase64(token) : undefined;
  if (bytes !== undefined) {
    const position = Span.of(bytes.subarray(0, -CHECK_BYTES));
    if (sealToken(tenant, query, position) === token) return position;
  }
  throw badToken();
}

export function badToken(): CoppiceError {
  const reason = "`after` is damaged, or comes from another tenant or query";
  return new CoppiceError("BAD_TOKEN", `${reason}; start from the first page`);
}
