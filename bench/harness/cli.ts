import { type FoundRow, rowFiles, rowsIn, selects } from "./find.js";
import { clock, describeVerdict } from "./format.js";
import { inOrder } from "./parts.js";
import { race } from "./race.js";
import { writeReport } from "./report.js";
import { forget, keep, kept } from "./results.js";
import { isOurs } from "./row.js";
import { settings } from "./settings.js";
import { judge } from "./verdict.js";
import { dropStaleDatasets, freeBytes, tidyCache } from "./workspace.js";

const { filters, only, alone, scale, profile, prepare } = settings;
/** Only a run by the stated method is kept and published. */
const isOfRecord = scale === 1 && !(only || alone || profile || prepare);
/** All the data sets together, with the largest row's copies. */
const FULL_RUN_BYTES = 25e9;
const failedIds: string[] = [];

async function findRows(filters: string[]): Promise<FoundRow[]> {
  const rows = await Promise.all(rowFiles(filters).map(rowsIn));
  return inOrder(rows.flat().filter(({ id }) => selects(filters, id)));
}

async function run(row: FoundRow): Promise<void> {
  const everyone = Object.keys(row.contenders);
  const names = everyone.filter((name) => (only ? only.includes(name) : !alone || isOurs(name)));
  console.log(scale === 1 ? row.id : `${row.id}, at ${scale} times the stated size`);
  const startMs = performance.now();
  const { measured, failures, profiles } = await race(row, names);
  const seconds = (performance.now() - startMs) / 1000;
  for (const [name, failure] of Object.entries(failures)) console.error(`  ${name} FAILED: ${failure}`);
  const hasFailed = Object.keys(failures).length > 0;
  if (hasFailed) failedIds.push(row.id);
  // An older result must not be published in place of a failure.
  if (isOfRecord && hasFailed) forget(row.id);
  else if (isOfRecord) keep(row.id, measured, seconds);

  const earlier = scale === 1 ? everyone.filter((name) => !isOurs(name) && !names.includes(name)) : [];
  for (const name of earlier) {
    const figures = kept(row.id)?.measured[name];
    if (figures) measured[name] = figures;
  }
  if (!prepare) for (const verdict of judge(row, measured)) console.log(describeVerdict(verdict, earlier));
  for (const text of profiles) console.log(text);
  console.log(`  took ${seconds.toFixed(1)} s; ${clock(performance.now() / 1000)} since the start`);
}

async function runAll(rows: FoundRow[]): Promise<void> {
  tidyCache();
  if (!settings["keep-data"]) dropStaleDatasets();
  if (filters.length === 0 && freeBytes() < FULL_RUN_BYTES * scale) {
    throw new Error(`Running every row needs ${(FULL_RUN_BYTES * scale) / 1e9} GB of free disk.`);
  }
  for (const row of rows) await run(row);
  if (failedIds.length === 0) return;
  console.error(`These rows FAILED: ${failedIds.join(" ")}`);
  process.exitCode = 1;
}

const rows = await findRows(filters);
if (rows.length === 0) {
  console.error(`No row matches ${filters.join(" ")}. --list names them.`);
  process.exitCode = 2;
} else if (settings.list) {
  for (const { id, title, contenders } of rows) {
    console.log(`${id.padEnd(36)} ${title} [${Object.keys(contenders).join(", ")}]`);
  }
} else {
  const isFullRun = filters.length === 0 && !settings.report;
  if (isFullRun || filters.length > 0) await runAll(rows);
  if (settings.report || (isFullRun && isOfRecord)) writeReport(await findRows([]));
}
