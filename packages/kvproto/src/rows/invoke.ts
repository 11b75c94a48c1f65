import { type CoppiceError, invalid } from "@coppice/base";
import { internalsOf, revisionBytes } from "@coppice/records";
import { type Handle, tableOf } from "../server/backend.js";
import { gather, narrowed } from "./gather.js";
import { INDEX_METHODS, PAGED_METHODS } from "./methods.js";
import { replyTooLarge } from "./value-writer.js";

// From the names in a call to the method that a local caller would use, so that results and errors are the same.
// A result that is bound to pass `maxBytes` is refused before all of it is in memory.

type Target = Record<string, unknown>;

/** `tenant.notes.method(…args)`, for one of `TABLE_METHODS`. */
export function callTable(
  handle: Handle,
  collection: string,
  method: string,
  args: unknown[],
  maxBytes: number,
): unknown {
  return invokeWithin(tableHandle(handle, collection), collection, method, args, maxBytes);
}

/** `tenant.threads.of(list).method(…args)`, for one of `LIST_METHODS`. */
export function callList(
  handle: Handle,
  collection: string,
  list: unknown,
  method: string,
  args: unknown[],
  maxBytes: number,
): unknown {
  const target = invoke(tableHandle(handle, collection), collection, "of", [list]) as Target;
  if (method === "length") return target.length;
  if (method === "history" && invoke(target, collection, "get", args) !== undefined) {
    const view = internalsOf(handle).source.view();
    const bytes = revisionBytes(view, tableOf(handle, collection), list as string, args[0] as number);
    if (bytes > maxBytes) throw replyTooLarge(maxBytes);
  }
  return invokeWithin(target, collection, method, args, maxBytes);
}

/** `tenant.notes.indexes[index].method(…args)`, if that reader offers `method` to clients. */
export function callIndex(
  handle: Handle,
  collection: string,
  index: string,
  method: string,
  args: unknown[],
  maxBytes: number,
): unknown {
  const found = tableOf(handle, collection).indexes.find(({ name }) => name === index);
  if (found === undefined) throw invalid(`${collection} has no index ${quote(index)}`, { collection, index });
  const reader = (tableHandle(handle, collection).indexes as Record<string, Target | undefined>)[index] ?? {};
  if (!INDEX_METHODS.has(method) && !Object.hasOwn(reader, method))
    throw noSuchMethod(`${collection}.${index}`, method);
  // What a custom reader's arguments mean is not known.
  const isBuiltIn = internalsOf(handle).catalog.code.kinds.includes(found.definition.kind);
  return isBuiltIn
    ? invokeWithin(reader, collection, method, args, maxBytes)
    : invoke(reader, collection, method, args);
}

function tableHandle(handle: Handle, collection: string): Target {
  return (handle as Record<string, Target>)[tableOf(handle, collection).name]!;
}

function invokeWithin(
  target: Target,
  owner: string,
  method: string,
  args: unknown[],
  maxBytes: number,
): unknown {
  if (!PAGED_METHODS.has(method)) return invoke(target, owner, method, args);
  return gather(maxBytes, (enough) => invoke(target, owner, method, narrowed(method, args, enough)));
}

function invoke(target: Target, owner: string, method: string, args: unknown[]): unknown {
  const member = target[method];
  if (typeof member !== "function") throw noSuchMethod(owner, method);
  return Reflect.apply(member, target, args);
}

export function noSuchMethod(owner: string, method: string): CoppiceError {
  return invalid(`${owner.slice(0, 200)} has no method ${quote(method)}`);
}

function quote(name: string): string {
  return JSON.stringify(name.slice(0, 100));
}
