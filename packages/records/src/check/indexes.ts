import type { Writer } from "@coppice/btree";
import type { Store } from "../collections/store.js";
import type { Index } from "../schema/table.js";
import { WritableSpace } from "../space/key-space.js";
import { Balance } from "./balance.js";
import { differences } from "./differences.js";
import type { Steps } from "./steps.js";

/** The check of one index. One that is being built, or lacks its code, is passed over. */
export class IndexCheck {
  /** For the pass over the records to fill, if the index can be judged that way. */
  readonly balance: Balance | undefined;

  constructor(
    private readonly store: Store,
    readonly index: Index,
  ) {
    const { entries } = index.bound;
    this.balance = entries && index.format === store.table.format ? new Balance(entries) : undefined;
  }

  /** Only after the pass over the records. */
  *steps(scratch: () => Writer): Steps {
    const { store, index, balance } = this;
    const space = index.lacksCode ? undefined : store.entries(index);
    if (space === undefined) return;
    if (balance !== undefined) yield* balance.subtract(space);
    if (!balance?.isEven) yield* compareWithRebuilt(store, index, scratch);
  }
}

/** Indexes the records afresh, and says what differs. */
function* compareWithRebuilt(store: Store, index: Index, scratch: () => Writer): Steps {
  const { bound } = index;
  const decode = store.table.decoderFor(index);
  const { number, core } = store.view;
  const rebuilt = new WritableSpace(scratch(), number, index.id);
  for (const scan = store.records.scan(); scan.next(); ) {
    const after = decode(scan.key, scan.value());
    if (after !== undefined)
      bound.update(rebuilt, { key: scan.key, before: undefined, after, stamp: after, now: core.now });
    yield undefined;
  }
  const view = store.openIndex(index);
  yield* bound.check?.(view, rebuilt) ?? differences(view.space, rebuilt);
}
