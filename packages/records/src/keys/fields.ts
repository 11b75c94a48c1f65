import { CoppiceError, invalid, quoted } from "@coppice/base";
import { type AnyRecord, type Descriptor, type FieldDescriptor, TIMESTAMP } from "../proto/index.js";
import type { Computed } from "./expression.js";
import { acceptValue, type Field } from "./field.js";
import * as Orders from "./order.js";
import { type Row, versionOf } from "./row.js";

const MAX_PATH_SEGMENTS = 32;
const MAX_REMEMBERED_PATHS = 4096;

/** The fields of one message by path, with those that are not in the message: `$version` and computed ones. */
export class Fields {
  private readonly byPath = new Map<string, Field>();

  constructor(
    private readonly descriptor: Descriptor,
    private readonly messageName: string = descriptor.root,
    /** The property of the record that holds the message, if the record is not the message itself. */
    private readonly holder?: string,
  ) {}

  /** The message's own fields, in the order declared. */
  get declared(): readonly FieldDescriptor[] {
    return this.descriptor.messages[this.messageName]!;
  }

  find(path: string): Field | undefined {
    const known = this.byPath.get(path);
    if (known !== undefined) return known;
    const field = this.resolve(path);
    // A recursive message has paths without end, and filters may come from strangers.
    if (field !== undefined && this.byPath.size < MAX_REMEMBERED_PATHS) this.byPath.set(path, field);
    return field;
  }

  /** Like `find`, but an unknown path is `INVALID`. */
  get(path: string): Field {
    if (typeof path !== "string") throw invalid("a field is named by a string");
    const field = this.find(path);
    if (field !== undefined) return field;
    throw invalid(`${this.messageName} has no field ${quoted(path)}`, { field: path });
  }

  /** Adds a field that is read from the row and not from the message. */
  addVirtual(path: string, order: Orders.Order, read: (row: Row) => unknown): this {
    const isComputed = order === Orders.COMPUTED;
    this.byPath.set(path, {
      path,
      signature: path,
      order,
      repeated: false,
      nullable: isComputed,
      descriptor: undefined,
      sources: isComputed ? undefined : [],
      read,
      elements: () => undefined,
    });
    return this;
  }

  addVersion(): this {
    return this.addVirtual("$version", Orders.VERSION, versionOf);
  }

  addComputed({ computed: name, compute }: Computed): void {
    const known = this.find(name);
    if (known?.order === Orders.COMPUTED) return;
    if (known !== undefined || !/^[^$.][^.]*$/.test(name)) {
      const rule = "a computed field needs a name of its own, with no dot and no leading $";
      throw new CoppiceError("SCHEMA", `${rule}: ${JSON.stringify(name)}`, { field: name });
    }
    const message = this.reader([]);
    const accept = (value: unknown) => acceptValue(name, Orders.COMPUTED, value);
    this.addVirtual(name, Orders.COMPUTED, (row) => {
      // A copy, since other indexes, the filter and the caller go on to read the same record.
      const value = compute(copyOf(message(row)) as never);
      if (value === undefined || value === null) return undefined;
      return Array.isArray(value) ? value.map(accept) : accept(value);
    });
  }

  private resolve(path: string): Field | undefined {
    const names = path.split(".", MAX_PATH_SEGMENTS + 1);
    if (names.length > MAX_PATH_SEGMENTS) return undefined;
    const steps: FieldDescriptor[] = [];
    let candidates: readonly FieldDescriptor[] = this.declared;
    for (const name of names) {
      const step = candidates.find((candidate) => candidate.name === name);
      if (step === undefined) return undefined;
      steps.push(step);
      const isSingleMessage = step.type === "message" && step.label !== "repeated" && step.label !== "map";
      candidates = isSingleMessage ? this.descriptor.messages[step.typeName!]! : [];
    }
    const last = steps.at(-1)!;
    const order = this.orderOf(last);
    const nullable = steps.some((step) => step.label === "optional");
    let elements: Fields | undefined;
    return {
      path,
      signature: `${steps.map((step) => step.number).join(".")}:${order?.name ?? last.type}${nullable ? "?" : ""}`,
      order,
      repeated: last.label === "repeated",
      nullable,
      descriptor: last,
      sources: [names[0]!],
      read: this.reader(steps.map((step) => step.name)),
      elements: () => {
        if (last.type === "message" && last.label !== "map")
          elements ??= new Fields(this.descriptor, last.typeName);
        return elements;
      },
    };
  }

  private reader(names: readonly string[]): (row: Row) => unknown {
    const steps = (this.holder === undefined ? names : [this.holder, ...names]).map(propertyReader);
    const [first] = steps;
    if (first !== undefined && steps.length === 1) return (row) => first(row.record);
    return (row) => steps.reduce((value, step) => (value === undefined ? value : step(value)), row.record);
  }

  private orderOf({ name, type, typeName, label }: FieldDescriptor): Orders.Order | undefined {
    if (label === "map") return undefined;
    if (type === "message") return typeName === TIMESTAMP ? Orders.TIMESTAMP : undefined;
    if (type === "enum") return Orders.enumOrder(this.descriptor.enums[typeName!]!);
    if (type === "string") return Orders.STRING;
    if (type === "bytes") return Orders.BYTES;
    if (type === "bool") return Orders.BOOL;
    if (type === "float") return Orders.FLOAT;
    if (type === "double") return Orders.DOUBLE;
    if (type.endsWith("64")) return Orders.INT64;
    return Orders.int32Order(name, type !== "uint32" && type !== "fixed32");
  }
}

/** An unset field called `constructor` or `valueOf` must not read as what every object inherits. */
function propertyReader(name: string): (record: AnyRecord) => AnyRecord {
  if (name in Object.prototype) return (record) => (Object.hasOwn(record, name) ? record[name] : undefined);
  return (record) => record[name];
}

/** A deep copy of a record, or of a value in one. */
function copyOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  if (value instanceof Uint8Array) return new Uint8Array(value);
  const copy: Record<string, unknown> = { ...value };
  for (const name in copy) if (typeof copy[name] === "object") copy[name] = copyOf(copy[name]);
  return copy;
}
