import type { AnyRecord, Timestamp } from "../message-type.js";
import { checkDepth, isObject, NANOS_PER_SECOND } from "../runtime/check.js";
import { fieldError, kindOf, wrongType } from "../runtime/field-error.js";
import { AS_IS, type JsonForm, SCALAR_FORMS } from "./scalars.js";

const NANOS_DIGITS = 9;
const RFC_3339 =
  /^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))$/;
const DURATION = /^(-?)(\d{1,19})(?:\.(\d{1,9}))?s$/;

function parseNanos(fraction = ""): number {
  return Number(fraction.padEnd(NANOS_DIGITS, "0"));
}

/** A fraction of 0, 3, 6 or 9 digits. */
function formatNanos(nanos: number): string {
  return nanos === 0
    ? ""
    : `.${String(nanos)
        .padStart(NANOS_DIGITS, "0")
        .replace(/(000)+$/, "")}`;
}

function formatSeconds(ms: number): string {
  return new Date(ms).toISOString().slice(0, -".000Z".length);
}

/** RFC 3339, in UTC. */
export function formatTimestamp({ seconds, nanos }: Timestamp): string {
  return `${formatSeconds(Number(seconds) * 1000)}${formatNanos(nanos)}Z`;
}

const timestamp: JsonForm = {
  parse(json, field) {
    const [, day, time, fraction, sign, hours = 0, minutes = 0] =
      (typeof json === "string" && RFC_3339.exec(json)) || [];
    const ms = Date.parse(`${day}T${time}Z`);
    // `Date.parse` rolls 30 February over into March.
    if (Number.isNaN(ms) || formatSeconds(ms) !== `${day}T${time}`) {
      throw fieldError(field, 'must be a date and time with its zone, such as "2024-05-17T09:30:00Z"');
    }
    const zoneSeconds = (Number(hours) * 60 + Number(minutes)) * (sign === "-" ? -60 : 60);
    return { seconds: ms / 1000 - zoneSeconds, nanos: parseNanos(fraction) };
  },
  format: formatTimestamp,
};

const duration: JsonForm = {
  parse(json, field) {
    const [, sign, seconds, fraction] = (typeof json === "string" && DURATION.exec(json)) || [];
    if (seconds === undefined) throw fieldError(field, 'must be a duration in seconds, such as "1.5s"');
    return { seconds: BigInt(sign + seconds), nanos: parseNanos(fraction) * (sign === "-" ? -1 : 1) };
  },
  format({ seconds, nanos }: Timestamp) {
    const second = BigInt(NANOS_PER_SECOND);
    const total = seconds * second + BigInt(nanos);
    const size = total < 0n ? -total : total;
    return `${total < 0n ? "-" : ""}${size / second}${formatNanos(Number(size % second))}s`;
  },
};

const fieldMask: JsonForm = {
  parse(json, field) {
    if (typeof json !== "string") throw wrongType(field, "a string of paths", json);
    return {
      paths: json === "" ? [] : json.replace(/[A-Z]/g, (upper) => `_${upper.toLowerCase()}`).split(","),
    };
  },
  format: ({ paths }: { paths: string[] }) =>
    paths.join(",").replace(/_([a-z])/g, (_, lower: string) => lower.toUpperCase()),
};

/** The payload's type is not at hand, so it stays as bytes. */
const any: JsonForm = {
  parse(json, field, depth) {
    const { "@type": typeUrl, value = "", ...rest } = isObject(json) ? json : { json };
    if (Object.keys(rest).length > 0) throw fieldError(field, 'must be { "@type": url, "value": base64 }');
    return { typeUrl, value: SCALAR_FORMS.bytes.parse(value, field, depth) };
  },
  format: ({ typeUrl, value }, field) => ({
    "@type": typeUrl,
    value: SCALAR_FORMS.bytes.format(value, field),
  }),
};

export function mapValues(map: AnyRecord, convert: (value: unknown) => unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, convert(value)]));
}

const struct: JsonForm = {
  parse(json, field, depth) {
    if (!isObject(json)) throw wrongType(field, "an object", json);
    return { fields: mapValues(json, (entry) => anyValue.parse(entry, field, depth + 1)) };
  },
  format: ({ fields }, field) => mapValues(fields, (entry) => anyValue.format(entry, field)),
};

const listValue: JsonForm = {
  parse(json, field, depth) {
    if (!Array.isArray(json)) throw wrongType(field, "an array", json);
    return { values: json.map((element) => anyValue.parse(element, field, depth + 1)) };
  },
  format: ({ values }: { values: unknown[] }, field) =>
    values.map((element) => anyValue.format(element, field)),
};

const anyValue: JsonForm = {
  parse(json, field, depth) {
    checkDepth(field, depth);
    if (json === null) return { nullValue: 0 };
    if (kindOf(json) === "number") return { numberValue: SCALAR_FORMS.double.parse(json, field, depth) };
    if (typeof json === "string") return { stringValue: json };
    if (typeof json === "boolean") return { boolValue: json };
    if (Array.isArray(json)) return { listValue: listValue.parse(json, field, depth + 1) };
    return { structValue: struct.parse(json, field, depth + 1) };
  },
  format(value, field) {
    if (value.structValue) return struct.format(value.structValue, field);
    if (value.listValue) return listValue.format(value.listValue, field);
    if (!Number.isFinite(value.numberValue ?? 0)) throw fieldError(field, "holds a number that JSON cannot");
    return value.numberValue ?? value.stringValue ?? value.boolValue ?? null;
  },
};

function wrapper(inner: JsonForm): JsonForm {
  return {
    parse: (json, field, depth) => ({ value: inner.parse(json, field, depth) }),
    format: ({ value }, field) => inner.format(value, field),
  };
}

/** The types for which a JSON null is a value, and not the lack of one. */
export const NULLABLE_TYPES = ["google.protobuf.Value", "google.protobuf.NullValue"];

/** The types that protobuf's JSON mapping does not spell field by field. */
export const WELL_KNOWN_FORMS: ReadonlyMap<string, JsonForm> = new Map(
  Object.entries<JsonForm>({
    Timestamp: timestamp,
    Duration: duration,
    FieldMask: fieldMask,
    Any: any,
    Struct: struct,
    ListValue: listValue,
    Value: anyValue,
    NullValue: { parse: (json) => json ?? 0, format: () => null },
    DoubleValue: wrapper(SCALAR_FORMS.double),
    FloatValue: wrapper(SCALAR_FORMS.float),
    Int32Value: wrapper(SCALAR_FORMS.int32),
    UInt32Value: wrapper(SCALAR_FORMS.uint32),
    Int64Value: wrapper(SCALAR_FORMS.int64),
    UInt64Value: wrapper(SCALAR_FORMS.uint64),
    BoolValue: wrapper(AS_IS),
    StringValue: wrapper(AS_IS),
    BytesValue: wrapper(SCALAR_FORMS.bytes),
  }).map(([name, form]) => [`google.protobuf.${name}`, form]),
);
