import { collection } from "coppice";
import { check, dataset, mix, type Row, scaled, timed } from "../../harness/index.js";
import { openCoppice } from "../../stores/coppice.js";
import { Notes } from "../../stores/notes/notes.js";
import { checkpoint, openSqlite } from "../../stores/sqlite.js";
import { Event } from "./event.gen.js";

const COUNT = scaled(300_000);
const EVENTS_PER_COMMIT = 1000;
const DAY_MS = 86_400_000;
const FIRST_MS = Date.UTC(2030, 0);
const FROM_MS = FIRST_MS + 20 * DAY_MS;
const TO_MS = FROM_MS + DAY_MS / 10;

const schema = { events: collection(Event, { key: "id" }) };
const notes = new Notes();
const ids = () => Array.from({ length: COUNT }, (_, id) => id);
const msOf = (id: number) => FIRST_MS + (mix(id) % (40 * DAY_MS));

function eventAt(id: number) {
  const { author, body } = notes.noteAt(id);
  return { id, actor: author, detail: body, at: new Date(msOf(id)) };
}

function scans(answer: () => readonly { id: number }[]) {
  const expected = ids().filter((id) => msOf(id) >= FROM_MS && msOf(id) < TO_MS);
  return timed(() => {
    const found = answer();
    check(found.length === expected.length && found.every(({ id }, i) => id === expected[i]), "answer");
    return COUNT;
  });
}

async function loadCoppice(directory: string): Promise<void> {
  const log = (await openCoppice(directory, schema)).tenant("log");
  for (const left = ids(); left.length > 0; ) {
    await log.transact((tx) => left.splice(0, EVENTS_PER_COMMIT).map((id) => tx.events.insert(eventAt(id))));
  }
}

/** SQLite has no type for times, and is fastest with whole milliseconds. */
function loadSqlite(directory: string): void {
  const db = openSqlite(directory).exec(`CREATE TABLE events (tenant TEXT, id INTEGER, actor TEXT,
    detail TEXT, at INTEGER, PRIMARY KEY (tenant, id)) WITHOUT ROWID`);
  const insert = db.prepare("INSERT INTO events VALUES ('log', ?, ?, ?, ?)");
  db.transaction(() => {
    for (const { id, actor, detail, at } of ids().map(eventAt)) insert.run(id, actor, detail, at.getTime());
  })();
  checkpoint(db);
}

export default {
  title: "Unindexed filter on a timestamp over 300k records",
  unit: "records/s",
  targets: [{ ratio: 0.5 }],
  contenders: {
    async coppice() {
      const db = await openCoppice(await dataset(`coppice-events-${COUNT}`, loadCoppice), schema);
      const where = { at: { gte: new Date(FROM_MS), lt: new Date(TO_MS) } };
      return scans(() => [...db.tenant("log").events.iterate({ where })]);
    },
    async sqlite() {
      const between = openSqlite(await dataset(`sqlite-events-${COUNT}`, loadSqlite))
        .prepare<[number, number], [number, string, string, number]>(
          "SELECT id, actor, detail, at FROM events WHERE tenant = 'log' AND at >= ? AND at < ?",
        )
        .raw();
      return scans(() =>
        between
          .all(FROM_MS, TO_MS)
          .map(([id, actor, detail, at]) => ({ id, actor, detail, at: new Date(at) })),
      );
    },
  },
} satisfies Row;
