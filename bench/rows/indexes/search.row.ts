import type { Row } from "../../harness/index.js";
import { searches } from "../../stores/text/stores.js";

export default [
  { variant: "rare", query: "a rare word", contenders: searches("rare", "all") },
  { variant: "common", query: "a common word", contenders: searches("common", "all") },
  { variant: "two-words", query: "two words", contenders: searches("adjacent", "all") },
  { variant: "phrase", query: "a phrase", contenders: searches("adjacent", "phrase") },
].map(
  ({ query, ...row }): Row => ({
    ...row,
    title: `Text search for ${query}, top 10 of 40k pages`,
    unit: "searches/s",
    targets: [{ ratio: 2 }],
  }),
);
