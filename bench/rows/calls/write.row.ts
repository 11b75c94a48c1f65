import { check, concurrently, perSecond, type Trial } from "../../harness/index.js";
import { COLUMNS } from "../../stores/notes/sqlite.js";
import type { NoteStore } from "../../stores/notes/store.js";
import { call, notes } from "./call.js";

const WRITES = { writes: true };
const ABORT = new Error("changed my mind");

/**
 * Does `job` once for each tenant, one at a time: the first pass for half of them, and each sample for a
 * tenth. A sample is too short for the compiler to warm up in.
 */
function forFreshTenants(job: (tenant: number) => unknown): Trial {
  let next = 0;
  const run = (share: number) =>
    perSecond(async () => {
      const count = Math.max(1, Math.floor(notes.tenantCount * share));
      check(next + count <= notes.tenantCount, "number of rounds: there are no tenants left");
      for (const end = next + count; next < end; next++) await job(next);
      return count;
    });
  return { firstPass: async () => (await run(1 / 2)).value, sample: () => run(1 / 10) };
}

async function checkAborts(transact: () => unknown): Promise<void> {
  let thrown: unknown;
  try {
    await transact();
  } catch (error) {
    thrown = error;
  }
  check(thrown === ABORT, "outcome");
}

/** Every tenth transaction throws after its write. */
const someAborted = ({ commitTo }: Pick<NoteStore, "commitTo">) =>
  concurrently(64, (serial) => {
    const index = notes.count + serial;
    if (serial % 10 > 0) return commitTo(index, (writer) => writer.insert(index));
    return checkAborts(() =>
      commitTo(index, (writer) => {
        writer.insert(index);
        throw ABORT;
      }),
    );
  });

export default [
  call(
    "if-version",
    "`update` with `ifVersion`, 64 callers",
    {
      coppice: ({ tenantOf }) =>
        concurrently(64, (serial) => {
          const index = serial % notes.count;
          const id = notes.idOf(index);
          return tenantOf(index).transact((tx) =>
            tx.notes.update(id, { stars: serial }, { ifVersion: tx.notes.version(id)! }),
          );
        }),
      sqlite({ db }) {
        const update = db.prepare("UPDATE notes SET stars = ? WHERE tenant = ? AND id = ? AND serial = ?");
        return concurrently(64, (serial) => {
          const index = serial % notes.count;
          check(update.run(serial, notes.tenantOf(index), notes.idOf(index), index).changes === 1);
        });
      },
    },
    WRITES,
  ),
  call(
    "abort",
    "`transact`, 64 callers, a tenth of them throwing",
    { coppice: someAborted, sqlite: someAborted },
    WRITES,
  ),
  call(
    "delete-where",
    "`deleteWhere` of a folder",
    {
      coppice: ({ tenantOf }) =>
        forFreshTenants(async (index) => {
          const deleted = await tenantOf(index).transact((tx) =>
            tx.notes.deleteWhere({ folder: notes.folderOf(index) }),
          );
          check(deleted === notes.folderSize(index));
        }),
      sqlite({ db }) {
        const remove = db.prepare("DELETE FROM notes INDEXED BY byFolder WHERE tenant = ? AND folder = ?");
        return forFreshTenants((index) =>
          check(remove.run(notes.tenantOf(index), notes.folderOf(index)).changes === notes.folderSize(index)),
        );
      },
    },
    WRITES,
  ),
  call(
    "delete-tenant",
    "`tenants.delete`",
    {
      coppice: ({ db, get }) =>
        forFreshTenants(async (index) => {
          await db.tenants.delete(notes.tenantOf(index));
          check(get(index) === undefined);
        }),
      sqlite({ db }) {
        const remove = db.prepare("DELETE FROM notes WHERE tenant = ?");
        return forFreshTenants((index) =>
          check(remove.run(notes.tenantOf(index)).changes === notes.tenantSize(index)),
        );
      },
    },
    WRITES,
  ),
  call(
    "copy-tenant",
    "`tenants.export` into `tenants.import`",
    {
      coppice: ({ db }) =>
        forFreshTenants(async (index) => {
          await db.tenants.import(`copy-${index}`, db.tenants.export(notes.tenantOf(index)));
          check(db.tenant(`copy-${index}`).notes.count() === notes.tenantSize(index));
        }),
      sqlite({ db }) {
        const copy = db.prepare(`INSERT INTO notes SELECT ?, ${COLUMNS} FROM notes WHERE tenant = ?`);
        return forFreshTenants((index) =>
          check(copy.run(`copy-${index}`, notes.tenantOf(index)).changes === notes.tenantSize(index)),
        );
      },
    },
    WRITES,
  ),
  call(
    "watch",
    "A commit and its `watch` event",
    {
      async coppice({ tenantOf, commitTo }) {
        const events = tenantOf(0).watch()[Symbol.asyncIterator]();
        await events.next();
        return concurrently(1, async (serial) => {
          const [event] = await Promise.all([
            events.next(),
            commitTo(0, (writer) => writer.update(0, serial)),
          ]);
          check(!event.done, "event");
        });
      },
    },
    WRITES,
  ),
];
