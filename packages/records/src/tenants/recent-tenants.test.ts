import { collection, open } from "coppice";
import { expect, onTestFinished, test } from "vitest";
import { Note } from "../../test/query/notes.js";

test("thousands of tenants, read in turn again and again, each see their own latest record", async () => {
  const db = await open(":memory:", { notes: collection(Note, { key: "id" }) });
  onTestFinished(() => db.close());
  const names = Array.from({ length: 3000 }, (_, i) => `tenant-${i}`);
  for (const edition of ["first", "second"]) {
    await db.transact((tx) =>
      names.map((name) => tx.tenant(name).notes.put({ id: 1, title: name + edition })),
    );
    for (let pass = 0; pass < 4; pass++) {
      const titles = names.map((name) => db.tenant(name).notes.get(1)?.title);
      expect(titles).toEqual(names.map((name) => name + edition));
    }
  }
});
