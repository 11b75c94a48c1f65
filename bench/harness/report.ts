import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { drawChart } from "./chart.js";
import type { FoundRow } from "./find.js";
import { amount, describeTarget, times } from "./format.js";
import { PARTS, partOf } from "./parts.js";
import { type Kept, kept } from "./results.js";
import { drawTable, type Judged, type Section } from "./table.js";
import { judge } from "./verdict.js";
import { ROOT } from "./workspace.js";

const PAGE = join(ROOT, "docs/performance.md");
const CHART = join(ROOT, "docs/performance.svg");
const README = join(ROOT, "README.md");
const START = "<!-- npm run bench writes the rest of this page. -->";
/** A ratio that the README quotes is a link whose title names the row: `[2x](docs/performance.md "kv/get")`. */
const QUOTED_RATIO = /\[[\d.,]+x\](\(docs\/performance\.md\S* "([^"]+)"\))/g;

const ratioOf = ({ verdicts }: Judged) => verdicts[0]!.ratio;
const isRace = (row: Judged) => ratioOf(row) !== undefined;
const isLost = (row: Judged) => (ratioOf(row) ?? 1) < 1;

/** Rewrites docs/performance.md, its chart and the README's ratios, from the last kept run of each row. */
export function writeReport(rows: FoundRow[]): void {
  const runs = rows.flatMap(({ id }) => kept(id) ?? []);
  if (runs.length === 0) throw new Error("No row has been run at full size with all its contenders.");
  const judged = rows.flatMap((row) => {
    const run = kept(row.id);
    return run ? { id: row.id, verdicts: judge(row, run.measured) } : [];
  });
  const absent = rows.filter(({ id }) => !kept(id)).map(({ id }) => `\`${id}\``);
  const sections = PARTS.map((part) => ({
    title: part.title,
    rows: judged.filter(({ id }) => partOf(id) === part),
  })).filter(({ rows }) => rows.length > 0);
  const tally = `Coppice loses ${judged.filter(isLost).length} of the ${judged.filter(isRace).length} races in the table.`;

  const paragraphs = [
    readFileSync(PAGE, "utf8").split(START)[0] + START,
    "## Results",
    "![How many times faster Coppice is than the best peer, on the main rows of the table](performance.svg)",
    describeRuns(runs),
    absent.length > 0 && `**Not measured:** ${absent.join(", ")}.`,
    "### Losses and missed targets",
    tally,
    sections.map(describeShortfalls).join("\n"),
    "### Every row",
    "A figure is a median with its spread, and the first pass is in brackets. A ratio above 1x is in Coppice's favour.",
    drawTable(sections),
  ];
  writeFileSync(PAGE, `${paragraphs.filter(Boolean).join("\n\n")}\n`);
  const charted = judged.filter((row) => isRace(row) && partOf(row.id).isCharted);
  writeFileSync(
    CHART,
    drawChart(
      charted.map(({ verdicts }) => verdicts[0]!),
      tally,
    ),
  );
  quoteInReadme(judged);
  console.log(`Wrote ${PAGE}: ${runs.length} rows, and ${absent.length} not measured.`);
}

/** Each row is named once: among the losses, worst first, or else among the misses. */
function describeShortfalls({ title, rows }: Section): string {
  const lost = rows.filter(isLost).sort((a, b) => ratioOf(a)! - ratioOf(b)!);
  const losses = lost.map((row) => `\`${row.id}\` ${times(ratioOf(row)!)}`);
  const misses = rows.filter((row) => !isLost(row)).flatMap(describeMisses);
  const lines = [
    losses.length > 0 && `  - Slower or larger than the best peer: ${losses.join(", ")}.`,
    misses.length > 0 && `  - Short of a target: ${misses.join(", ")}.`,
  ].filter(Boolean);
  return [
    `- **${title}** (${rows.length})${lines.length > 0 ? "" : ": no loss and no miss."}`,
    ...lines,
  ].join("\n");
}

function describeMisses({ id, verdicts }: Judged): string[] {
  return verdicts.flatMap(({ unit, outcomes }) =>
    outcomes
      .filter(({ isMet }) => isMet === false)
      .map(({ target, reached }) => {
        const figure = "ratio" in target ? times(reached!) : amount(reached!);
        return `\`${id}\` ${figure} (target ${describeTarget(target, unit)})`;
      }),
  );
}

function describeRuns(runs: Kept[]): string {
  const distinct = (values: (string | undefined)[]) => [...new Set(values.filter(Boolean))].sort();
  const starts = distinct(runs.map(({ date }) => date));
  const days = distinct(starts.map((date) => date!.split("T")[0]));
  const when = days.length === 1 ? `on ${days[0]}` : `from ${days[0]} to ${days.at(-1)}`;
  const minutes = Math.round(runs.reduce((sum, { seconds }) => sum + seconds, 0) / 60);
  const buildCount = distinct(runs.map(({ build }) => build)).length;
  const builds = buildCount === 1 ? "one build" : `${buildCount} builds`;
  const resampledCount = runs.filter(({ isResampled }) => isResampled).length;
  const files = distinct(runs.map(({ data }) => data));
  const sentences = [
    `Measured ${when}, on ${distinct(runs.map(({ machine }) => machine)).join("; and on ")}.`,
    starts.length === 1
      ? `The ${runs.length} rows come from one run, which took ${minutes} minutes.`
      : `The ${runs.length} rows come from ${starts.length} runs of ${builds} of Coppice, and took ${minutes} minutes in all.`,
    resampledCount > 0 &&
      `For ${resampledCount} of them, \`--rounds\` or \`--seconds\` changed the sampling described above.`,
    files.length > 0 && `The text rows ran with \`--data ${files.join(", ")}\`.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function quoteInReadme(judged: Judged[]): void {
  const text = readFileSync(README, "utf8").replace(QUOTED_RATIO, (link, target, quotedId) => {
    const row = judged.find((row) => row.id === quotedId && isRace(row));
    if (row) return `[${times(ratioOf(row)!)}]${target}`;
    console.error(`The README quotes ${quotedId}, which has no ratio.`);
    return link;
  });
  writeFileSync(README, text);
}
