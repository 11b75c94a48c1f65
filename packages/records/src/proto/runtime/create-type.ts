import { ByteWriter, invalid, isBytes, Span } from "@coppice/base";
import { type Definitions, reachableFrom } from "../descriptor.js";
import { JsonMapping } from "../json/mapping.js";
import type { AnyRecord, MessageType } from "../message-type.js";
import { checkRecord, createCodec, type GeneratedCodec } from "./codec.js";
import { kindOf } from "./field-error.js";
import { ForeignReader } from "./foreign-reader.js";

const scratch = new ByteWriter();

/** Builds the type of the message `name` around its generated functions. */
export function createType<Out, In>(
  definitions: Definitions,
  name: string,
  generated: GeneratedCodec<Out>,
): MessageType<Out, In> {
  const descriptor = { root: name, ...reachableFrom(definitions, [name]) };
  const codec = createCodec<Out, In>(descriptor.messages[name]!, generated);
  const mapping = new JsonMapping(descriptor);

  function fromJson(json: unknown, options?: { partial?: boolean }): Out {
    const input = mapping.parse(name, checkRecord(json), 0);
    if (!options?.partial) return generated.normalize(input, 0);
    const record = generated.normalize(input, 0, true) as AnyRecord;
    // A JSON null is parsed as `undefined`. In a patch it clears its field.
    const present = Object.keys(input).map((field) => [
      field,
      input[field] === undefined ? null : record[field],
    ]);
    return Object.fromEntries(present);
  }

  return {
    name,
    descriptor,
    codec,
    fromJson,
    toJson: (record) => mapping.format(name, codec.normalize(record) as AnyRecord),
    encode(input) {
      const record = codec.normalize(input);
      codec.write(scratch.reset(), record);
      const bytes = scratch.copy();
      scratch.recycle();
      return bytes;
    },
    decode(bytes) {
      if (!isBytes(bytes)) throw invalid(`decode takes a Uint8Array (got ${kindOf(bytes)})`);
      return generated.read(new ForeignReader(Span.of(bytes), 0, bytes.length));
    },
  };
}
