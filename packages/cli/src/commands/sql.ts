import { addAbortSignal } from "node:stream";
import { text } from "node:stream/consumers";
import { parse, sql } from "@coppice/sql";
import { findCollection, withDatabase } from "../database.js";
import { counted } from "../format.js";
import { prompt } from "../sql/prompt.js";
import { showRows } from "../sql/results.js";
import { Script } from "../sql/script.js";
import { checkTenant } from "../tenant-names.js";
import { print, type Terminal, tell } from "../terminal.js";

export default function query(
  terminal: Terminal,
  directory: string,
  given: string | undefined,
  options: { tenant: string[]; json?: true },
): Promise<void> {
  return withDatabase(directory, async (db) => {
    checkTenant(db, options.tenant);

    async function execute(statement: string): Promise<void> {
      findCollection(db, parse(statement).collection.name);
      const rows = await terminal.killable(() => sql(db.tenant(options.tenant), statement));
      await print(terminal, showRows(rows, db.schema, options.json === true));
      if (!options.json && (rows.length === 0 || terminal.stdout.isTTY))
        tell(terminal, counted(rows.length, "row"));
    }

    if (given === undefined && terminal.stdin.isTTY) return prompt(terminal, db.schema, execute);
    const script = new Script();
    const source = given ?? (await text(addAbortSignal(terminal.signal, terminal.stdin)));
    for (const statement of [...script.add(source), ...script.finish()]) await execute(statement);
  });
}
