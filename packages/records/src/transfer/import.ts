import { CoppiceError, decodeText, EMPTY, type Span } from "@coppice/base";
import type { Writer } from "@coppice/btree";
import type { Core } from "../core.js";
import { advanceBuilds } from "../indexing/build.js";
import { readSchema, writeSchema } from "../schema/stored-schema.js";
import { WritableSpace } from "../space/key-space.js";
import { NO_TENANT, SWEEP_SPACE } from "../space/layout.js";
import { PairReader } from "../space/pairs.js";
import { writableSystemSpace } from "../space/system.js";
import { findTenant, takeTenantNumber } from "../tenants/directory.js";
import type { TenantId } from "../tenants/tenant-id.js";
import type { Transaction } from "../tenants/transaction.js";
import { type Fit, fitTo, withImportedFields } from "./fit.js";
import { type Chunks, damaged, readFrames } from "./frames.js";
import type { Manifest } from "./manifest.js";

/** The range that an import fills. */
interface Target extends Fit {
  readonly number: number;
}

/** Fills a range that nothing links to, and links it last: until then a failure or a crash leaves only sweeping. */
export async function importTenant(core: Core, id: TenantId, chunks: Chunks): Promise<Manifest> {
  const frames = readFrames(chunks);
  const nextFrame = async () => (await frames.next()).value ?? EMPTY;
  let spared = NO_TENANT;
  try {
    const first = await nextFrame();
    if (first === EMPTY) throw damaged("is empty");
    const manifest: Manifest = JSON.parse(decodeText(first.subarray()));
    let target: Target | undefined;
    let following = await nextFrame();
    // One frame ahead, so that the last is stored by the commit that links it. A small tenant takes no other.
    do {
      const entries = following;
      following = await nextFrame();
      await core.slice((transaction) => {
        const { writer } = transaction;
        target ??= begin(writer, id, manifest);
        storeEntries(writer, target, entries);
        if (following === EMPTY) return finish(transaction, id, manifest, target);
        // Only now: a throw would have given the number back, perhaps to another import.
        spared = target.number;
        core.sweeper.spared.add(spared);
      });
    } while (following !== EMPTY);
    return manifest;
  } finally {
    if (core.sweeper.spared.delete(spared)) core.sweeper.wake();
    await frames.return();
  }
}

function begin(writer: Writer, id: TenantId, manifest: Manifest): Target {
  checkUnused(writer, id);
  const fit = fitTo(withImportedFields(readSchema(writer), manifest), manifest);
  const number = takeTenantNumber(writer);
  writableSystemSpace(writer, SWEEP_SPACE).put([number]);
  return { ...fit, number };
}

function storeEntries(writer: Writer, target: Target, entries: Span): void {
  const spaces = new Map<number, WritableSpace>();
  for (const [theirs, ours] of target.spaces)
    spaces.set(theirs, new WritableSpace(writer, target.number, ours));
  const entry = new PairReader();
  for (const rest = entry.rest.open(entries); !rest.done; ) {
    const space = spaces.get(rest.varint());
    entry.read();
    space?.put(entry.key, entry.value);
  }
}

function finish(transaction: Transaction, id: TenantId, manifest: Manifest, target: Target): void {
  const { writer, core } = transaction;
  checkUnused(writer, id);
  writeSchema(writer, withImportedFields(readSchema(writer), manifest));
  writableSystemSpace(writer, SWEEP_SPACE).delete([target.number]);
  const tenant = transaction.tenant(id);
  tenant.link(target.number, target.header);
  if (tenant.atomically(() => advanceBuilds(tenant)).more) core.builder.request(id);
}

function checkUnused(writer: Writer, id: TenantId): void {
  if (findTenant(writer, id) !== NO_TENANT) throw tenantExists(id);
}

export function tenantExists(id: TenantId): CoppiceError {
  return new CoppiceError("EXISTS", "the tenant exists; delete it first, or import under another id", {
    tenant: id.name,
  });
}
