const encoder = new TextEncoder();
// `ignoreBOM` keeps a leading U+FEFF, which is part of the user's string.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function encodeText(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Writes `text` into `room`, which must have 3 bytes for each UTF-16 unit, and returns its length. */
export function encodeTextInto(text: string, room: Uint8Array): number {
  return encoder.encodeInto(text, room).written;
}

export function decodeText(bytes: Uint8Array, start?: number, end?: number): string {
  return decoder.decode(start === undefined ? bytes : bytes.subarray(start, end));
}
