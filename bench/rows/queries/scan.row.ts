import { desc } from "coppice";
import { sql } from "coppice/sql";
import { check, type Row, timed } from "../../harness/index.js";
import { Notes } from "../../stores/notes/notes.js";
import { toNote } from "../../stores/notes/sqlite.js";
import { sideBySide } from "../../stores/notes/work.js";
import type { Note } from "../../stores/schema.gen.js";

const notes = new Notes({ tenantCount: 1, indexes: "none" });
const tenant = notes.tenantOf(0);
const AUTHOR = "author-7";
const LEAST_STARS = 900;
const PHRASE = "every note in";
const TOTALS = "SELECT author, COUNT(*) AS notes, SUM(stars) AS stars FROM notes";

/** Records scanned a second. `digest` of the answer must equal that of the answer worked out by `model`. */
function scans<T>(model: (all: Note[]) => T[], digest: (item: T) => number) {
  const digestOf = (items: readonly T[]) => items.reduce((sum, item) => sum + 1 + digest(item), 0);
  return (answer: () => readonly unknown[]) => {
    const expected = digestOf(model(Array.from({ length: notes.count }, (_, index) => notes.noteAt(index))));
    return timed(() => {
      check(digestOf(answer() as T[]) === expected, "answer");
      return notes.count;
    });
  };
}

const filters = scans(
  (all) => all.filter(({ author, stars }) => author === AUTHOR && stars >= LEAST_STARS),
  (note) => note.serial,
);
const likes = scans(
  (all) => all.filter(({ body }) => body.includes(PHRASE)),
  (note) => note.serial,
);
const tops = scans(
  (all) => all.sort((a, b) => b.views - a.views).slice(0, 10),
  (note) => note.views,
);
const groups = scans(
  (all) =>
    [...new Set(all.map(({ author }) => author))]
      .map((author) => all.filter((note) => note.author === author))
      .map((own) => ({ notes: own.length, stars: own.reduce((sum, note) => sum + note.stars, 0) })),
  (group) => group.notes * group.stars,
);

export default [
  {
    variant: "filter",
    title: "Unindexed filter over 300k records",
    contenders: sideBySide(notes, {
      coppice: ({ db }) =>
        filters(() => [
          ...db.tenant(tenant).notes.iterate({ where: { author: AUTHOR, stars: { gte: LEAST_STARS } } }),
        ]),
      sqlite({ select }) {
        const filter = select("WHERE tenant = ? AND author = ? AND stars >= ?");
        return filters(() => filter.all(tenant, AUTHOR, LEAST_STARS).map(toNote));
      },
    }),
  },
  {
    variant: "like",
    title: "LIKE '%phrase%' over 300k records",
    contenders: sideBySide(notes, {
      coppice: ({ db }) =>
        likes(() => sql(db.tenant(tenant), "SELECT * FROM notes WHERE body LIKE ?", [`%${PHRASE}%`])),
      sqlite({ db, select }) {
        db.pragma("case_sensitive_like = ON");
        const like = select("WHERE tenant = ? AND body LIKE ?");
        return likes(() => like.all(tenant, `%${PHRASE}%`).map(toNote));
      },
    }),
  },
  {
    variant: "top-10",
    title: "Unindexed top 10 of 300k records",
    contenders: sideBySide(notes, {
      coppice: ({ db }) =>
        tops(() => db.tenant(tenant).notes.query({ orderBy: desc("views"), limit: 10 }).items),
      sqlite({ select }) {
        const top = select("WHERE tenant = ? ORDER BY views DESC, id DESC LIMIT 10");
        return tops(() => top.all(tenant).map(toNote));
      },
    }),
  },
  {
    variant: "group-by",
    title: "Unindexed GROUP BY over 300k records",
    contenders: sideBySide(notes, {
      coppice: ({ db }) => groups(() => sql(db.tenant(tenant), `${TOTALS} GROUP BY author`, [])),
      sqlite({ db }) {
        const totals = db.prepare(`${TOTALS} WHERE tenant = ? GROUP BY author`);
        return groups(() => totals.all(tenant));
      },
    }),
  },
].map((row): Row => ({ ...row, unit: "records/s", targets: [{ ratio: 0.5 }] }));
