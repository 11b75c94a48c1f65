import { index } from "@coppice/coppice";
import { type Database, list, type TenantReader } from "@coppice/records";
import { expectEqual } from "../expect.js";
import { Abort } from "../kv/writes.js";
import { ArrayModel } from "./model.js";
import { Post } from "./post.gen.js";
import { AUTHORS, type Batch, NAMES, type Name } from "./steps.js";

export const schema = {
  threads: list(Post, {
    indexes: { byAuthor: index.value("author"), perList: index.count({ groupBy: "$list" }) },
  }),
};
export const TENANT = "board";

type Lists = Database<typeof schema>;
export type Models = Readonly<Record<Name, ArrayModel>>;

/** Makes the same writes to a tenant's lists and to arrays. */
export class ListTrial {
  /** `models` changes when a callback runs, which is before the commit is durable. */
  constructor(
    public models: Models = { "": new ArrayModel(), a: new ArrayModel(), "a\0": new ArrayModel() },
  ) {}

  async run(db: Lists, { steps, aborts }: Batch): Promise<void> {
    try {
      await db.tenant(TENANT).transact((tx) => {
        const models = { ...this.models };
        for (const step of steps) models[step.name] = models[step.name].apply(tx.threads.of(step.name), step);
        if (!aborts) this.models = models;
        else {
          verifyTenant(tx, models);
          throw new Abort();
        }
      });
    } catch (error) {
      if (!(error instanceof Abort)) throw error;
    }
  }
}

/** Every read of every list, and the queries across them. */
export function verifyTenant(tenant: TenantReader<typeof schema>, models: Models): void {
  const { threads } = tenant;
  const live = NAMES.flatMap((list) =>
    models[list].items.flatMap(({ position, value }) => (value ? { list, position, value } : [])),
  );
  for (const name of NAMES) {
    models[name].verify(threads.of(name));
    expectEqual(
      threads.indexes.perList.get(name),
      live.filter(({ list }) => list === name).length,
      "a count",
    );
  }
  for (const author of AUTHORS) {
    const theirs = live.filter(({ value }) => value.author === author);
    expectEqual([...threads.iterate({ where: { author }, index: "byAuthor" })], theirs, "an index scan");
  }
  expectEqual(
    [...threads.names()],
    NAMES.filter((name) => models[name].slots.length > 0),
    "names",
  );
  expectEqual([...threads.iterate()], live, "iterate");
  expectEqual([threads.count(), tenant.usage().records], [live.length, live.length], "count and usage");
}

/** Also pushes to each list, in a transaction that it undoes: only that shows the next position. */
export async function verifyDatabase(db: Lists, models: Models): Promise<void> {
  verifyTenant(db.tenant(TENANT), models);
  const value = { author: AUTHORS[0], body: "" };
  const steps = NAMES.map((name) => ({ name, call: "push" as const, value, count: 1 }));
  await new ListTrial(models).run(db, { steps, aborts: true });
  expectEqual(await db.check(), [], "db.check()");
}
