import type { Target } from "./row.js";
import type { Score, Verdict } from "./verdict.js";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const plain = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function amount(value: number): string {
  return compact.format(value).replace("K", "k");
}

export function times(ratio: number): string {
  return `${plain.format(ratio)}x`;
}

/** Minutes and seconds, as in 12:05. */
export function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function withSpread({ median, spread }: Score): string {
  return spread === undefined ? amount(median) : `${amount(median)} ±${Math.round(spread * 100)}%`;
}

export function describeTarget(target: Target, unit: string): string {
  if ("ratio" in target) return `${times(target.ratio)} ${target.over ?? ""}`.trim();
  return `≤ ${amount(target.atMost)} ${unit}${target.over ? ` above ${target.over}` : ""}`;
}

/** A verdict for the terminal. `earlier` names the contenders whose figures come from a kept run. */
export function describeVerdict(verdict: Verdict, earlier: string[]): string {
  const { title, unit, scores, ratio, bestPeer, outcomes } = verdict;
  const lines = scores.map((score) => {
    const firstPass = score.firstPass === undefined ? "" : `first pass ${amount(score.firstPass)}`;
    const note = earlier.includes(score.name) ? "  (earlier run)" : "";
    return `    ${score.name.padEnd(24)} ${withSpread(score).padEnd(14)} ${firstPass}${note}`.trimEnd();
  });
  const summary = ratio === undefined ? [] : [`${times(ratio)} ${bestPeer!.name}`];
  for (const { target, reached, isMet } of outcomes) {
    if (reached === undefined) continue;
    const figure = "ratio" in target ? times(reached) : amount(reached);
    summary.push(`target ${describeTarget(target, unit)}: ${isMet ? "met" : "MISSED"} at ${figure}`);
  }
  if (summary.length > 0) lines.push(`    => ${summary.join("; ")}`);
  return [`  ${title} (${unit})`, ...lines].join("\n");
}
