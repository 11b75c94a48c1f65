import {
  ByteReader,
  ByteWriter,
  invalid,
  readElement,
  type Span,
  tooLarge,
  writeString,
} from "@coppice/base";
import { MAX_KEY_BYTES } from "../keys/keys.js";

/** A tenant's name, or a path of names. `"a"` and `["a"]` are one tenant. */
export type TenantName = string | readonly string[];

/** A lone surrogate, which no segment may hold. */
const SEPARATOR = "\ud800";
/** No UTF-16 unit takes more than three bytes, and a segment adds two. */
const SURELY_SHORT = (MAX_KEY_BYTES - 2) / 3;

const encoded = new ByteWriter();
const reader = new ByteReader();

/** A checked tenant name. */
export class TenantId {
  private constructor(
    /** Equal for the same tenant and for no other, so fit to key a map. */
    readonly text: string,
  ) {}

  static parse(name: unknown): TenantId {
    const isPath = Array.isArray(name) && name.length > 0;
    const id = new TenantId(isPath ? Array.from(name, checkSegment).join(SEPARATOR) : checkSegment(name));
    if (id.text.length > SURELY_SHORT && id.key.length > MAX_KEY_BYTES) {
      throw tooLarge("a tenant id", id.key.length, MAX_KEY_BYTES);
    }
    return id;
  }

  /** The opposite of `key`. */
  static decode(key: Span): TenantId {
    const name = nameIn(key);
    return new TenantId(typeof name === "string" ? name : name.join(SEPARATOR));
  }

  get name(): TenantName {
    return this.text.isWellFormed() ? this.text : this.segments;
  }

  /** The segments as a tuple. It is valid until any id's key is asked for. */
  get key(): Span {
    encoded.recycle();
    if (this.text.isWellFormed()) writeString(encoded, this.text);
    else for (const segment of this.segments) writeString(encoded, segment);
    return encoded;
  }

  private get segments(): string[] {
    // By code point, since the separator is also the first half of real characters.
    return this.text.split(/\ud800/u);
  }
}

/** The name that an id's `key` holds. */
export function nameIn(key: Span): TenantName {
  const first = readElement(reader.open(key)) as string;
  if (reader.done) return first;
  const segments = [first];
  while (!reader.done) segments.push(readElement(reader) as string);
  return segments;
}

function checkSegment(segment: unknown): string {
  if (typeof segment === "string" && segment !== "" && segment.isWellFormed()) return segment;
  throw invalid("a tenant id is a non-empty string with no lone surrogate, or a non-empty array of them");
}
