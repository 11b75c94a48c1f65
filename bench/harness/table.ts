import { amount, describeTarget, times, withSpread } from "./format.js";
import type { Score, Verdict } from "./verdict.js";

/** A row's own figure, and then any further ones. */
export interface Judged {
  id: string;
  verdicts: Verdict[];
}

export interface Section {
  title: string;
  rows: Judged[];
}

const HEAD = ["Row", "Work", "Unit", "Coppice", "Best peer", "Ratio", "Target", "Others"];

/** The one table, in Markdown, with a line of its own for each section's title. */
export function drawTable(sections: Section[]): string {
  const body = sections.flatMap(({ title, rows }) => [
    HEAD.map((_, column) => (column === 0 ? `**${title}**` : "")),
    ...rows.flatMap(({ id, verdicts }) =>
      verdicts.map((verdict, index) => [index === 0 ? `\`${id}\`` : "", ...cellsOf(verdict)]),
    ),
  ]);
  return [HEAD, HEAD.map(() => "---"), ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function cellsOf({ title, unit, scores, ours, bestPeer, ratio, outcomes }: Verdict): string[] {
  const others = scores.filter((score) => score !== ours && score !== bestPeer);
  return [
    title,
    unit,
    ours ? figureOf(ours) : "",
    bestPeer ? `${bestPeer.name} ${figureOf(bestPeer)}` : "",
    ratio === undefined ? "" : `**${times(ratio)}**`,
    outcomes.map(({ target, isMet }) => `${describeTarget(target, unit)} ${isMet ? "✓" : "✗"}`).join(", "),
    others.map((score) => `${score.name} ${withSpread(score)}`).join("; "),
  ];
}

function figureOf(score: Score): string {
  return withSpread(score) + (score.firstPass === undefined ? "" : ` (${amount(score.firstPass)})`);
}
