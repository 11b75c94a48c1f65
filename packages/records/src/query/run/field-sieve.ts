import { ByteReader, ByteWriter, compareSpans, EMPTY, encodeText, readElement, Span } from "@coppice/base";
import { recordStart } from "../../collections/row-format.js";
import type { Field } from "../../keys/field.js";
import type { Fields } from "../../keys/fields.js";
import { DOUBLE, type Order } from "../../keys/order.js";
import { type FieldDescriptor, WireReader } from "../../proto/index.js";
import type { Timestamp } from "../../proto/message-type.js";
import { tagOf, VARINT, wireTypeOf } from "../../proto/scalars.js";
import { type Comparator, comparatorOf } from "../filter/compare.js";
import type { Within } from "../filter/predicate.js";
import { type Cut, ValueSet } from "../filter/value-set.js";
import type { Sieve } from "./sieve.js";

const SECONDS_TAG = tagOf(1, VARINT);

/** A field's values in the form that is cheapest to read from stored bytes. */
interface StoredForm {
  read(reader: WireReader, stored: Span): unknown;
  /** At least the values that match, in that form. */
  readonly values: ValueSet;
  /** What a field without presence holds when it is not stored. */
  readonly zero: unknown;
}

/** A sieve for a comparison of one stored value, at any depth. */
export function fieldSieveFor(fields: Fields, { field, values }: Within): Sieve | undefined {
  if (field.descriptor === undefined || field.order === undefined || field.repeated) return undefined;
  const names = field.path.split(".");
  const steps = names.map((_, i) => fields.get(names.slice(0, i + 1).join(".")).descriptor!);
  return steps.every(isDecidedAlone) ? new FieldSieve(steps, storedFormOf(field, values)) : undefined;
}

/** A later member of a `oneof` can unset an earlier one, and a missing `required` message reads as defaults. */
function isDecidedAlone({ oneof, type, label }: FieldDescriptor): boolean {
  return oneof === undefined && (type !== "message" || label === "optional");
}

/** Tests one field where it lies. */
class FieldSieve implements Sieve {
  /** Of the messages that lead to the field, and then its own. */
  private readonly tags: readonly number[];
  private readonly passesUnset: boolean;
  private readonly passesOmitted: boolean;

  constructor(
    steps: readonly FieldDescriptor[],
    private readonly form: StoredForm,
  ) {
    this.tags = steps.map(({ number, type }) => tagOf(number, wireTypeOf(type)));
    this.passesUnset = form.values.has(undefined);
    this.passesOmitted = steps.at(-1)!.label === "optional" ? this.passesUnset : form.values.has(form.zero);
  }

  /** The codec stores a single field at most once, so the first that is met decides. */
  passes(stored: Span): boolean {
    const { tags, form } = this;
    const reader = new WireReader(stored, recordStart(stored), stored.end);
    const last = tags.length - 1;
    for (let depth = 0; depth < last; depth++) {
      if (!reader.find(tags[depth]!)) return this.passesUnset;
      reader.enter();
    }
    return reader.find(tags[last]!) ? form.values.has(form.read(reader, stored)) : this.passesOmitted;
  }
}

/** Enums stay numbers, a time is judged by its seconds, and strings stay UTF-8, whose byte order is theirs. */
function storedFormOf({ descriptor, order, path }: Field, values: ValueSet): StoredForm {
  const { type } = descriptor!;
  if (type === "message") return { read: readSeconds, values: secondsTouching(values), zero: undefined };
  if (type === "string" || type === "bytes") {
    return { read: readPayload, values: convert(values, spanOf, compareSpans), zero: EMPTY };
  }
  const method: (this: WireReader, path: string) => unknown =
    WireReader.prototype[type === "enum" ? "int32" : type];
  const read = (reader: WireReader) => method.call(reader, path);
  if (type !== "enum") return { read, values, zero: 0 };
  return { read, values: convert(values, (name) => numberOf(order!, name), comparatorOf(DOUBLE)), zero: 0 };
}

const payload = new Span(EMPTY.bytes, EMPTY.view, 0, 0);

function readPayload(reader: WireReader, stored: Span): Span {
  return payload.point(stored, reader.delimited(), reader.offset);
}

function readSeconds(reader: WireReader): number {
  reader.enter();
  return reader.find(SECONDS_TAG) ? reader.int53() : 0;
}

/** The whole seconds that hold any of `times`. The seconds of a stored time are exact as a number. */
function secondsTouching(times: ValueSet): ValueSet {
  const compare = comparatorOf(DOUBLE);
  const cuts = times.cuts.map((cut, i) =>
    cut.value === undefined ? cut : { value: Number((cut.value as Timestamp).seconds), after: i % 2 === 1 },
  );
  const ranges: ValueSet[] = [];
  for (let i = 0; i < cuts.length; i += 2) ranges.push(ValueSet.between(compare, cuts[i]!, cuts[i + 1]));
  return ValueSet.combine(compare, ranges, 1);
}

function convert({ cuts }: ValueSet, change: (value: unknown) => unknown, compare: Comparator): ValueSet {
  const changed: Cut[] = [];
  cuts.forEach(({ value, after }, i) => {
    // The two cuts around one value keep sharing it, which saves `has` a comparison.
    const shared = value === cuts[i - 1]?.value ? changed[i - 1]?.value : undefined;
    changed.push({ value: value === undefined ? value : (shared ?? change(value)), after });
  });
  return new ValueSet(changed, compare);
}

function spanOf(value: unknown): Span {
  return Span.of(typeof value === "string" ? encodeText(value) : (value as Uint8Array));
}

/** An enum's key is its number. */
function numberOf(order: Order, name: unknown): unknown {
  const key = new ByteWriter();
  order.write(key, name);
  return readElement(new ByteReader(key));
}
