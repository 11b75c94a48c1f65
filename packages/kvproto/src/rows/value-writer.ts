import { type ByteWriter, CoppiceError, invalid } from "@coppice/base";
import * as Tag from "./value-tags.js";

const LENGTH_BYTES = 4;

/** Appends the values of one frame. What cannot travel, such as a function or a `Map`, is `INVALID`. */
export class ValueWriter {
  private shapes: string[][] | undefined;
  private readonly limit: number;

  constructor(
    private readonly out: ByteWriter,
    private readonly maxBytes = Number.POSITIVE_INFINITY,
  ) {
    this.limit = out.end + maxBytes;
  }

  write(value: unknown, depth = 0): this {
    if (typeof value === "string") this.string(value);
    else if (typeof value === "number") this.number(value);
    else if (value === undefined) this.out.byte(Tag.UNDEFINED);
    else if (value === null) this.out.byte(Tag.NULL);
    else if (typeof value === "boolean") this.out.byte(value ? Tag.TRUE : Tag.FALSE);
    else if (typeof value === "bigint") this.bigint(value);
    else this.composite(value, depth);
    if (this.out.end > this.limit) throw replyTooLarge(this.maxBytes);
    return this;
  }

  /** Like `write`, but an iterator goes as an array, so that `maxBytes` stops it before it has all been read. */
  writeResult(result: unknown): void {
    if (typeof (result as Iterator<unknown> | undefined)?.next !== "function") {
      this.write(result);
      return;
    }
    const offset = this.room(Tag.ARRAY, LENGTH_BYTES);
    let count = 0;
    for (const item of result as Iterable<unknown>) {
      this.write(item, 1);
      count++;
    }
    this.out.view.setUint32(offset, count, true);
  }

  private string(value: string): void {
    if (value.isWellFormed()) this.text(Tag.STRING, value);
    else {
      this.counted(Tag.UTF16, value.length);
      for (let i = 0; i < value.length; i++)
        this.out.byte(value.charCodeAt(i)).byte(value.charCodeAt(i) >> 8);
    }
  }

  private number(value: number): void {
    if (Object.is(value, value | 0)) this.counted(Tag.INT32, value);
    else this.double(Tag.DOUBLE, value);
  }

  private bigint(value: bigint): void {
    if (BigInt.asIntN(64, value) !== value) this.text(Tag.DECIMAL, String(value));
    else {
      const offset = this.room(Tag.INT64, 8);
      this.out.view.setBigInt64(offset, value, true);
    }
  }

  private composite(value: unknown, depth: number): void {
    if (depth >= Tag.MAX_DEPTH)
      throw invalid(`a value refers to itself, or nests over ${Tag.MAX_DEPTH} deep`);
    if (Array.isArray(value)) {
      this.counted(Tag.ARRAY, value.length);
      for (let i = 0; i < value.length; i++) this.write(value[i], depth + 1);
      return;
    }
    const isPlain = Object.getPrototypeOf(value) === Object.prototype;
    const kind = isPlain ? "Object" : Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (kind === "Object") this.object(value as Record<string, unknown>, isPlain, depth);
    else if (kind === "Uint8Array")
      this.counted(Tag.BYTES, (value as Uint8Array).length).array(value as Uint8Array);
    else if (kind === "Date") this.double(Tag.DATE, (value as Date).getTime());
    else throw invalid(`a ${kind} cannot be sent; use plain objects, arrays, scalars, dates and Uint8Array`);
  }

  private object(value: Record<string, unknown>, isPlain: boolean, depth: number): void {
    const names = isPlain ? Object.keys(value) : namesOfInstance(value);
    this.shapes ??= [];
    const shape = this.shapes.findIndex((known) => isSameList(known, names));
    if (shape >= 0) this.out.byte(Tag.LIKE_OBJECT).byte(shape);
    else {
      if (this.shapes.length < Tag.MAX_SHAPES) this.shapes.push(names);
      this.counted(Tag.OBJECT, names.length);
      for (const name of names) this.string(name);
    }
    for (const name of names) this.write(value[name], depth + 1);
  }

  private text(tag: number, text: string): void {
    const offset = this.room(tag, LENGTH_BYTES);
    const { view, end } = this.out.text(text);
    view.setUint32(offset, end - offset - LENGTH_BYTES, true);
  }

  private counted(tag: number, count: number): ByteWriter {
    const offset = this.room(tag, LENGTH_BYTES);
    this.out.view.setInt32(offset, count, true);
    return this.out;
  }

  private double(tag: number, value: number): void {
    const offset = this.room(tag, 8);
    this.out.view.setFloat64(offset, value, true);
  }

  /** Appends `tag`, and returns the offset of the `length` bytes that it leaves after it. */
  private room(tag: number, length: number): number {
    const { out } = this;
    out.reserve(1 + length);
    out.bytes[out.end] = tag;
    out.end += 1 + length;
    return out.end - length;
  }
}

/** A local call reads getters and inherited fields too. To leave them out would lose data, or widen a filter. */
function namesOfInstance(instance: object): string[] {
  const names = new Set(Object.keys(instance));
  for (let base = Object.getPrototypeOf(instance); base !== null; base = Object.getPrototypeOf(base)) {
    for (const [name, { get, value, enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(base))) {
      if (get ? name !== "__proto__" : enumerable && typeof value !== "function") names.add(name);
    }
  }
  return [...names];
}

function isSameList(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((name, i) => name === b[i]);
}

export function replyTooLarge(maxBytes: number): CoppiceError {
  return new CoppiceError(
    "TOO_LARGE",
    `the reply would pass ${maxBytes} bytes; ask for fewer records or fields`,
  );
}
