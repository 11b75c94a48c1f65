import { collection, index } from "coppice";
import { check } from "../../harness/index.js";
import { eventLoopRow, type Traffic, underTraffic } from "../../stores/event-loop.js";
import { Notes } from "../../stores/notes/notes.js";
import { loaded } from "../../stores/notes/work.js";
import { Note } from "../../stores/schema.gen.js";

const notes = new Notes({ count: 1_000_000, tenantCount: 1, indexes: "none" });
const indexed = { notes: collection(Note, { key: "id", indexes: { byViews: index.value("views") } }) };

export default eventLoopRow("indexing 1M records", async () => {
  const store = await loaded("coppice", notes, { writes: true });
  const traffic: Traffic = {
    count: notes.count,
    write: (index, revision) => store.commitTo(index, (writer) => writer.put(index, revision)),
    read: (index) => notes.checkNote(index, store.get(index)),
  };
  async function build() {
    const db = await store.db.evolve(indexed);
    await db.indexes.ready();
    const built = db.tenant(notes.tenantOf(0)).notes;
    const last = built.query({ index: "byViews", orderBy: "views", offset: notes.count - 1, limit: 2 });
    check(last.items.length === 1, "number of index entries");
  }
  return { sample: () => underTraffic(traffic, build) };
});
