import type { Engine, Problem } from "@coppice/btree";
import type { Core } from "../core.js";
import { directoryOf } from "../tenants/directory.js";
import { FixedState } from "../tenants/published.js";
import { TenantId } from "../tenants/tenant-id.js";
import { checkTenant } from "./tenant.js";

const SLICE_STEPS = 256;
/** A database this broken needs a restore, and no longer list. */
export const MAX_PROBLEMS = 1000;

/** Checks the pages and then, if they can be trusted, every tenant's records and indexes. */
export async function checkDatabase(core: Core<Engine>): Promise<Problem[]> {
  const problems = await core.engine.check();
  return problems.length > 0 ? problems : checkContents(core);
}

/** Checks every tenant's records and indexes, in slices. */
export async function checkContents(core: Core): Promise<Problem[]> {
  const problems: Problem[] = [];
  const state = FixedState.take(core);
  try {
    let steps = 0;
    for (const problem of checkTenants(core, state)) {
      if (problem !== undefined && problems.push(problem) === MAX_PROBLEMS) break;
      if (++steps % SLICE_STEPS === 0) await core.engine.scheduler.turn();
    }
    return problems;
  } finally {
    state.close();
  }
}

function* checkTenants(core: Core, state: FixedState): Generator<Problem | undefined> {
  for (const scan = directoryOf(state.snapshot).scan(); scan.next(); ) {
    yield* checkTenant(state.tenant(TenantId.decode(scan.key)).view(), core.parts.scratch);
    yield;
  }
}
