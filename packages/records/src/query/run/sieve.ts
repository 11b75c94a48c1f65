import type { Span } from "@coppice/base";
import type { Fields } from "../../keys/fields.js";
import type { Predicate } from "../filter/predicate.js";
import { fieldSieveFor } from "./field-sieve.js";

/** Turns away a collection's stored records without decoding them. One that passes may still not match. */
export interface Sieve {
  passes(stored: Span): boolean;
}

/** A sieve for as much of `predicate` as compares single values, if that is enough to turn anything away. */
export function sieveFor(fields: Fields, predicate: Predicate): Sieve | undefined {
  if (predicate.kind === "has" || predicate.kind === "custom") return undefined;
  if (predicate.kind === "within") return fieldSieveFor(fields, predicate);
  const parts = predicate.parts.flatMap((part) => sieveFor(fields, part) ?? []);
  if (predicate.kind === "and") return parts.length > 1 ? new JoinedSieve(parts, false) : parts[0];
  return parts.length === predicate.parts.length ? new JoinedSieve(parts, true) : undefined;
}

class JoinedSieve implements Sieve {
  constructor(
    private readonly parts: readonly Sieve[],
    /** The answer of one part that settles the whole: true for `$or`, false for `$and`. */
    private readonly decisive: boolean,
  ) {}

  passes(stored: Span): boolean {
    const { parts, decisive } = this;
    for (const part of parts) if (part.passes(stored) === decisive) return decisive;
    return !decisive;
  }
}
