import type { Definitions, FieldDescriptor } from "../descriptor.js";
import { enumeration } from "../runtime/enumeration.js";
import { type Domain, SCALARS } from "../scalars.js";

/** Lines of source. A nested array is a block, indented one step; `false` is a line left out. */
export type Lines = readonly (string | false | Lines)[];

export function render(lines: Lines, indent = ""): string {
  let text = "";
  for (const line of lines) {
    if (typeof line === "string") text += line === "" ? "\n" : `${indent}${line}\n`;
    else if (line !== false) text += render(line, `${indent}  `);
  }
  return text;
}

export const quote: (value: unknown) => string = JSON.stringify;

/** Words that cannot name a constant or a type in a TypeScript module. */
const RESERVED = `any arguments as asserts await bigint boolean break case catch class const continue debugger
  default delete do else enum eval export exports extends false finally for function globalThis if implements
  import in infer instanceof interface intrinsic keyof let module never new null number object package private
  protected public readonly require return static string super switch symbol this throw true try type typeof
  undefined unique unknown var void while with yield`.split(/\s+/);

const ZEROS: Record<Domain, string> = {
  double: "0",
  float: "0",
  int32: "0",
  uint32: "0",
  int64: "0n",
  uint64: "0n",
  bool: "false",
  string: '""',
  bytes: "$.noBytes()",
};

/**
 * What the generators of one module share. Names in a `.proto` cannot hold a `$`, and every other
 * name at the top of a generated module does, so the two never collide.
 */
export class Source {
  private readonly identifiers = new Map<string, string>();
  private readonly taken = new Set(RESERVED);

  constructor(
    readonly definitions: Definitions,
    /** TypeScript for a file, or JavaScript to evaluate. */
    private readonly typed: boolean,
    /** The name wanted for each type, by full name. The first to ask for a name gets it. */
    wanted: Iterable<readonly [string, string]>,
  ) {
    for (const [typeName, name] of wanted) this.identifiers.set(typeName, this.claim(name));
  }

  /** An unused identifier: `name`, with as many underscores after it as that takes. */
  claim(name: string): string {
    let identifier = name;
    while (this.taken.has(identifier)) identifier += "_";
    this.taken.add(identifier);
    return identifier;
  }

  id(typeName: string | undefined): string {
    return this.identifiers.get(typeName!)!;
  }

  /** Syntax that only TypeScript has. */
  ts(syntax: string): string {
    return this.typed ? syntax : "";
  }

  /** The value of a field that has no presence and was not set. */
  defaultOf(field: FieldDescriptor): string {
    return field.label === "repeated" ? "[]" : field.label === "map" ? "{}" : this.zeroOf(field);
  }

  /** The value that no bytes at all stand for. A message's is valid in a decoder alone. */
  zeroOf({ type, typeName }: Pick<FieldDescriptor, "type" | "typeName">): string {
    if (type === "message") return `reader.nested(read$${this.id(typeName)})`;
    if (type !== "enum") return ZEROS[SCALARS[type].domain];
    return quote(enumeration(this.definitions.enums[typeName!]!).fromNumber(0));
  }

  /**
   * Declares `record` with the fields that are always there, in one literal, so that records share a
   * shape whichever function made them. An optional field named like a member of `Object.prototype` is
   * there too, as `undefined`: absent, it would read as the inherited function.
   */
  recordLiteral(fields: readonly FieldDescriptor[], valueFor: (field: FieldDescriptor) => string): Lines {
    const properties = fields
      .filter((field) => field.label !== "optional" || isInherited(field))
      .map((field) => `${field.name}: ${field.label === "optional" ? "undefined" : valueFor(field)},`);
    return [`const record${this.ts(": any")} = {`, properties, "};"];
  }
}

export function isInherited({ name }: FieldDescriptor): boolean {
  return name in Object.prototype;
}

/** The variable that holds a field's value. */
export function local({ name }: FieldDescriptor): string {
  return `$${name}`;
}
