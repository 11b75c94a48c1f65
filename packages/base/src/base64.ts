/** Few enough to pass as the arguments of one call. */
const CHUNK_BYTES = 8192;

export function encodeBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    binary += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + CHUNK_BYTES));
  }
  return btoa(binary);
}

/** In the URL-safe alphabet, without padding. */
export function encodeBase64Url(bytes: Uint8Array): string {
  const digits = encodeBase64(bytes).slice(0, Math.ceil((4 * bytes.length) / 3));
  return digits.replaceAll("+", "-").replaceAll("/", "_");
}

/** Reads the standard alphabet and the URL-safe one, padded or not. Anything else gives `undefined`. */
export function decodeBase64(text: string): Uint8Array | undefined {
  let binary: string;
  try {
    binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return undefined;
  }
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
