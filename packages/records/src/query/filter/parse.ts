import { CoppiceError, invalid, quoted } from "@coppice/base";
import { type Field, unsuitable } from "../../keys/field.js";
import type { Fields } from "../../keys/fields.js";
import { valuesAmong, valuesComparing, valuesStartingWith } from "./operand.js";
import { ALWAYS, allOf, anyOf, Has, isUnset, type Predicate, within } from "./predicate.js";
import type { ValueSet } from "./value-set.js";

/** How deep `$and`, `$or`, `$not` and `has` may nest. */
const MAX_FILTER_DEPTH = 64;
/** The most conditions, and values in `in` lists, that one filter may hold. */
export const MAX_FILTER_TERMS = 100_000;

const OPERATORS = "eq, ne, lt, lte, gt, gte, in, startsWith or has";

/** Checks a caller's `where` and compiles it. `{}` passes everything. */
export function parseWhere(fields: Fields, where: unknown): Predicate {
  if (!isPlainObject(where)) throw invalid("a filter must be a plain object, such as { field: value }");
  const names = Object.keys(where);
  return names.length === 0 ? ALWAYS : new WhereParser().entries(fields, where, names, false);
}

/** Each method compiles its input or, if `negated`, the opposite of it. */
class WhereParser {
  private terms = 0;
  private depth = 0;

  entries(fields: Fields, where: Record<string, unknown>, names: string[], negated: boolean): Predicate {
    this.spend(names.length);
    const parts = names.map((name) => this.entry(fields, name, where[name], negated));
    return negated ? anyOf(parts) : allOf(parts);
  }

  private entry(fields: Fields, name: string, value: unknown, negated: boolean): Predicate {
    if (name === "$not") return this.nested(fields, name, value, !negated);
    if (name !== "$and" && name !== "$or") return this.condition(fields.get(name), value, negated);
    if (!Array.isArray(value)) throw invalid(`${name} takes an array of filters`);
    if (name === "$and" && value.length === 0) throw invalid("$and: [] would match every record");
    const parts = Array.from(value, (part) => this.nested(fields, name, part, negated));
    return (name === "$or") === negated ? allOf(parts) : anyOf(parts);
  }

  private nested(fields: Fields, operator: string, where: unknown, negated: boolean): Predicate {
    if (!isPlainObject(where)) throw invalid(`a filter under ${operator} must be a plain object`);
    const names = Object.keys(where);
    if (names.length === 0) throw invalid(`a filter under ${operator} must not be empty`);
    if (++this.depth > MAX_FILTER_DEPTH) throw invalid(`filters nest at most ${MAX_FILTER_DEPTH} deep`);
    const predicate = this.entries(fields, where, names, negated);
    this.depth--;
    return predicate;
  }

  private condition(field: Field, condition: unknown, negated: boolean): Predicate {
    if (!isPlainObject(condition) || isTimestamp(field, condition)) {
      return this.operator(field, "eq", condition, negated);
    }
    const operators = Object.keys(condition);
    if (operators.length === 0)
      throw unsuitable(field, `has an empty condition; give a value, or ${OPERATORS}`);
    const parts = operators.map((name) => this.operator(field, name, condition[name], negated));
    return negated ? anyOf(parts) : allOf(parts);
  }

  private operator(field: Field, name: string, operand: unknown, negated: boolean): Predicate {
    if (name === "has") return new Has(field, this.element(field, operand), negated);
    if (operand === null && (name === "eq" || name === "ne")) {
      if (field.repeated && !field.nullable) throw unsuitable(field, "is repeated, and never unset: use has");
      return isUnset(field, negated !== (name === "ne"));
    }
    const values = this.values(field, name, operand);
    if (!negated) return within(field, values);
    // As in SQL, nothing is in an empty list, not even an unknown value.
    return name === "in" && (operand as unknown[]).length === 0 ? ALWAYS : within(field, values.opposite());
  }

  private values(field: Field, name: string, operand: unknown): ValueSet {
    switch (name) {
      case "eq":
      case "ne":
      case "lt":
      case "lte":
      case "gt":
      case "gte":
        return valuesComparing(field, name, present(field, name, operand));
      case "startsWith":
        return valuesStartingWith(field, present(field, name, operand));
      case "in":
        if (!Array.isArray(operand)) throw unsuitable(field, "needs an array for in");
        this.spend(operand.length);
        for (const value of operand) present(field, name, value);
        return valuesAmong(field, operand);
      default:
        throw unsuitable(field, `has the unknown operator ${quoted(name)}; use ${OPERATORS}`);
    }
  }

  private element(field: Field, operand: unknown): Predicate {
    present(field, "has", operand);
    if (!field.repeated && field.order?.name !== "computed") {
      throw unsuitable(field, "is not repeated, so has cannot test it");
    }
    if (field.order === undefined) return this.nested(field.elements()!, "has", operand, false);
    if (isPlainObject(operand) && "has" in operand)
      throw unsuitable(field, "holds values, which have no elements");
    const element: Field = { ...field, repeated: false, nullable: false, read: (row) => row.record };
    return this.condition(element, operand, false);
  }

  private spend(terms: number): void {
    this.terms += terms;
    if (this.terms > MAX_FILTER_TERMS) {
      throw new CoppiceError(
        "TOO_LARGE",
        `a filter holds at most ${MAX_FILTER_TERMS} conditions and in values`,
      );
    }
  }
}

function present(field: Field, operator: string, operand: unknown): unknown {
  if (operand === undefined) throw unsuitable(field, "is compared with undefined; use null to mean unset");
  if (operand === null) throw unsuitable(field, `cannot take null for ${operator}; only eq and ne can`);
  return operand;
}

function isTimestamp({ order }: Field, value: object): boolean {
  return order?.name === "timestamp" && ("seconds" in value || "nanos" in value);
}

/** A promise, a map or a class with getters has no entries, and would pass for the filter that matches all. */
function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  // Not only this realm's `Object.prototype`: test runners and sandboxes have their own.
  return (
    prototype === Object.prototype ||
    prototype === null ||
    (prototype.constructor?.name === "Object" && Object.getPrototypeOf(prototype) === null)
  );
}
