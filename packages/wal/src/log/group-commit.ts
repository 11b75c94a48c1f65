import type { Runtime } from "@coppice/base";
import type { Log } from "./log.js";

/** The owner of the open group: the commits that have run and are not in the log yet. */
export interface GroupSource {
  /** Closes the open group and stores it. It returns nothing if the group can be acknowledged already. */
  commit(): Promise<void> | undefined;
  /** Reports on that group: acknowledged, or failed as `Log.append` describes. */
  settle(error?: unknown): void;
}

/**
 * Lets commits share a sync. A group stays open until the event loop has turned and the group before it has
 * settled, so its size follows the load, and no timer delays a lone commit.
 */
export class GroupCommit {
  private requested = false;
  /** Whether a turn is scheduled or a group is on its way to the disk. */
  private busy = false;
  private readonly idleWaiters: (() => void)[] = [];

  constructor(
    private readonly log: Log,
    private readonly runtime: Runtime,
    private readonly source: GroupSource,
  ) {}

  /** Says that the open group has a commit in it. */
  request(): void {
    this.requested = true;
    if (this.busy) return;
    this.busy = true;
    this.runtime.defer(this.turn);
  }

  /** Resolves once every requested group has settled. */
  async idle(): Promise<void> {
    if (this.busy) await new Promise<void>((resume) => this.idleWaiters.push(resume));
  }

  private readonly turn = (): void => {
    if (!this.requested) {
      this.log.rest();
      this.busy = false;
      for (const resume of this.idleWaiters.splice(0)) resume();
      return;
    }
    this.requested = false;
    let pending: Promise<void> | undefined;
    try {
      pending = this.source.commit();
    } catch (error) {
      this.finish(error);
      return;
    }
    if (pending) pending.then(this.finish, this.finish);
    else this.finish();
  };

  /** The next turn comes after the settled promises have run, so that their next commits join one group. */
  private readonly finish = (error?: unknown): void => {
    this.runtime.defer(this.turn);
    this.source.settle(error);
  };
}
